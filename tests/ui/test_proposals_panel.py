from playwright.sync_api import expect

from tests.support.driving import Server, eventually
from tests.support.proposing import with_siglip


def test_proposals_are_adopted_or_dropped_one_click_at_a_time(make_folder, page):
    def card(number):
        """A card's keyword, once the panel takes clicks again."""
        page.wait_for_timeout(700)
        return cards.nth(number).locator("b").inner_text()

    with with_siglip(make_folder(120)) as project, Server("open", project.folder) as server:
        page.goto(server.url + "keywords")
        cards = page.locator('[class*="st-key-proposal-"]')
        expect(cards).to_have_count(6)
        first = card(0)
        cards.first.get_by_role("button", name="Adopt").dblclick(delay=100)
        expect(page.get_by_role("button", name=f"Undo “Adopted {first}”")).to_be_visible()
        expect(cards.first.locator("b")).not_to_have_text(first)
        second = card(0)
        assert list(project.history.ledger().counts) == [first]
        cards.first.get_by_role("button", name="Drop").click()
        expect(page.get_by_role("button", name="Bring back 1 dropped keyword")).to_be_visible()
        assert project.settings.read().dropped_proposals == [second]
        shown = {card(number) for number in range(6)}
        page.get_by_role("button", name="Adopt all shown").click()
        eventually(lambda: project.history.ledger().counts.keys() == {first, *shown})
