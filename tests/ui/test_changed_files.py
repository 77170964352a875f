"""Files change while the app is open."""

import json
import shutil

from playwright.sync_api import expect

from annotator.workflow.transfer.exporting.formats import FORMATS
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.driving import Server
from tests.support.helpers import ids, label
from tests.support.requests import status_of

A, B, C = NAMES[:3]


def test_the_app_shows_and_exports_the_pictures_that_were_answered(project, page, tmp_path):
    folder = project.folder
    label(project, A, "building")
    label(project, B, "dog")
    with Server("open", folder) as server:
        page.goto(server.url + "export")
        download_button = page.get_by_role("button", name="Download the keywords")
        expect(download_button).to_be_visible()
        (folder / B).rename(folder / "moved.jpg")
        with page.expect_download() as download:
            download_button.click()
        assert "moved.jpg,dog" in download.value.path().read_text(encoding="utf-8-sig")

        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("option", name=FORMATS["dataset"].title).click()
        page.get_by_role("textbox", name="Into an empty folder").fill(str(tmp_path / "set"))
        page.keyboard.press("Enter")
        shutil.copy(SAMPLE_PHOTOS[200], folder / A)
        (folder / "moved.jpg").rename(folder / "again.jpg")
        page.get_by_text("Keep the photos' metadata").click()
        page.get_by_role("button", name="Write the training set").dblclick()
        expect(page.get_by_text("needed no change")).to_be_visible()
        page.wait_for_timeout(1000)
        expect(page.get_by_text("is not an empty folder")).to_have_count(0)

        replaced = ids(project)[C]
        shutil.copy(SAMPLE_PHOTOS[300], folder / C)
        assert status_of(server, f"/annotator/photo/{replaced}/screen", **server.headers) == 404
    [rows] = tmp_path.glob("set/*/metadata.jsonl")
    assert json.loads(rows.read_text())["original"] == "again.jpg"
    assert [copy.read_bytes() for copy in tmp_path.glob("set/*/*.jpg")] == [SAMPLE_PHOTOS[1].read_bytes()]
