"""Nobody's answer changes behind their back in the Gallery, a sweep or Review."""

from playwright.sync_api import expect

from annotator.workflow.history import team
from tests.conftest import NAMES
from tests.support.driving import Server, look
from tests.support.helpers import ids, label


def open_editor(page, url, index=0):
    page.goto(url + "gallery")
    page.locator(".tile").nth(index).dblclick()
    expect(page.locator("#path")).to_have_text(NAMES[index])


def test_commas_double_clicks_and_an_undo_that_survives_a_reload(project, page):
    label(project, NAMES[5], "Nature|tree")
    with Server("open", project.folder) as server:
        open_editor(page, server.url)
        page.keyboard.type("sky, tree\n")
        page.get_by_role("button", name="2 keywords: “sky” and “Nature|tree”").click()
        look(page)
        page.locator("#save").dblclick(delay=200)
        expect(page.locator("#path")).to_have_text(NAMES[1])
        page.keyboard.press("Escape")

        page.locator(".tile").nth(2).click()
        page.locator("#keyword").fill("Bath, Somerset")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="One keyword: “Bath, Somerset”").click()
        expect(page.locator("#status")).to_have_text(f"Added Bath, Somerset to {NAMES[2]}.")
        assert project.labels() == {NAMES[0]: ["Nature|tree", "sky"], NAMES[5]: ["Nature|tree"]}
        page.locator(".tile").first.click()
        page.get_by_role("button", name="Make unlabelled").click()
        expect(page.locator("#status")).to_have_text("Made 2 photos unlabelled.")

        page.reload()
        undo = page.get_by_role("button", name="Undo: Made 2 photos unlabelled")
        expect(undo).to_be_visible()
        look(page)
        undo.dblclick(delay=100)
        preview = page.get_by_role("dialog", name="Undo: Made 2 photos unlabelled")
        expect(preview).to_contain_text("(unlabelled) → Nature|tree, sky")
        page.keyboard.press("Escape")
        expect(preview).to_be_hidden()
        assert NAMES[0] not in project.labels()
        undo.click()
        preview.get_by_role("button", name="Undo it").click()
        expect(page.locator("#undo")).to_contain_text("Undo: Added Bath, Somerset")
        page.get_by_role("button", name="Aim rounds at these").click()
        expect(page.locator("#undo")).to_have_text("Put the targets back")
        look(page)
        page.locator("#undo").click()
        expect(page.locator("#status")).to_have_text("The rounds aim at what they did before.")
        assert project.settings.read().targets == "all"
        assert project.history.ledger().keywords_of(ids(project)[NAMES[2]]) == {"Bath, Somerset"}
        assert NAMES[0] in project.labels()


def test_a_stale_tabs_label_waits_in_review_until_the_owner_settles_it(project, page, new_page):
    with Server("open", project.folder) as server:
        stale = new_page(beside=page)
        open_editor(stale, server.url)
        open_editor(page, server.url)
        page.keyboard.type("sky\n\n")
        expect(page.locator("#path")).to_have_text(NAMES[1])
        stale.keyboard.type("sea\n\n")
        expect(stale.locator(".answer strong")).to_have_text(["sky", "sea"])
        expect(stale.locator("#status")).to_contain_text("1 answer waits in Review.")
        assert project.labels() == {NAMES[0]: ["sky"]}

        page.goto(server.url + "review")
        expect(page.get_by_role("button", name="Conflicts (1)", pressed=True)).to_be_visible()
        page.get_by_role("button", name="Go through them").click()
        expect(page.locator("#history")).to_contain_text("Not applied to sea; sky: it waits in Review")
        look(page)
        page.get_by_role("button", name="Take this").click()
        expect(page.get_by_text("Nothing to settle.")).to_be_visible()
        assert project.labels() == {NAMES[0]: ["sea"]}
        assert not team.disputed(project.history.ledger())


def test_a_sweep_answers_only_what_was_seen_and_keeps_a_correction(make_project, page):
    project = make_project(60)
    label(project, NAMES[0], "sky")
    held = []
    with Server("open", project.folder) as server:
        page.route("**/thumbnail?*", lambda route: held.append(route))
        page.goto(server.url + "gallery?sweep=sky")
        tiles = page.locator(".tile")
        expect(tiles).to_have_count(24)
        page.keyboard.press("Enter")
        expect(page.locator("#confirm")).to_be_disabled()
        page.unroute("**/thumbnail?*")  # which lets the held requests go on
        expect(page.locator("#confirm")).to_be_enabled()
        page.keyboard.press("Control+a")
        expect(page.locator("#confirm")).to_have_text("Confirm: 24 yes, 0 no")

        corrected = int(tiles.first.get_attribute("data-photo"))
        tiles.first.dblclick()
        expect(page.locator("#place")).to_have_text("1 of 24")
        page.keyboard.type("sea\n\n")
        expect(page.locator("#place")).to_have_text("2 of 24")
        page.keyboard.press("Escape")
        expect(page.locator("#confirm")).to_have_text("Confirm: 23 yes, 0 no")
        look(page)
        page.locator("#confirm").dblclick(delay=300)
        expect(page.locator("#count")).to_contain_text("24 found")
        expect(tiles).to_have_count(24)
        expect(page.locator("#confirm")).to_be_enabled()
        page.get_by_role("button", name="Finish").click()
        expect(page.locator("#count")).to_contain_text("photo")
        ledger = project.history.ledger()
        assert (len(ledger.partial), ledger.labels[corrected], ledger.conflicts) == (23, {"sea"}, {})
