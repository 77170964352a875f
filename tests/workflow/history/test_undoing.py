import shutil
from datetime import datetime
from pathlib import Path

import pytest

from annotator import AnnotatorError
from annotator.project import activity
from annotator.project.kinds import ActionKind
from annotator.project.ledger import Entry
from annotator.project.rebasing import Base
from annotator.workflow.history import undoing
from annotator.workflow.vocabulary import upkeep
from tests.support.helpers import OWNER, guest, ids, label, label_from_reference
from tests.support.upkeep import A, B, C

ANA = guest("ana")


@pytest.fixture
def project(make_project):
    return make_project(3)


@pytest.fixture
def run(cli, project):
    """Run a command, such as "keywords merge", on the project, and return its JSON."""
    return lambda command, *arguments: cli.json(*command.split(), project.folder, *arguments)


def counts(run):
    return {row["keyword"]: row["photos"] for row in run("keywords list")}


def newest(run):
    return run("history", "--limit", 1)[0]["id"]


def test_a_no_for_a_merged_keyword_takes_no_photo_from_the_survivor(project, run):
    label(project, A, "animal")
    label(project, B, "pet")
    label(project, A, "pet", kind="no")
    assert run("keywords merge", "pet", "animal")["photos"] == 1
    assert counts(run) == {"animal": 2}


def test_labels_given_after_a_merge_stay_with_the_survivor_when_it_is_undone(project, run):
    label(project, A, "a")
    label(project, B, "b")
    merge = run("keywords merge", "a", "b")["id"]
    label(project, C, "b")
    result = run("undo", merge)
    assert (result["photos"], result["warnings"]) == (1, [])
    assert project.labels() == {A: ["a"], B: ["b"], C: ["b"]}


def test_a_rename_is_undone_though_a_meaning_was_saved_since(project, run):
    label(project, A, "tree")
    rename = run("keywords rename", "tree", "oak")["id"]
    upkeep.describe(project, "owner", "oak", "It has acorns")
    assert run("undo", rename)["warnings"] == []
    assert run("keywords list") == [{"keyword": "tree", "photos": 1, "meaning": "It has acorns"}]


def test_the_history_tells_each_action_in_the_names_that_its_author_saw(project, run):
    label(project, A, "tree", "sky", who=ANA)
    label(project, B, "tree", kind="no")
    run("keywords rename", "tree", "oak")
    run("undo", run("keywords delete", "tree")["id"])
    run("undo", newest(run))
    rows = run("history")
    assert [(row["summary"], row["undone"]) for row in rows] == [
        ("Redid “Deleted oak”", False),
        ("Undid “Deleted oak”", True),
        ("Deleted oak", False),
        ("Renamed tree to oak", False),
        (f"Said no to tree on {B}", False),
        (f"Labelled {A} with sky, tree", False),
    ]
    assert run("history", "--who", "ana") == rows[-1:]
    assert run("history", "--since", rows[-1]["at"]) == rows
    assert run("history", "--since", "2999-01-01") == []


def test_every_action_of_a_released_project_has_a_summary(cli, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "data" / "project-1.sqlite", tmp_path / "project.sqlite")
    rows = cli.json("history", tmp_path, "--project", tmp_path)
    assert [row["summary"] for row in reversed(rows)][:8] == [
        "Labelled animal-bison.jpg with Places|España, animal",
        "Labelled animal-chameleon.jpg with no keyword",
        "Said yes to animal on animal-crocodile.jpg",
        "Said no to black, white on animal-crocodile.jpg",
        "Skipped animal-dragon.jpg",
        "Gave a reference for animal-hedgehog.jpg",
        "Labelled animal-giraffe.jpg with a slip",
        "Undid “Labelled animal-giraffe.jpg with a slip”",
    ]


def test_the_keyword_filter_finds_the_label_that_dropped_it_and_its_undos(project, run):
    label(project, A, "tree")
    label(project, B, "sky")
    label(project, A, "sky")
    run("undo", 3)
    run("undo", 4)
    assert [row["id"] for row in run("history", "--keyword", "tree")] == [5, 4, 3, 1]
    page = activity.matching(project, activity.Filter(keyword="tree"), before=4, limit=1)
    assert [action.id for action in page] == [3]
    run("keywords delete", "sky")
    assert [row["id"] for row in run("history", "--keyword", "Sky")] == [6, 5, 4, 3, 2]


def test_a_dry_run_shows_the_change_and_a_second_undo_does_nothing(project, run):
    label(project, A, "tree")
    assert run("undo", 1, "--dry-run")["changes"] == [{"image": A, "before": "tree", "after": "(unlabelled)"}]
    assert project.labels() == {A: ["tree"]}
    assert run("undo", 1, 1)["photos"] == 1
    assert run("undo", 1)["photos"] == 0
    assert len(run("history")) == 2


def test_all_by_one_person_since_a_time_are_undone_with_their_undos(project, run):
    early = label(project, A, "early", who=ANA)
    since = datetime.now().isoformat()
    undoing.take_back(project, ANA, early)
    undoing.take_back(project, ANA, label(project, B, "slip", who=ANA))
    label(project, B, "careless", who=ANA)
    label(project, C, "sound")
    assert run("undo", "--who", "ana", "--since", since)["photos"] == 2
    assert project.labels() == {A: ["early"], C: ["sound"]}


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        ("undo", [1, 99], "no action 99"),
        ("undo", [10**30], "no action"),
        ("undo", [1, 2], "An export cannot be undone"),
        ("undo", [], "Give either"),
        ("undo", [1, "--since", "2020-01-01"], "goes with --who"),
        ("undo", ["--who", "bo"], "Nobody called 'bo'"),
        ("history", ["--since", "noon"], "is not a time"),
        ("keywords rename", ["bush", "shrub"], "no keyword called 'bush'"),
        ("keywords rename", ["tree", "sky"], "Merge the two"),
        ("keywords rename", ["tree", " "], "new name"),
        ("keywords merge", ["tree", "bush"], "no keyword called 'bush'"),
        ("keywords merge", ["tree", "TREE"], "into itself"),
        ("keywords delete", ["bush"], "no keyword called 'bush'"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(cli, project, run, command, arguments, message):
    label(project, A, "tree", "sky")
    cli("export", project.folder, "--format", "xmp")
    before = run("history")
    assert before[0]["summary"] == "Exported the keywords of 1 photo as metadata"
    assert message in cli.error(*command.split(), project.folder, *arguments)
    assert run("history") == before


def test_an_undo_warns_of_later_answers_that_hide_it(project, run):
    label(project, A, "tree")
    label(project, A, "sky", who=ANA)
    result = run("undo", 1, "--dry-run")
    assert result["photos"] == 0
    assert result["warnings"][0].startswith("Later answers by ana on 1 photo stand")
    assert run("undo", 1, 2, "--dry-run")["warnings"] == []


def test_taking_back_an_import_warns_as_any_undo_does(cli, project):
    label_from_reference(project, [A])
    label(project, A, "sky", who=ANA)
    assert "Later answers by ana" in cli("import", project.folder, "--undo").stderr


def test_an_undo_warns_of_a_late_answer_that_takes_effect(project, run):
    label(project, A, "tree")
    with project.history.change(ActionKind.LABEL, ANA) as change:
        change.answer([Entry(ids(project)[A], keywords=frozenset(["sky"]))], Base(0))
    [warning] = run("undo", 1)["warnings"]
    assert warning.startswith("Late answers by ana on 1 photo wait in Review")
    assert project.labels() == {A: ["sky"]}


def test_an_undo_warns_of_a_later_rename_and_of_two_keywords_with_one_name(project, run):
    label(project, A, "a", "b")
    first = run("keywords rename", "a", "c")["id"]
    second = run("keywords rename", "c", "d")["id"]
    assert "A later change to c stands" in run("undo", first, "--dry-run")["warnings"][0]
    run("keywords rename", "b", "c")
    assert "become one: c." in run("undo", second, "--dry-run")["warnings"][0]


@pytest.mark.parametrize(("command", "fate"), [(["merge", "a", "b"], "go to b"), (["delete", "a"], "are deleted")])
def test_a_redo_warns_of_the_later_answers_that_it_takes_along(project, run, command, fate):
    label(project, A, "a", "b")
    run("undo", run(f"keywords {command[0]}", *command[1:])["id"])
    undo = newest(run)
    assert run("undo", undo, "--dry-run")["warnings"] == []
    label(project, B, "a", who=ANA)
    assert run("undo", undo)["warnings"] == [f"Later answers about a, by ana on 1 photo, {fate} too."]


def test_a_guest_undoes_only_their_own_and_never_overrules_the_owner(project):
    owners = label(project, A, "tree")
    own = label(project, B, "sky", who=ANA)
    with pytest.raises(AnnotatorError, match="somebody else's"):
        undoing.take_back(project, ANA, owners)
    assert undoing.latest_own(project, ANA, [ActionKind.LABEL]).uid == own
    undoing.take_back(project, ANA, own, "undo")
    assert undoing.latest_own(project, ANA, [ActionKind.LABEL]) is None
    undoing.take_back(project, ANA, "undo")
    undoing.take_back(project, ANA, own, "undo")  # a resend
    assert B in project.labels()
    undoing.take_back(project, OWNER, own, "owner's")
    for undo in ("undo", "owner's"):
        with pytest.raises(AnnotatorError, match="owner undid this"):
            undoing.take_back(project, ANA, undo)
