import csv

from playwright.sync_api import expect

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
