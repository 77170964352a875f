import csv
import re

from playwright.sync_api import expect

from tests.support.driving import Labeller, Server
from tests.support.rounds import run_rounds


def test_a_presenter_shows_the_whole_story(page, tmp_path):
    with Server("demo", "--project", tmp_path) as server:
        page.goto(server.url + "progress")
        expect(page.get_by_text("After your first round of 20 photos")).to_be_visible()
        expect(page.get_by_text("model-labelled")).to_be_visible()
        page.get_by_role("button", name="Label a round for me").click()
        expect(page.get_by_text("too early to tell")).to_be_visible()
        page.get_by_role("button", name="Run five rounds").click()
        expect(page.get_by_text("teach the model more than random ones")).to_be_visible()
        expect(page.get_by_text("120 of 120 labels are simulated")).to_be_visible()
        expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(4)
        expect(page.get_by_text("the picks have saved about")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the figures").click()
        rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
        assert len(rows) == 3 * 6 * 4
        assert {row["series"] for row in rows} == set(page.locator(".legend span").all_text_contents())
        page.get_by_role("button", name="Start over").click()
        page.get_by_role("button", name="Remove the labels").click()
        expect(page.get_by_text("After your first round of 20 photos")).to_be_visible()


def test_percentages_follow_a_tick_and_a_keyword_can_be_taught(make_project, page):
    project = make_project(356)
    project.settings.update(round_size=40, checks="half")
    run_rounds(project, 3)
    with Server("open", project.folder) as server:
        person, chances = Labeller(page, server.url), page.locator("#suggestions .chance")
        before, ticked = chances.all_text_contents(), person.suggestions()[8]
        assert len(before) == 9
        person.press("9")
        expect(chances).not_to_have_text(before)
        assert person.suggestions()[8] == ticked
        page.get_by_role("link", name="Progress").click()
        expect(page.get_by_text("Believed missing")).to_be_visible()
        page.get_by_role("button", name=re.compile(r"\d photos?$")).first.click()
        expect(page.locator("#why")).to_contain_text("which you chose to teach")
