from playwright.sync_api import expect

from annotator import Project
from tests.support.driving import Server, eventually
from tests.support.helpers import REFERENCE
from tests.support.rounds import run_rounds


def test_a_study_of_classes_is_set_up_and_its_charts_stay_wide_on_a_tablet(make_project, page):
    folder = make_project(60).folder
    page.set_viewport_size({"width": 768, "height": 1024})
    with Project(folder) as project:
        project.settings.update(is_set_up=False)
        with Server("open", folder) as server:
            page.goto(server.url)
            screen = page.get_by_role("dialog")
            screen.get_by_text("Study active learning").click()
            screen.get_by_text("The study has classes").click()
            expect(screen.get_by_text("Your keywords")).to_be_hidden()
            screen.get_by_label("Your classes").fill("animal\nother")
            screen.get_by_role("button", name="Start labelling").click()
            eventually(lambda: project.settings.read().is_study)
        run_rounds(project, 2, lambda offer, path: ["animal" if "animal" in REFERENCE[path] else "other"])
    with Server("open", folder) as server:
        page.goto(server.url)
        expect(page.locator("#curves")).to_contain_text("Accuracy")
        page.goto(server.url + "progress")
        charts = page.locator(".st-key-charts-leading").get_by_test_id("stVegaLiteChart")
        expect(charts).to_have_count(5)
        expect(page.get_by_role("button", name="Download the figures")).to_be_in_viewport()
        assert all(300 < chart.bounding_box()["width"] < 768 / 2 for chart in charts.all())
