"""A project that is one group: a key labels a photo, and a key moves a tile."""

from playwright.sync_api import expect

from annotator.workflow.vocabulary import upkeep
from tests.conftest import NAMES
from tests.support.driving import Labeller, Server, eventually, look
from tests.support.helpers import REFERENCE, ids, label


def test_one_key_labels_and_one_key_moves_a_tile(make_project, page):
    project = make_project(40)
    upkeep.group(project, "owner", "kind", "tool", "animal", "building")
    for photo, kind in [(1, "animal"), (2, "animal"), (20, "building"), (21, "building")]:
        label(project, photo, kind)
    with Server("open", project.folder) as server:
        labeller = Labeller(page, server.url)
        path = labeller.photo()
        assert labeller.suggestions() == ["tool", "animal", "building"]
        labeller.press("3")
        labeller.photo(after=path)
        eventually(lambda: project.labels().get(path) == ["building"])
        labeller.press("Control+z")
        expect(labeller.picture).to_have_attribute("alt", path)
        labeller.look()
        labeller.press("2")
        eventually(lambda: project.labels().get(path) == ["animal"])

        page.goto(server.url + "gallery?sweep=animal")
        expect(page.locator("#question")).to_contain_text("Are these all “animal”?")
        expect(page.locator("#confirm")).to_be_enabled()
        tiles = page.locator(".tile")
        first, second, third = (int(tiles.nth(index).get_attribute("data-photo")) for index in range(3))
        look(page)
        page.locator("#classes").get_by_role("button", name="tool").click()
        expect(page.locator("#status")).to_contain_text("Pick a photo first")
        expect(page.locator("#confirm")).to_contain_text("0 moved")
        page.keyboard.press("3")
        tiles.nth(1).click()
        look(page)
        page.locator("#classes").get_by_role("button", name="none of them").click()
        expect(page.locator("#confirm")).to_contain_text("2 moved")
        page.locator("#confirm").click()
        expect(page.locator("#status")).to_contain_text("by kind")
        labels = project.history.ledger().labels
        assert [labels[first], labels[second], labels[third]] == [{"building"}, set(), {"animal"}]

        page.goto(server.url + "gallery")
        page.locator('.tile[data-photo="1"]').dblclick()
        expect(page.locator("#save")).to_be_enabled()
        page.keyboard.press("1")
        eventually(lambda: project.history.ledger().labels[1] == {"tool"})

        page.goto(server.url + "gallery?text=anmal")
        page.get_by_role("button", name="Did you mean “animal”?").click()
        expect(page.locator("#count")).to_contain_text("likely photo")


def test_a_cell_of_the_confusion_matrix_leads_to_its_photos(make_project, page):
    project = make_project(80)
    animals = [name for name in NAMES[:80] if "animal" in REFERENCE[name]]
    others = [name for name in NAMES[:80] if name not in animals]
    upkeep.group(project, "owner", "kind", "<b>animal</b>", "other")
    for name in [*animals[1:], *others]:
        label(project, name, "<b>animal</b>" if name in animals else "other")
    label(project, animals[0], "other")
    with Server("open", project.folder) as server:
        page.goto(server.url + "progress")
        expect(page.get_by_role("rowheader")).to_have_text(["<b>animal</b>", "other"])
        assert sum(map(int, page.locator(".mixups a").all_text_contents())) == 80
        expect(page.get_by_text("80 of 80 photos", exact=True)).to_be_visible()
        cell = page.get_by_role("link", name="of other, taken for <b>animal</b>")
        count = int(cell.inner_text())
        cell.click()
        expect(page.get_by_label("People say")).to_have_value("other")
        expect(page.locator(".tile")).to_have_count(count)
        expect(page.locator(f'.tile[data-photo="{ids(project)[animals[0]]}"]')).to_be_visible()
        page.get_by_role("button", name="Options").click()
        page.get_by_role("button", name="Reset").click()
        expect(page.get_by_label("People say")).to_be_hidden()

        page.goto(server.url + "export")
        expect(page.get_by_text("Finished: every photo")).to_be_visible()
        expect(page.get_by_role("heading", name="guesses")).to_have_count(0)
