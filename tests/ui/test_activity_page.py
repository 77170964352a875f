from playwright.sync_api import expect

from annotator.workflow.vocabulary import upkeep
from tests.support.driving import Server
from tests.support.helpers import guest, label
from tests.support.upkeep import A, B, C


def test_activity_previews_undoes_and_redoes(project, page):
    for number in range(20):
        label(project, A, f"old {number}")
    label(project, B, "<b>x</b>", who=guest("ana"))
    label(project, C, "sky", who=guest("ana"))
    dialog = page.get_by_role("dialog")

    def row(action):
        return page.locator(f".st-key-action-{action}")

    with Server("open", project.folder) as server:
        page.goto(server.url + "activity")
        expect(row(21)).to_contain_text(f"Labelled {B} with <b>x</b>")
        page.get_by_role("button", name="Older").click()
        row(1).get_by_role("button", name="Undo").click()
        expect(dialog).to_contain_text("Later answers by owner on 1 photo stand")
        dialog.get_by_role("button", name="Cancel").click()
        expect(dialog).to_be_hidden()
        page.get_by_role("button", name="Newer").click()

        row(22).get_by_role("button", name="Undo").click()
        expect(dialog.locator("td")).to_have_text(["", "sky", "(unlabelled)"])
        dialog.get_by_role("button", name="Undo 1 action").dblclick()
        expect(row(23)).to_contain_text("Undid")
        assert project.history.ledger().version == 23
        assert C not in project.labels()
        row(22).get_by_role("button", name="Redo").click()
        dialog.get_by_role("button", name="Redo 1 action").click()
        expect(row(24)).to_contain_text("Redid")

        page.get_by_role("combobox", name="Person").click()
        page.get_by_role("option", name="ana").click()
        page.get_by_role("button", name="Undo all by ana").click()
        expect(dialog).to_contain_text("This changes 2 photos")
        label(project, C, "sea")
        dialog.get_by_role("button", name="Undo 2 actions").click()
        expect(dialog).to_contain_text("changed these answers meanwhile")
        expect(dialog).to_contain_text("This changes 1 photo")
        dialog.get_by_role("button", name="Undo 2 actions").click()
        expect(row(21)).to_contain_text("undone")
        assert project.labels() == {A: ["old 19"], C: ["sea"]}
        expect(page.get_by_role("button", name="Undo all by ana")).to_be_visible()

        upkeep.rename(project, "owner", "sea", "ocean")
        renaming = row(project.history.ledger().version)
        page.goto(server.url + "activity?about=ocean&time=The+last+hour")
        renaming.get_by_role("button", name="Undo").click()
        dialog.get_by_role("button", name="Undo 1 action").click()
        expect(renaming).to_contain_text("undone")
        expect(page.get_by_role("combobox", name="Keyword")).to_have_value("sea")
        expect(page.get_by_role("combobox", name="Time")).to_have_value("The last hour")
