import re
import shutil

import pytest
from playwright.sync_api import expect

from annotator import AnnotatorError, Project
from annotator.workflow.indexing.scan import index
from annotator.workflow.labelling import editing, sweep
from annotator.workflow.labelling.search import Query, search
from annotator.workflow.workspace import Workspace
from tests.conftest import SAMPLE_PHOTOS
from tests.support.driving import Labeller, Server, eventually
from tests.support.helpers import AWKWARD, REFERENCE, ids, label, label_from_reference

NAMES = [path.name for path in SAMPLE_PHOTOS]


@pytest.fixture
def taught(make_project):
    project = make_project(356)
    label_from_reference(project, NAMES[::3])
    return project


def found(project, **query):
    photos = search(Workspace(project).snapshot(), Query(**query)).photos
    return [project.catalogue.path(photo) for photo in photos]


@pytest.mark.parametrize("query", ["Bird", "sky, building", "sky building", "solar panel"])
def test_a_search_puts_peoples_photos_first_and_then_the_likeliest(cli, taught, query):
    wanted = {"solar panel"} if "solar" in query else set(query.lower().replace(",", "").split())
    rows = cli.json("search", taught.folder, query, "--limit", 356)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    labelled = {name for name in NAMES[::3] if wanted <= set(REFERENCE[name])}
    assert {row["image"] for row in rows if row["score"] == 1} == labelled
    assert all(wanted <= set(REFERENCE[row["image"]]) for row in rows[len(labelled) :][:2])


def test_an_unknown_keyword_gets_the_nearest_one_and_the_way_to_free_text(cli, taught):
    assert "Did you mean 'bird'?" in (message := cli.error("search", taught.folder, "birdd"))
    assert "siglip" in message


def test_a_level_of_a_hierarchy_finds_what_is_below_it(cli, project):
    label(project, NAMES[0], "Places|Spain")
    label(project, NAMES[1], "Places|France")
    label(project, NAMES[2], "Places|France", kind="no")

    def sure(query):
        return [row["image"] for row in cli.json("search", project.folder, query) if row["score"] == 1]

    assert (sure("places"), sure("Spain")) == (NAMES[:2], NAMES[:1])
    assert {"image": NAMES[2], "score": 0} in cli.json("search", project.folder, "France")


def test_filters_add_up(project):
    (project.folder / "trip").mkdir()
    for name in NAMES[:3]:
        (project.folder / name).rename(project.folder / "trip" / name)
    index(project, ["dinov2"])
    label(project, f"trip/{NAMES[0]}", "sky", who="a guest")
    label(project, NAMES[5], "sky")
    label(project, NAMES[6], kind="skip")
    assert found(project, folder="trip", state="unlabelled") == [f"trip/{name}" for name in NAMES[1:3]]
    assert found(project, who="a guest") == [f"trip/{NAMES[0]}"]
    assert found(project, state="skipped") == [NAMES[6]]


def test_each_grid_of_a_sweep_has_learned_from_the_last(make_project):
    project = make_project(356)
    label_from_reference(project, [name for name in NAMES[::9] if "bird" not in REFERENCE[name]])
    label(project, "farm-duck.jpg", "bird", kind="yes")
    workspace, seen = Workspace(project), []
    learner = workspace.snapshot().learner()
    untaught = learner.likeliest(project.history.ledger(), "bird", learner.collection.present, 49)
    for number in range(2):
        grid = sweep.next_grid(workspace.snapshot(), "bird").photos
        yes = [photo for photo in grid if "bird" in REFERENCE[project.catalogue.path(photo)]]
        editing.store(project, "owner", editing.Edit(f"{number}", "sweep", ["bird"], [], yes, [*{*grid} - {*yes}]))
        seen += grid
    birds = {photo for path, photo in ids(project).items() if "bird" in REFERENCE[path]}
    assert len(set(seen)) == 48
    assert len(birds & set(seen)) >= max(0.9 * (len(birds) - 1), len(birds & set(learner.collection.photos(untaught))))


def test_an_edit_is_stored_once_and_only_its_author_undoes_it(project):
    for _ in range(2):
        editing.store(project, "owner", editing.Edit("id", "gallery", ["sky"], yes=[1, 2]))
    editing.take_back(project, "a guest", "id")
    assert len(project.history.ledger().entries) == 2
    with pytest.raises(AnnotatorError, match="no keyword called 'skye'"):
        editing.store(project, "owner", editing.Edit("typo", "gallery", ["skye"], no=[1]))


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
        expect(page.get_by_text("Added to 4 photos.")).to_be_visible()
        assert having("rare") == {*NAMES[:3], NAMES[4]}
        page.locator("#keyword").fill("rare")
        page.get_by_role("button", name="Remove from all").click()
        expect(page.get_by_text("Removed from 4 photos.")).to_be_visible()
        assert not having("rare")
        page.get_by_role("button", name="Undo").click()
        eventually(lambda: len(having("rare")) == 4)

        page.get_by_role("button", name="Aim rounds at the 4 selected").click()
        eventually(lambda: len(taught.settings.read().target_photos) == 4)

        tiles.nth(0).dblclick()
        expect(page.locator("#history li")).to_have_count(2)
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


def test_a_late_keyword_offers_a_sweep_of_the_earlier_labels(taught, page):
    with Server("open", taught.folder) as server:
        Labeller(page, server.url).label("late")
        page.get_by_role("link", name="Sweep the 119 photos labelled before “late”").click()
        tiles = page.locator(".tile")
        expect(page.locator(".tile[aria-selected=true]")).to_have_count(24)
        expect(page.locator(".tile .score")).to_have_count(24)
        first = [int(tile.get_attribute("data-photo")) for tile in tiles.all()]
        tiles.nth(2).click()
        tiles.nth(23).click(modifiers=["Shift"])
        page.keyboard.press("Enter")
        expect(page.locator("#count")).to_contain_text("3 found, 95 labelled before it existed")
        ledger = taught.history.ledger()
        assert [ledger.answer(photo, "late") for photo in first] == [True] * 2 + [False] * 22
        assert not sweep.unasked(ledger, "late") & set(first)
        page.keyboard.press("Control+z")
        expect(page.locator("#count")).to_contain_text("1 found, 119 labelled")


def test_review_finds_a_spoiled_label_and_takes_back_a_skipped_photo(taught, page):
    spoiled = next(name for name in NAMES[::3] if name.startswith("fish"))
    label(taught, spoiled, "church")
    label(taught, NAMES[1], kind="skip")
    with Server("open", taught.folder) as server:
        page.goto(server.url + "review")
        page.get_by_role("button", name="Go through them").click()
        expect(page.locator("#path")).to_have_text(spoiled)
        expect(page.locator("#hint")).to_contain_text("may be missing")
        page.locator("#suggestions button", has_text="church").click()
        page.keyboard.type("fish\n\n")
        expect(page.locator("#place")).to_have_text("2 of 100")
        confirmed = page.locator("#path").text_content()
        page.get_by_role("button", name="Confirm and next").click()
        expect(page.locator("#place")).to_have_text("3 of 100")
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
        for address in ("review", "gallery"):
            page.goto(server.url + address)
            expect(page.get_by_role("option", name=path).locator(".chip")).to_have_text(sorted(AWKWARD))
        page.get_by_label("Folder").select_option("<i>:red[x]")
        expect(page.locator(".tile")).to_have_count(1)
        page.locator(".tile").dblclick()
        expect(page.locator("#path")).to_have_text(path)
        expect(page.locator("#history")).to_contain_text("; ".join(sorted(AWKWARD)) + "<b>y</b>")
        for address, texts in {"keywords": AWKWARD, "progress": AWKWARD, "team": ["<b>y</b>"]}.items():
            page.goto(server.url + address)
            for text in texts:
                expect(page.locator("td[role=gridcell]").get_by_text(text, exact=True)).to_be_attached()
