"""The bar of pages, and what the pages around Label and the Gallery say."""

import re
import shutil

from playwright.sync_api import expect

from annotator.workflow.vocabulary import upkeep
from tests.conftest import SAMPLE_PHOTOS
from tests.support.driving import Server, eventually, open_from_menu
from tests.support.helpers import label

LEADING = ["Label", "Gallery", "Progress", "Export"]


def settle(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_four_pages_lead_on_a_phone_and_others_come_forward_with_something_to_say(project, page):
    label(project, 1, "fox", "elk")
    links = page.locator(".st-key-links p")
    page.set_viewport_size({"width": 390, "height": 844})
    with Server("open", project.folder) as server:
        page.goto(server.url + "progress")
        expect(links).to_have_text(LEADING)
        for link in links.all():
            expect(link).to_be_in_viewport(ratio=1)
        open_from_menu(page, "Activity")
        settle(page, "Activity")
        expect(page.get_by_role("link", name="Project")).to_have_count(0)

        upkeep.group(project, "owner", "species", "fox", "elk")
        project.settings.update(is_study=True)
        page.reload()
        expect(links).to_have_text([*LEADING, "Review 1", "Experiments"])


def test_a_project_of_classes_speaks_of_classes_lists_them_all_and_says_who_gets_none(make_project, page):
    project = make_project(30)
    classes = [f"kind {letter}" for letter in "abcdefghijklmn"]
    upkeep.group(project, "owner", "species", *classes)
    for photo in range(1, 9):
        label(project, photo, classes[photo % 2])
    project.settings.update(exports_guesses=False)

    def expect_classes_on(heading):
        settle(page, heading)
        assert "keyword" not in page.locator("body").inner_text().lower()

    with Server("open", project.folder) as server:
        page.goto(server.url + "export")
        expect(page.get_by_text("22 photos will have no class.")).to_be_visible()
        expect_classes_on("Export")
        open_from_menu(page, "Project")
        expect_classes_on("Project")
        page.get_by_role("link", name="Progress").click()
        expect(page.get_by_role("rowheader")).to_have_text(classes)
        expect(page.locator('[class*="st-key-checklist-"]')).to_have_count(len(classes))
        expect_classes_on("Progress")
        for width in (1024, 768, 390):
            page.set_viewport_size({"width": width, "height": 800})
            is_cut = "main => main.scrollWidth > main.clientWidth"
            eventually(lambda is_cut=is_cut: not page.get_by_test_id("stMain").evaluate(is_cut))
        page.get_by_role("link", name="Edit the classes").click()
        expect_classes_on("Classes")
        page.get_by_text("Add a list of classes").click()
        page.get_by_label("One class a line").fill("late")
        page.get_by_role("button", name="Add as classes").click()
        eventually(lambda: list(project.history.ledger().groups.named("species").members) == [*classes, "late"])


def test_slips_in_typed_settings_are_named_and_new_photos_are_noticed(project, page):
    label(project, 1, "fox")
    with Server("open", project.folder) as server:
        page.goto(server.url + "project")
        size = page.get_by_role("spinbutton", name="Photos in a round")
        size.fill("")
        size.press("Enter")
        expect(size).to_have_value("20")
        page.get_by_role("tab", name="Folders").click()
        page.get_by_label("Sub-folders to leave out").fill("Rejcts")
        page.get_by_role("button", name="Save and look again").click()
        expect(page.get_by_text("Nothing is left out by “Rejcts”")).to_be_visible()
        assert project.settings.read().round_size == 20

        shutil.copy2(SAMPLE_PHOTOS[20], project.folder)
        advice = page.get_by_text(re.compile(r"Did you mean ~.Pictures\?"))
        page.goto(server.url + "export?format=xmp")
        page.get_by_label("Into the folder").fill("~Pictures")
        page.keyboard.press("Enter")
        expect(advice).to_be_visible()
        page.goto(server.url + "experiments")
        page.get_by_text("A data set folder").click()
        page.get_by_role("textbox", name="Folder").fill("~Pictures")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Run", exact=True).click()
        expect(advice).to_be_visible()

        def has_noticed():
            page.reload()
            settle(page, "Experiments")
            return project.catalogue.counts().photos == 13

        eventually(has_noticed)


def test_a_visitor_without_the_link_gets_a_page_that_says_so(project, page):
    with Server("open", project.folder) as server:
        page.set_content(f'<a href="{server.url}gallery">go</a>')
        page.get_by_text("go").click()
        expect(page.get_by_role("heading", name="This project opens by its link")).to_be_visible()
