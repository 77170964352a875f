from playwright.sync_api import expect

from tests.support.driving import Server, eventually
from tests.support.proposing import with_siglip


def test_proposals_are_ticked_in_one_list_and_adopted_together_on_the_way_from_the_label_page(make_folder, page):
    def tick(*names):
        for name in names:
            page.locator(f".st-key-proposal-{name} p").click()

    with with_siglip(make_folder(356)) as project, Server("open", project.folder) as server:
        page.goto(server.url)
        page.locator("#propose a").click()
        expect(page.get_by_role("checkbox")).to_have_count(40)
        expect(page.locator(".st-key-proposals strong").first).to_have_text("Animals")
        tick("fish")
        page.get_by_role("button", name="Drop the ticked").click()
        expect(page.get_by_role("button", name="Bring back 1 dropped keyword")).to_be_visible()
        assert project.settings.read().dropped_proposals == ["fish"]
        tick("windmill", "hammer")
        page.get_by_role("button", name="Adopt the ticked").dblclick(delay=100)
        eventually(lambda: project.history.ledger().counts.keys() == {"windmill", "hammer"})
        page.get_by_role("button", name="Label photos").click()
        expect(page.locator("#suggestions .grow")).to_have_count(2)
        expect(page.locator("#propose")).to_be_hidden()
