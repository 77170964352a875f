import pytest

from annotator import AnnotatorError
from annotator.workflow.gallery import editing
from annotator.workflow.gallery.search import Query, search
from annotator.workflow.history import undoing
from annotator.workflow.indexing.scan import index
from annotator.workflow.learning.learned import detectors
from annotator.workflow.rounds import sweep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.continuing import answer_page
from tests.support.helpers import OWNER, REFERENCE, found, guest, ids, label, label_from_reference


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
    first = workspace.snapshot()
    untaught = detectors(first).likeliest(first.collection.present, first.column["bird"], 49)
    for _ in range(2):
        grid = sweep.next_grid(workspace.snapshot(), "bird")
        answer_page(project, grid)
        seen += grid.photos
    birds = {photo for path, photo in ids(project).items() if "bird" in REFERENCE[path]}
    assert len(set(seen)) == 48
    assert len(birds & set(seen)) >= max(0.9 * (len(birds) - 1), len(birds & set(first.collection.photos(untaught))))


def test_an_edit_is_stored_once_and_only_its_author_undoes_it(project):
    for _ in range(2):
        editing.store(project, OWNER, editing.Edit("id", "gallery", ["sky"], yes=[1, 2]))
    with pytest.raises(AnnotatorError, match="somebody else"):
        undoing.take_back(project, guest("a guest"), "id")
    assert len(project.history.ledger().entries) == 2
    with pytest.raises(AnnotatorError, match="no keyword called 'skye'"):
        editing.store(project, OWNER, editing.Edit("typo", "gallery", ["skye"], no=[1]))


def test_a_sweep_goes_through_labelled_and_unlabelled_photos_alike(make_project):
    project = make_project(60)
    label_from_reference(project, NAMES[:30])
    label(project, NAMES[59], "late", kind="yes")
    workspace, asked = Workspace(project), []
    while (grid := sweep.next_grid(workspace.snapshot(), "late")).photos:
        assert grid.left == 59 - len(asked)
        answer_page(project, grid)
        asked += grid.photos
    assert sorted(asked) == sorted(ids(project)[name] for name in NAMES[:59])


@pytest.mark.usefixtures("counts_as_large")
def test_a_first_look_at_a_large_collection_says_so_and_the_whole_search_goes_on_while_it_finds(taught, monkeypatch):
    monkeypatch.setattr("annotator.workflow.gallery.search._SCORED_AT_ONCE", 30)
    snapshot = Workspace(taught).snapshot()
    every = search(snapshot, Query("sky"))
    first = search(snapshot, Query("sky", limit=3, is_first_look=True))
    whole = search(snapshot, Query("sky", limit=3))
    assert (first.is_partial, whole.is_partial) == (True, False)
    assert first.matching < whole.matching == every.matching
    assert len(whole.photos) < len(every.photos) == len(NAMES)
