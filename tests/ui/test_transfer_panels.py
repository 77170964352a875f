import csv
import json
import shutil

from playwright.sync_api import expect

from annotator import Project
from tests.conftest import SAMPLE_PHOTOS
from tests.support.driving import Labeller, Server, eventually, open_from_menu
from tests.support.helpers import label

A, B, C = (path.name for path in SAMPLE_PHOTOS[:3])


def test_the_app_offers_a_folders_keywords_previews_them_and_exports(shared, make_folder, page):
    folder = make_folder(8)
    shutil.copy(shared / "photo-files/sidecars/apple.xmp", folder / f"{A}.xmp")
    with Server("open", folder) as server, Project(folder) as project:
        Labeller(page, server.url)
        page.get_by_role("link", name="Preview and import them").click()
        page.get_by_text("These are whole labels").click()
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_text("This would import 1 photo")).to_be_visible()
        assert project.labels() == {}
        page.get_by_role("button", name="Import", exact=True).click()
        eventually(lambda: project.labels() == {A: ["Blume", "Krokus", "Schöne Wiese"]})
        page.get_by_role("button", name="Undo “Imported 1 photo").click()
        page.get_by_role("button", name="Undo 1 action").click()
        eventually(lambda: not project.labels())

        page.get_by_text("A file", exact=True).click()
        upload = {"name": "old.csv", "mimeType": "text/plain", "buffer": f"image,keywords\n{B},море".encode("cp1251")}
        page.locator("input[type=file]").set_input_files(upload)
        notice = page.get_by_text("so the text was read as Windows")
        expect(notice).to_contain_text("in the Encoding field")
        page.get_by_role("textbox", name="Encoding").fill("cp1251")
        page.keyboard.press("Enter")
        expect(notice).to_have_count(0)

        lines = json.dumps({"file_name": B, "keywords": ["=1+1"]}).encode()
        page.locator("input[type=file]").set_input_files(
            {"name": "*a*.jsonl", "mimeType": "text/plain", "buffer": lines}
        )
        expect(page.get_by_text("1 photo from *a*")).to_be_visible()
        page.get_by_role("button", name="Import", exact=True).click()
        eventually(project.labels)

        page.goto(server.url + "export")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the keywords").click()
        rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
        assert len(rows) == 8
        assert {"image": B, "keywords": "'=1+1", "source": "human"} in rows


def test_the_preview_asks_for_unclear_columns_and_counts_what_would_go(make_project, page):
    project = make_project(3)
    label(project, A, "fox")
    table = f"file,class,species\n{A},Mammalia,elk".encode()
    page.set_viewport_size({"width": 1366, "height": 1100})  # scrolling to a list would shut it
    with Server("open", project.folder) as server:
        Labeller(page, server.url)
        open_from_menu(page, "Project")
        page.get_by_role("tab", name="Import").click()
        page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
        expect(page.get_by_text("Choose the keyword column among")).to_contain_text("class, species")
        page.get_by_role("combobox", name="Keyword columns").click()
        page.get_by_role("option", name="species").click()
        page.keyboard.press("Escape")
        expect(page.get_by_text("takes 1 keyword away from 1 photo")).to_be_visible()
        page.set_viewport_size({"width": 390, "height": 1600})
        expect(page.locator("[role=columnheader]")).to_have_text(["Photo", "Keywords", "Label now"])
        page.get_by_role("button", name="Import", exact=True).click()
        eventually(lambda: project.labels() == {A: ["elk"]})
