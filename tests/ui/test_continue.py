"""A person checks, reaches the goal and gets to the export by Continue alone."""

import re
import shutil

from playwright.sync_api import expect

from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.driving import Labeller, Server
from tests.support.helpers import REFERENCE, label

KEYWORDS = {"sky", "tree", "water", "bird"}


def labelled(make_project, count, keywords, goal):
    """A project of which every third photo is labelled."""
    project = make_project(count)
    project.add_keywords(keywords)
    project.settings.update(goal=goal, is_set_up=True)
    for name in NAMES[:count:3]:
        label(project, name, *keywords.intersection(REFERENCE[name]))
    return project


def answer_page(page, project):
    """Returns the line above the tiles."""
    keyword = page.locator("#question mark").inner_text().strip("“”")
    line = page.locator("#count").inner_text()
    for tile in page.locator(".tile").all():
        tile.scroll_into_view_if_needed()
        path = project.catalogue.path(int(tile.get_attribute("data-photo")))
        if (tile.get_attribute("aria-selected") == "true") != (keyword in REFERENCE[path]):
            tile.click()
    with page.expect_response("**/annotator/guide"):
        page.locator("#confirm").click()
    return line


def test_continue_leads_through_pages_of_checks_to_the_export(make_project, page):
    project = labelled(make_project, 240, {"sky"}, goal=0.95)
    with Server("open", project.folder) as server:
        page.goto(server.url + "progress")
        expect(page.get_by_role("heading", name="Not checked yet. The model believes")).to_be_visible()
        expect(page.locator(".range")).to_contain_text("The model's own belief")
        page.get_by_role("spinbutton", name="Your goal").fill("62.5")
        page.keyboard.press("Enter")
        expect(page.locator(".range")).to_contain_text("Your goal: 62.5%")
        page.evaluate("window.wasNotReloaded = true")
        page.get_by_role("button", name="Continue").click()
        lines = []
        while page.locator("#confirm:enabled, #onward:visible").first.get_attribute("id") == "confirm":
            lines.append(answer_page(page, project))
        left = [int(re.search(r"(\d+) checks? to go", line)[1]) for line in lines[:2]]
        assert left[0] > left[1]
        expect(page.locator("#onward h2")).to_have_text("You have reached your goal")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Export", exact=True)).to_be_visible()
        expect(page.get_by_text(f"right, by {project.quality()['checks']} random checks.")).to_be_visible()
        assert page.evaluate("window.wasNotReloaded")
        assert all(entry.seconds for entry in project.history.ledger().entries if entry.reason == "sweep")

        page.goto(server.url + "progress")
        expect(page.get_by_role("heading", name="Goal reached")).to_be_visible()
        expect(page.get_by_role("button", name=re.compile(r"^sky\s+[\d.]+ to [\d.]+%"))).to_be_visible()
        page.set_viewport_size({"width": 390, "height": 844})
        page.goto(server.url)
        expect(page.locator("#waiting h2")).to_have_text("You have reached your goal")
        page.get_by_role("button", name="Keep labelling").click()
        expect(page.locator("#photo img")).to_be_visible()


def test_check_now_comes_before_the_open_round_and_counts_unticked_labels(make_project, page):
    project = labelled(make_project, 240, KEYWORDS, goal=0.99)
    plan_round(Workspace(project))
    with Server("open", project.folder) as server:
        page.goto(server.url + "progress")
        page.get_by_role("button", name="Check now").click()
        expect(page.locator("#why")).to_contain_text("A random check")
        person = Labeller(page, server.url)
        count = len(project.draws.all()[0].photos)
        for place in (1, 2, 3):
            expect(page.locator("#place")).to_have_text(f"Random check {place} of {count}")
            assert person.ticked() == []
            person.label("sky")


def test_new_photos_take_the_goal_back_and_are_all_that_is_asked_about(make_project, page):
    project = labelled(make_project, 150, {"sky"}, goal=0.6)
    while step := project.next_step():
        project.answer(step, {photo: {"sky"}.intersection(REFERENCE[photo]) for photo in step.photos})
    for photo in SAMPLE_PHOTOS[-30:]:
        shutil.copy(photo, project.folder)
    project.index()
    with Server("open", project.folder) as server:
        page.goto(server.url + "progress")
        expect(page.get_by_role("heading", name="30 new photos, not checked yet.")).to_be_visible()
        expect(page.get_by_text("30 photos came after the goal was reached")).to_be_visible()
    assert set(project.next_step().photos) <= set(NAMES[-30:])
