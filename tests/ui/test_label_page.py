"""The Label page, in Chromium against the real server."""

import pytest
from playwright.sync_api import expect

from annotator import Project
from annotator.locations import SAMPLE_DATA
from tests.support.driving import Labeller, Server, eventually
from tests.support.helpers import REFERENCE


@pytest.fixture
def server(tmp_path):
    with (
        Server("demo", "--project", tmp_path / "demo") as started,
        Project(SAMPLE_DATA / "images", tmp_path / "demo") as project,
    ):
        started.project = project
        yield started


@pytest.fixture
def person(server, page):
    return Labeller(page, server.url)


def stored(server, person):
    person.wait_until_saved()
    ledger = server.project.history.ledger()
    assert all(len(answers) == 1 for answers in ledger.answers.values()), "a label was stored twice"
    return server.project.labels()


def test_thirty_quick_labels_survive_a_reload_and_a_server_kill(server, person, page):
    expected = {}
    for number in range(30):
        if number == 8:
            page.reload()
        if number == 17:
            person.wait_until_saved()
            page.wait_for_load_state("networkidle")
            server.kill()
        if number == 19:
            expect(page.locator("#saved")).to_have_text("2 not saved yet")
            expect(page.locator("#problem")).to_contain_text("kept in this browser")
            server.start()
            page.reload()
        path, keywords = person.label(f"word {number}")
        expected[path] = keywords
    assert len(expected) == 30
    assert stored(server, person) == expected


def test_labelling_goes_on_after_a_restart_with_no_reload(server, person, page):
    person.wait_until_saved()
    page.wait_for_load_state("networkidle")
    server.kill()
    for _ in range(8):  # Streamlit would open its dialog after a few tries
        page.wait_for_event("requestfailed", lambda request: request.url.endswith("health"), timeout=60_000)
    assert page.get_by_role("dialog").count() == 0
    expected = dict([person.label("during")])
    server.start()
    person.wait_until_saved()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expected |= [person.label("after") for _ in range(8)]
    assert stored(server, person) == expected


def test_two_tabs_get_different_photos(server, person, new_page):
    other = Labeller(new_page(beside=person.page), server.url)
    expected = dict(each.label(f"tab {at}") for _ in range(8) for at, each in enumerate((person, other)))
    other.wait_until_saved()
    assert len(expected) == 16
    assert stored(server, person) == expected


def test_the_keys(server, person, page):
    first = person.photo()
    expect(person.box).to_be_focused()
    person.press("Enter")
    assert person.photo() == first, "nothing is ticked"

    page.keyboard.type("ani")
    person.press("Enter")
    page.keyboard.type("mam")
    person.press("Tab", "Enter")
    page.keyboard.type(" 4x4")
    person.press("Enter")
    assert sorted(person.ticked()) == ["4x4", "ani", "mammal"]
    expect(page.locator("#typed button", has_text="4x4")).to_contain_text("not scored")
    third = person.suggestions()[2]
    person.press("3", "1", "1", "Enter")
    expected = {first: sorted(["4x4", "ani", "mammal", third])}

    second = person.photo(after=first)
    person.press("Shift+Enter")
    skipped = person.photo(after=second)
    person.press("ArrowRight")
    person.photo(after=skipped)
    assert stored(server, person) == expected | {second: []}

    person.press("Control+z", "Control+z")
    expect(person.picture).to_have_attribute("alt", second)
    assert stored(server, person) == expected
    person.press("ArrowLeft")
    assert (person.photo(after=second), sorted(person.ticked())) == (first, expected[first])
    person.label("sky")
    assert person.photo() == second
    person.wait_until_saved()
    assert server.project.labels() == {first: sorted({*expected[first], "sky"})}


def test_the_mouse_and_undo_after_a_reload(server, person, page):
    first = person.photo()
    page.locator("#photo").click()
    expect(page.locator("#photo")).to_have_class("zoomed")
    page.locator("#suggestions button").first.click()
    person.box.fill("wat")
    page.get_by_role("option").first.click()
    ticked = sorted(person.ticked())
    page.get_by_role("button", name="Save and next").click()
    second = person.photo(after=first)
    person.look()
    page.get_by_role("button", name="No keyword applies").click()
    assert stored(server, person) == {first: ticked, second: []}
    assert "water" in ticked
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(person.picture).to_have_attribute("alt", second)
    assert stored(server, person) == {first: ticked}


def test_key_repeat_and_composition_trigger_nothing(server, person):
    first = person.photo()
    person.add("sky")
    for flags in ({"repeat": True}, {"isComposing": True}):
        for key in ("Enter", "ArrowRight", "2"):
            person.box.dispatch_event("keydown", {"key": key, **flags})
    assert (person.photo(), person.ticked(), stored(server, person)) == (first, ["sky"], {})
    person.box.dispatch_event("keydown", {"key": "Enter"})
    assert stored(server, person) == {first: ["sky"]}


def test_a_photo_that_was_never_shown_cannot_be_saved(server, page):
    page.route("**/screen*", lambda route: route.abort())
    page.goto(server.url)
    expect(page.locator("#waiting")).to_contain_text("cannot be shown")
    for key in ("1", "Enter", "Shift+Enter"):
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_have_text("All saved · 0 labelled")
    assert not server.project.labels()


def test_queued_photos_learn_but_the_one_on_screen_keeps_its_suggestions(tmp_path, page):
    """The preset leaves SigLIP out, so that all suggestions come from the labels."""
    with Server("demo", "--project", tmp_path / "demo", "--preset", "default") as server:
        person = Labeller(page, server.url)
        person.label("brand new")
        on_screen = person.suggestions()
        person.wait_until_saved()
        assert person.suggestions() == on_screen
        assert "brand new" not in on_screen
        person.label("brand new")
        assert person.suggestions()[0] == "brand new"


def test_curves_appear_after_a_round_and_all_fits_a_small_screen(person, page):
    for _ in range(20):
        person.label(*REFERENCE[person.photo()] or ["none"])
    expect(page.locator("#place")).to_have_text("Round 2 · photo 1 of 20")
    expect(page.locator("#curves figure")).to_have_count(3)
    for name in page.locator("#legend span").all_inner_texts():
        assert name.split()[0].lower() in page.locator("#verdict").inner_text().lower()
    assert len(person.suggestions()) == 9
    keys = page.locator(".keys").bounding_box()
    assert keys["y"] + keys["height"] <= 768
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")


def test_own_folder_is_labelled_while_it_is_indexed(make_folder, page):
    folder = make_folder(356, cached=False)
    with Server("open", folder) as server, Project(folder) as project:
        person = Labeller(page, server.url)
        expect(page.locator("#indexing")).to_contain_text("left")
        assert person.suggestions() == []
        path, _ = person.label("first")
        assert eventually(project.labels) == {path: ["first"]}
