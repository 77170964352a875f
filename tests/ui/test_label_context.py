"""Sorting a trail camera's photos on the Label page."""

from playwright.sync_api import expect

from annotator.project.kinds import Reason
from annotator.project.offers import Offer
from annotator.workflow.vocabulary import upkeep
from tests.conftest import NAMES
from tests.support.driving import Labeller, Server, eventually
from tests.support.helpers import ids
from tests.ui.test_small_screens import expect_on_screen

CLASSES = [f"animal {letter}" for letter in "abcdefghijklmno"]


def test_a_burst_is_looked_through_and_gets_one_typed_class_by_key_and_on_a_phone(make_project, page):
    project = make_project(30)
    upkeep.group(project, "owner", "species", *CLASSES)
    photos = [ids(project)[name] for name in NAMES[:30]]
    project.catalogue.keep_dates({photo: 3600 * (at // 3) + at for at, photo in enumerate(photos)})
    project.offers.add(Offer(1, photos[at], Reason.DOUBTS, []) for at in (1, 2, 4, 7, 10, 13, 16, 19))
    with Server("open", project.folder) as server:
        person = Labeller(page, server.url)
        assert person.suggestions() == CLASSES
        assert "keyword" not in page.locator(".label").inner_text().lower()
        expect(page.locator("#path")).to_contain_text("1 Jan 1970")
        person.press(".", "*")
        expect(person.picture).to_have_attribute("data-photo", str(photos[2]))
        expect(person.picture).not_to_have_css("filter", "none")
        expect(page.locator("#elsewhere")).to_contain_text("1 s later")
        person.press("+")
        expect(page.locator("#covers")).to_contain_text("2 other shots")
        person.label("animal b", "lynx")
        eventually(lambda: project.labels() == {name: ["lynx"] for name in NAMES[:3]})
        expect(page.locator("#place")).to_have_text("Round 1 · photo 2 of 7")
        expect(person.picture).to_have_css("filter", "none")
        eventually(lambda: person.suggestions() == [*CLASSES, "lynx"])

        page.set_viewport_size({"width": 390, "height": 844})
        expect_on_screen(page, "#burst", "#nearby", "#brighten", ".cover", '[data-keyword="lynx"]', "#skip")
        assert page.locator("#suggestions").evaluate("list => list.scrollHeight <= list.clientHeight")
        page.locator(".cover").first.click()
        person.look()
        page.locator('[data-keyword="lynx"]').click()
        eventually(lambda: project.labels().keys() == {*NAMES[:3], *NAMES[4:6]})
        expect(page.locator("#undo")).to_have_text("Undo label of 2 shots")
        page.set_viewport_size({"width": 375, "height": 667})
        page.locator("#undo").press("Enter")
        eventually(lambda: project.labels().keys() == set(NAMES[:3]))
        is_in_its_list = "row => row.getBoundingClientRect().bottom <= row.parentNode.getBoundingClientRect().bottom"
        assert page.locator(".best").evaluate(is_in_its_list)

        page.set_viewport_size({"width": 390, "height": 844})
        page.goto(server.url + "gallery?sweep=lynx")
        expect_on_screen(page, "#classes button:last-child")
        page.goto(server.url + "gallery?order=oldest&stacks=off")
        page.locator(".tile").nth(20).scroll_into_view_if_needed()
        expect_on_screen(page, ".day")
