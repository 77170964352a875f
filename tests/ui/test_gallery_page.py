import re
import shutil

from playwright.sync_api import expect

from annotator import Project
from tests.conftest import NAMES
from tests.support.driving import Labeller, Server, eventually, look
from tests.support.helpers import AWKWARD, REFERENCE, found, ids, label


def test_select_answer_undo_edit_and_aim(taught, page):
    def having(keyword):
        ledger = taught.history.ledger()
        return {path for path, photo in ids(taught).items() if keyword in ledger.keywords_of(photo)}

    with Server("open", taught.folder) as server:
        page.goto(server.url + "gallery")
        tiles = page.locator(".tile")
        expect(tiles.nth(0).locator(".chip:not(.guess)")).to_have_text(sorted(REFERENCE[NAMES[0]]))
        expect(tiles.nth(1).locator(".guess").first).to_be_visible()
        tiles.nth(0).click()
        tiles.nth(2).click(modifiers=["Shift"])
        for key in ("ArrowRight", "ArrowRight", "Space"):
            page.keyboard.press(key)
        page.locator("#keyword").fill("rare")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Added rare to 4 photos.")).to_be_visible()
        assert having("rare") == {*NAMES[:3], NAMES[4]}
        page.locator("#keyword").fill("rare")
        page.get_by_role("button", name="Remove from all").click()
        expect(page.get_by_text("Removed rare from 4 photos.")).to_be_visible()
        assert not having("rare")
        look(page)
        page.get_by_role("button", name="Undo: Removed rare from 4 photos").click()
        page.get_by_role("button", name="Undo it").click()
        expect(page.locator("#status")).to_contain_text("which changed 4 photos")
        assert len(having("rare")) == 4

        page.get_by_role("button", name="Aim rounds at the 4 selected").click()
        eventually(lambda: len(taught.settings.read().target_photos) == 4)

        tiles.nth(0).dblclick()
        expect(page.locator("#history li")).to_have_count(3)
        expect(page.locator("#history .undone")).to_have_text("No to rare")
        page.keyboard.type("corrected\n\n")
        expect(page.locator("#path")).to_have_text(NAMES[1])
        assert taught.labels()[NAMES[0]] == sorted([*REFERENCE[NAMES[0]], "rare", "corrected"])
        page.get_by_role("button", name="More like this").click()
        expect(tiles.first).to_have_attribute("aria-label", NAMES[1])

        page.locator("#text").fill("fish")
        page.keyboard.press("Enter")
        page.get_by_label("State").select_option("unlabelled")
        expect(page.locator("#count")).to_have_text(re.compile(r"^[12]\d likely photos, then the next best$"))
        expect(tiles.first.locator(".guess", has_text="fish")).to_be_visible()
        while tiles.count() < 237:
            tiles.last.scroll_into_view_if_needed()


def test_a_late_keyword_offers_a_sweep_of_labelled_and_unlabelled_photos(taught, page):
    with Server("open", taught.folder) as server:
        Labeller(page, server.url).label("late")
        page.get_by_role("link", name="Sweep “late”, which came after 119 labels").click()
        tiles = page.locator(".tile")
        expect(page.locator(".tile .score")).to_have_count(24)
        chances = [int(re.sub(r"\D", "", text)) for text in page.locator(".tile .score").all_inner_texts()]
        is_ticked = [tile.get_attribute("aria-selected") == "true" for tile in tiles.all()]
        assert is_ticked == [chance > 50 for chance in chances]
        page.keyboard.press("Control+a")
        first = [int(tile.get_attribute("data-photo")) for tile in tiles.all()]
        tiles.nth(2).click()
        tiles.nth(23).click(modifiers=["Shift"])
        expect(page.locator("#confirm")).to_have_text("Confirm: 2 yes, 22 no")
        page.keyboard.press("Enter")
        expect(page.locator("#count")).to_contain_text("3 found, 331 not asked yet")
        ledger = taught.history.ledger()
        assert [ledger.answer(photo, "late") for photo in first] == [True] * 2 + [False] * 22
        assert not ledger.unasked("late") & set(first)
        page.keyboard.press("Control+z")
        expect(page.get_by_role("button", name="Undo it")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator("#count")).to_contain_text("1 found, 355 not asked yet")


def test_review_finds_a_spoiled_label_and_takes_back_a_skipped_photo(taught, page):
    spoiled = next(name for name in NAMES[::3] if name.startswith("fish"))
    label(taught, spoiled, "church")
    label(taught, NAMES[1], kind="skip")
    doubtful = len(found(taught, state="doubtful"))
    with Server("open", taught.folder) as server:
        page.goto(server.url + "review")
        page.get_by_role("button", name="Go through them").click()
        expect(page.locator("#path")).to_have_text(spoiled)
        expect(page.locator("#hint")).to_contain_text("may be missing")
        page.locator("#suggestions button", has_text="church").click()
        page.keyboard.type("fish\n\n")
        expect(page.locator("#place")).to_have_text(f"2 of {doubtful}")
        confirmed = page.locator("#path").text_content()
        look(page)
        page.get_by_role("button", name="Confirm and next").click()
        expect(page.locator("#place")).to_have_text(f"3 of {doubtful}")
        page.keyboard.press("Escape")
        assert taught.labels()[spoiled] == ["fish"]
        assert not {spoiled, confirmed} & set(found(taught, state="doubtful"))

        page.get_by_role("button", name="Skipped photos").click()
        expect(page.locator(".tile")).to_have_count(1)
        page.locator(".tile").dblclick()
        expect(page.locator("#history")).to_contain_text("Skipped")
        page.keyboard.type("second look\n\n")
        expect(page.get_by_text("No photo has been skipped.")).to_be_visible()


def test_awkward_keywords_and_file_names_are_shown_as_typed(make_folder, page):
    folder, path = make_folder(4), "<i>:red[x]/*a* =1+1 <img src=x>.jpg"
    (folder / path).parent.mkdir()
    shutil.move(folder / NAMES[0], folder / path)
    with Project(folder, create=True) as project, Server("open", folder) as server:
        eventually(lambda: len(ids(project)) == 4)
        label(project, path, *AWKWARD, who="<b>y</b>")
        assert sorted(Labeller(page, server.url).suggestions()) == sorted(AWKWARD)
        page.goto(server.url + "review")
        expect(page.get_by_text("No label looks doubtful.")).to_be_visible()
        page.goto(server.url + "gallery")
        expect(page.get_by_role("option", name=path).locator(".chip")).to_have_text(sorted(AWKWARD))
        page.get_by_label("Folder").select_option("<i>:red[x]")
        expect(page.locator(".tile")).to_have_count(1)
        page.locator(".tile").dblclick()
        expect(page.locator("#path")).to_have_text(path)
        expect(page.locator("#history")).to_contain_text("; ".join(sorted(AWKWARD)) + "<b>y</b>")
        page.goto(server.url + "progress")
        checklist = page.locator("[class*=st-key-checklist-] button:visible")
        expect(checklist).to_have_count(len(AWKWARD))
        assert {text.replace("\u2060", "").split()[0] for text in checklist.all_inner_texts()} == set(AWKWARD)
        page.goto(server.url + "keywords")
        for text in AWKWARD:
            expect(page.locator("td[role=gridcell]").get_by_text(text, exact=True)).to_be_attached()
        page.goto(server.url + "team")
        assert page.get_by_role("table").get_by_role("link").inner_text().replace("\u2060", "") == "<b>y</b>"


def test_peoples_keywords_are_shown_while_the_guesses_are_still_awaited(taught, page):
    held = []
    page.route(
        "**/tiles", lambda route: held.append(route) if route.request.post_data_json["guesses"] else route.continue_()
    )
    with Server("open", taught.folder) as server:
        page.goto(server.url + "gallery")
        expect(page.locator(".tile .chip").first).to_be_visible()
        expect(page.locator(".tile .chip.guess")).to_have_count(0)
        held[0].continue_()
        expect(page.locator(".tile .chip.guess").first).to_be_visible()


def test_accepting_all_covers_the_tiles_that_were_never_loaded(taught, page):
    with Server("open", taught.folder) as server:
        page.goto(server.url + "gallery")
        tiles = page.locator(".tile")
        expect(tiles.locator(".guess").first).to_be_visible()
        tiles.first.click()
        page.keyboard.press("Control+a")
        page.get_by_role("button", name="Accept the guesses for 356 photos").click()
        expect(page.locator("#status")).to_contain_text("Accepted")
        loaded = {int(tile.get_attribute("data-photo")) for tile in tiles.all()}
        assert taught.history.ledger().partial.keys() - loaded
