import csv

from playwright.sync_api import expect

from annotator.workflow.transfer.exporting.formats import FORMATS
from tests.conftest import NAMES
from tests.support.driving import Server
from tests.support.helpers import label_from_reference


def test_a_download_holds_the_labels_that_came_after_the_page_was_drawn(make_project, page):
    project = make_project(20)
    label_from_reference(project, NAMES[:5])
    with Server("open", project.folder) as server:
        page.goto(server.url + "export")
        button = page.get_by_role("button", name="Download the keywords")
        expect(button).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        label_from_reference(project, NAMES[5:20])
        with page.expect_download() as download:
            button.click()
        rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
        assert {row["image"] for row in rows if row["source"] != "model"} == set(NAMES[:20])


def test_the_choices_belong_to_the_project_and_the_command_shares_them(make_project, page, cli):
    project = make_project(40)
    label_from_reference(project, NAMES[:30])
    gone = sum(len(project.labels()[name]) for name in NAMES[:3])
    everybodys = sum(map(len, project.labels().values()))
    for name in NAMES[:3]:
        (project.folder / name).unlink()
    export = ("export", project.folder, "--format", "xmp", "--auto", "--min-probability", 0.1)
    cli(*export, "--branch", "Auto", "--sidecar-name", "stem")
    written = {path: path.read_bytes() for path in project.folder.glob("*.xmp")}
    assert any(b"Auto|" in content for content in written.values())
    cli(*export)
    assert {path: path.read_bytes() for path in project.folder.glob("*.xmp")} == written
    with Server("open", project.folder) as server:
        page.goto(server.url + "export")
        expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{everybodys - gone}")
        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("option", name=FORMATS["xmp"].title).click()
        expect(page.get_by_role("textbox", name="Put the model's keywords under")).to_have_value("Auto")
        page.get_by_text("Add the model's guesses").click()
        expect(page.get_by_text("No guess is written")).to_be_visible()
        page.reload()
        expect(page.get_by_text("No guess is written")).to_be_visible()
