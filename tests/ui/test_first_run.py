import re

from playwright.sync_api import expect

from annotator import Project
from tests.conftest import SAMPLE_PHOTOS
from tests.features.preparing import prepared
from tests.support.driving import Labeller, Server, eventually


def test_the_first_run_sorts_into_classes_from_folder_names_and_is_not_shown_again(make_folder, page):
    prepared("dinov2")
    folder = make_folder(8)
    for photo, name in zip(SAMPLE_PHOTOS, ["cat", "<b>dog"], strict=False):
        (folder / name).mkdir()
        (folder / photo.name).rename(folder / name / photo.name)
    with Server("open", folder) as server, Project(folder) as project:
        page.goto(server.url)
        screen = page.get_by_role("dialog", name="What do you want to do with 8 photos?")
        expect(screen).to_contain_text("<b>dog, cat.")
        expect(screen).to_contain_text(re.compile(r"It will take about \d+ s to read your photos"))
        screen.get_by_text("Sort into classes").click()
        screen.get_by_role("button", name="Start labelling").click()
        expect(screen.get_by_role("alert")).to_contain_text("at least two classes")
        screen.get_by_text("Take classes from the folder names").click()
        with page.expect_event("load"):
            screen.get_by_role("button", name="Start labelling").click()
        eventually(lambda: sorted(project.labels().values()) == [["<b>dog"], ["cat"]])
        expect(page.locator("#suggestions .grow")).to_have_text(["<b>dog", "cat"])
        expect(screen).to_have_count(0)


def test_enter_skips_the_first_run_for_good_and_answers_nothing(make_folder, page):
    folder = make_folder(8)
    with Server("open", folder) as server, Project(folder) as project:
        Labeller(page, server.url)
        assert project.settings.read().is_set_up
        assert not project.history.ledger().entries
        page.reload()
        page.locator("#photo img").wait_for()
        expect(page.locator(".st-key-start")).to_have_count(0)


def test_a_pasted_list_and_its_ticks_outlive_esc_and_a_reload(make_folder, page):
    folder = make_folder(8)
    with Server("open", folder) as server, Project(folder) as project:
        page.goto(server.url)
        page.get_by_text("Sort into classes").click()
        page.locator("#list").fill("fox, badger, deer")
        for _ in range(2):
            page.keyboard.press("Escape")
        page.reload()
        expect(page.locator("#list")).to_have_value("fox, badger, deer")
        page.get_by_role("button", name="Start labelling").click()
        [group] = eventually(lambda: list(project.history.ledger().groups))
        assert list(group.members) == ["fox", "badger", "deer"]
