"""No answer on the Label page changes behind a person's back: tabs, double clicks, touch and undo, in Chromium."""

import pytest
from playwright.sync_api import expect

from annotator import Project
from annotator.locations import SAMPLE_DATA
from annotator.workflow.vocabulary import upkeep
from tests.support.driving import Labeller, Server, eventually, open_from_menu
from tests.support.helpers import label

LABEL_ROUTE = "**/annotator/label"


@pytest.fixture
def server(tmp_path):
    with (
        Server("demo", "--project", tmp_path / "demo") as started,
        Project(SAMPLE_DATA / "images", tmp_path / "demo") as started.project,
    ):
        yield started


def go_back_to(person, path):
    expect(person.page.locator("#back")).to_be_enabled()
    person.press("ArrowLeft")
    expect(person.picture).to_have_attribute("alt", path)


def test_a_stale_answer_loses_to_a_second_tabs_correction_and_waits_in_review(server, page, new_page):
    person = Labeller(page, server.url)
    path, _ = person.label("sky")
    person.wait_until_saved()
    other = Labeller(new_page(beside=page), server.url)
    page.route(LABEL_ROUTE, lambda route: route.abort())
    go_back_to(other, path)
    other.look()
    other.page.locator("#suggestions button, #typed button").filter(has_text="sky").click()
    other.label("sea")
    other.wait_until_saved()
    other.page.close()  # or it would deliver the first tab's answers from their shared outbox

    go_back_to(person, path)
    person.label("tree")
    expect(page.locator("#saved")).to_have_text("1 not saved yet")
    page.unroute(LABEL_ROUTE)
    person.wait_until_saved()
    assert server.project.labels() == {path: ["sea", "tree"]}, "changes to different keywords combine"
    go_back_to(person, path)
    assert sorted(person.ticked()) == ["sea", "tree"]
    person.press("ArrowRight")

    contested = person.photo(after=path)
    page.route(LABEL_ROUTE, lambda route: route.abort())
    person.label("stale")
    label(server.project, contested, "correct", reason="gallery")
    page.unroute(LABEL_ROUTE)
    expect(page.locator("#clash")).to_contain_text(contested)
    expect(page.locator("#clash a")).to_have_attribute("href", "review")
    assert server.project.labels()[contested] == ["correct"]


def test_a_tick_follows_its_keyword_to_a_new_name(server, page):
    upkeep.add_names(server.project, "owner", ["tool", "hammer"])
    person = Labeller(page, server.url)
    path = person.photo()
    person.look()
    page.keyboard.type("tool")
    person.press("Enter")
    eventually(lambda: person.ticked() == ["tool"])
    upkeep.rename(server.project, "owner", "tool", "equipment")
    upkeep.rename(server.project, "owner", "hammer", "tool")
    eventually(lambda: person.ticked() == ["equipment"])
    page.locator("#save").click()
    eventually(lambda: server.project.labels() == {path: ["equipment"]})


def test_undo_after_a_reload_takes_back_the_correction_and_ticks_survive(server, page):
    person = Labeller(page, server.url)
    first, _ = person.label("sky")
    second, _ = person.label("sea")
    person.press("ArrowLeft", "ArrowLeft")
    expect(person.picture).to_have_attribute("alt", first)
    person.label("tree, grass")
    person.wait_until_saved()
    assert server.project.labels()[first] == ["grass", "sky", "tree"]
    page.reload()
    page.get_by_role("button", name="Undo correction of").click()
    person.wait_until_saved()
    assert server.project.labels() == {first: ["sky"], second: ["sea"]}

    page.reload()
    third = person.photo()
    person.box.fill("Paris, France")
    page.get_by_role("option", name="One keyword").click()
    page.reload()
    assert (person.photo(), person.ticked()) == (third, ["Paris, France"])
    person.box.fill("half a wor")
    page.get_by_role("button", name="Skip →").click()
    person.photo(after=third)
    expect(person.box).to_have_value("")


def test_a_duplicated_tab_has_its_own_photos_and_other_pages_send_what_waits(server, page):
    person = Labeller(page, server.url)
    with page.expect_popup() as opened:
        page.evaluate("void window.open(location.href)")  # like a duplicate, it gets a copy of the tab's storage
    expect(opened.value.locator("#photo img")).not_to_have_attribute("alt", person.photo(), timeout=30_000)
    opened.value.close()

    page.route(LABEL_ROUTE, lambda route: route.abort())
    path, _ = person.label("sky")
    person.add("unsaved")
    open_from_menu(page, "Keywords")
    expect(page.locator("#waiting-answers")).to_contain_text("1 answer not saved yet", timeout=30_000)
    page.unroute(LABEL_ROUTE)
    expect(page.locator("#waiting-answers")).to_contain_text("Saved 1 waiting answer")
    assert server.project.labels() == {path: ["sky"]}
    page.go_back()
    expect(page.locator("#typed")).to_contain_text("unsaved")


def test_a_double_click_or_tap_answers_one_photo_and_a_tap_ends_idleness(server, browser):
    with browser.new_context(has_touch=True, viewport={"width": 1024, "height": 768}) as tablet:
        page = tablet.new_page()
        person = Labeller(page, server.url)
        first = person.photo()
        button = page.locator("#none").bounding_box()
        page.mouse.click(button["x"] + 9, button["y"] + 9)
        second = person.photo(after=first)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        person.wait_until_saved()
        assert (person.photo(), server.project.labels()) == (second, {first: []})

        with page.expect_request(lambda request: '"away":true' in (request.post_data or "")):
            page.evaluate("const now = Date.now; void (Date.now = () => now() + 11 * 60_000)")
        page.wait_for_timeout(1000)  # or else the tap could be the second half of the click
        with page.expect_request(lambda request: '"away":false' in (request.post_data or "")):
            page.touchscreen.tap(button["x"] + 9, button["y"] + 9)
            page.touchscreen.tap(button["x"] + 9, button["y"] + 9)
        person.wait_until_saved()
        assert server.project.labels() == {first: [], second: []}


def test_a_revoked_tab_stops_and_its_answers_wait_for_their_author(shared_app, page):
    server, project = shared_app

    def join(name):
        page.goto(server.links["share"])
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        page.locator("#box").wait_for()
        return Labeller(page, server.url)

    guest = join("first")
    cookies = page.context.cookies()
    page.route(LABEL_ROUTE, lambda route: route.abort())
    guest.label("sky")
    page.context.clear_cookies()
    page.unroute(LABEL_ROUTE)
    expect(page.locator("#problem")).to_contain_text("no longer works")
    expect(guest.picture).to_have_count(0)
    join("second").wait_until_saved()
    assert not project.labels()
    page.context.add_cookies(cookies)
    page.reload()
    assert [entry.who for entry in eventually(lambda: project.history.ledger().entries)] == ["first"]
