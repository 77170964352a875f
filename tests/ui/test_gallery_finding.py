import re
import sys

from playwright.sync_api import expect

from tests.conftest import NAMES
from tests.support.driving import Server, eventually, open_from_menu
from tests.support.helpers import ids, label
from tests.support.shots import BURST, add_burst


def test_a_search_lives_in_the_address_and_its_guesses_and_stacks_are_answered_at_once(taught, page):
    add_burst(taught, next(name for name in NAMES[1::3] if name.startswith("fish")))
    tiles = page.locator(".tile")
    with Server("open", taught.folder) as server:
        page.goto(server.url + "gallery?text=fish")
        expect(page.locator("#count")).to_contain_text("3 shots in 1 stack")
        page.get_by_role("button", name="Options").click()
        page.get_by_label("File name contains").fill("BURST")
        page.keyboard.press("Enter")
        expect(tiles).to_have_count(1)
        expect(page).to_have_url(re.compile(r"gallery\?name=BURST&text=fish$"))
        page.reload()
        expect(tiles).to_have_count(1)

        expect(tiles.locator(".guess", has_text="fish")).to_be_visible()
        guesses = set(tiles.locator(".guess").all_text_contents())
        tiles.click()
        expect(page.locator("#selected")).to_have_text("3 selected, in 1 tile")
        page.get_by_role("button", name=f"Accept {3 * len(guesses)} guessed keywords").click()
        expect(page.locator("#status")).to_contain_text("for 3 photos")
        assert [taught.history.ledger().keywords_of(ids(taught)[name]) for name in BURST] == [guesses] * 3
        page.get_by_text("3 shots ▸").click()
        expect(page.locator(".tile[aria-selected=true] .stack")).to_have_text([f"◂ {n} of 3" for n in (1, 2, 3)])

        page.get_by_role("button", name="Aim rounds at the 3 selected").click()
        page.get_by_role("button", name="Stop aiming at 3 chosen photos").click()
        eventually(lambda: taught.settings.read().targets == "all")

        page.go_back()
        expect(page.locator(".divider")).to_contain_text("known or thought not to match")
        results = page.locator("#count").text_content().split()[0]
        tiles.first.press("Control+a")
        expect(page.locator("#selected")).to_contain_text(f"{results} selected")
        expect(page.locator(".divider ~ [aria-selected=true]")).to_have_count(0)

        tiles.nth(60).dblclick()
        page.get_by_role("button", name="More like this").click()
        expect(page.locator("#count")).to_contain_text("most like")
        expect(tiles.nth(60).locator("time")).to_be_attached()
        expect(tiles.first).to_be_in_viewport()

        open_from_menu(page, "Keywords")
        expect(page.get_by_role("heading", name="Keywords")).to_be_visible()
        page.go_back()
        expect(page.locator("#count")).to_contain_text("most like")


def test_a_day_is_selected_whole_and_a_sweep_and_an_old_bookmark_keep_to_their_folder(make_project, page):
    project = make_project(90)
    (project.folder / "trip").mkdir()
    for name in NAMES[1:4]:
        (project.folder / name).rename(project.folder / "trip" / name)
    add_burst(project, NAMES[0])
    label(project, BURST[1], "sky", "Places|United Kingdom|Northern Ireland|Carrickfergus")
    tiles = page.locator(".tile")
    with Server("open", project.folder) as server:
        page.goto(server.url + "gallery?order=oldest&size=small")
        days = page.locator(".day")
        expect(days).to_contain_text(["Wednesday 1 May 2024 1 photo", "2 May", "3 May", "No date 89 photos"])
        town = tiles.first.get_by_text("Carrickfergus")
        assert town.evaluate("chip => chip.offsetLeft + chip.offsetWidth <= chip.offsetParent.clientWidth")
        days.last.click()
        expect(page.locator("#selected")).to_contain_text("89 selected")
        tiles.first.press("d")
        expect(page.locator("#selected")).to_contain_text("90 selected")
        tiles.nth(1).press("Enter")
        expect(page.locator("#taken")).to_have_text("Thursday 2 May 2024, 23:59")

        page.goto(server.url + "gallery?text=sky&folder=gone")
        expect(page.locator("#count")).to_contain_text("The folder 'gone' has no photos any more")
        page.get_by_label("Folder").select_option("trip")
        page.get_by_role("button", name="Sweep “sky”").click()
        expect(page.locator("#count")).to_contain_text("3 not asked yet in trip")
        page.reload()
        expect(tiles).to_have_count(3)


AS_IF_LARGE = """
from annotator.workflow.gallery import search
from annotator.workflow.indexing import collection
collection.LARGE, search.WIDER, search._SCORED_AT_ONCE = 1, 1, 50
from annotator.cli import main
main()
"""


def test_the_first_results_of_a_large_collection_make_way_for_all_unless_they_are_in_use(taught, page):
    count = page.locator("#count")
    with Server("open", taught.folder, program=(sys.executable, "-c", AS_IF_LARGE)) as server:
        held = []
        page.route(
            "**/search", lambda route: route.continue_() if "first" in route.request.post_data else held.append(route)
        )
        page.goto(server.url + "gallery?text=sky")
        expect(count).to_contain_text("The first")
        page.locator(".tile").first.click()
        eventually(lambda: page.wait_for_timeout(50) or held)
        held.pop().continue_()
        expect(page.locator("#offer")).to_contain_text("Show all")
        expect(page.locator("#selected")).to_contain_text("1 selected")
        page.unroute("**/search")
        page.reload()
        expect(count).to_contain_text("then the next best")
