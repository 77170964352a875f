"""A person gets from labels through pages to the export by Continue alone."""

from playwright.sync_api import expect

from annotator.project.offers import unanswered
from annotator.workflow.live.scheduling import plan_round
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.driving import Labeller, Server
from tests.support.helpers import REFERENCE, answer_offers, label

KEYWORDS = {"sky", "tree"}
RARE = ["fish", "windmill"]


def answer_page(page, project, keyword):
    expect(page.locator("#question")).to_have_text(f"Which show “{keyword}”?")
    expect(page.locator("#confirm")).to_be_enabled()
    for tile in page.locator(".tile").all():
        path = project.catalogue.path(int(tile.get_attribute("data-photo")))
        if (tile.get_attribute("aria-selected") == "true") != (keyword in REFERENCE[path]):
            tile.click()
    page.keyboard.press("Enter")


def test_continue_leads_from_the_end_of_a_round_through_pages_to_the_export(make_project, page):
    project = make_project(356)
    project.settings.update(goal=0.7)
    for name in NAMES[::5]:
        label(project, name, *KEYWORDS.intersection(REFERENCE[name]))
    for keyword in RARE:
        label(project, next(name for name in NAMES[::5] if keyword in REFERENCE[name]), keyword, kind="yes")
    plan_round(Workspace(project))
    offers = unanswered(project.offers.all(), project.history.ledger())
    answer_offers(project, offers[:-1], lambda offer, path: KEYWORDS.intersection(REFERENCE[path]))
    with Server("open", project.folder) as server:
        page.goto(server.url + "progress")
        expect(page.get_by_role("button", name="Continue")).to_be_visible()
        labeller = Labeller(page, server.url)
        page.evaluate("window.wasNotReloaded = true")
        labeller.press("Shift+Enter")
        expect(page.locator("#waiting")).to_contain_text("too few to check its guesses by")
        expect(page.get_by_role("button", name="Keep labelling")).to_be_visible()
        page.wait_for_timeout(700)  # an earlier Enter is taken to be meant for a photo
        labeller.press("Enter")
        for keyword in RARE:
            answer_page(page, project, keyword)
        expect(page.locator("#onward h2")).to_have_text("You have reached your goal")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Export", exact=True)).to_be_visible()
        assert page.evaluate("window.wasNotReloaded")
        assert all(entry.seconds for entry in project.history.ledger().entries if entry.reason == "sweep")

        page.goto(server.url)
        expect(page.locator("#waiting h2")).to_have_text("You have reached your goal")
        page.get_by_role("button", name="Keep labelling").click()
        assert labeller.photo()
