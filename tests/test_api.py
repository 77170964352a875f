"""The whole job from Python."""

import csv
import io
import re
import shutil

import pytest

import annotator
from annotator import AnnotatorError
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import REFERENCE

KEYWORDS = ["sky", "tree", "water"]
TAGS = {name: set(keywords) for name, keywords in REFERENCE.items()}


def kind_of(name):
    return next((kind for kind in ("bird", "building", "flower") if kind in TAGS[name]), "other")


CLASSES = {name: {kind_of(name)} for name in NAMES}


@pytest.fixture
def opened(make_folder):
    with annotator.Project(make_folder(60)) as project:
        project.index(features=["dinov2"])
        yield project


def answers_to(step, truth=TAGS):
    return {photo: truth[photo] & set(step.keywords) for photo in step.photos}


def finish(project, truth=TAGS):
    kinds = set()
    while (step := project.next_step()) is not None:
        assert project.next_step() == step
        assert list(step.ticked) == step.photos
        kinds.add(step.kind)
        project.answer(step, answers_to(step, truth))
    return kinds


def f1_of(table, truth, keywords):
    written = set(zip(table.image, table.keyword, strict=True))
    true = {(photo, keyword) for photo in NAMES for keyword in truth[photo] & keywords}
    return 2 * len(written & true) / (len(written) + len(true))


@pytest.mark.parametrize(
    ("truth", "keywords", "group"), [(TAGS, KEYWORDS, None), (CLASSES, ["bird", "building", "flower", "other"], "kind")]
)
def test_the_documented_loop_ends_at_a_goal_that_is_true(make_folder, cli, truth, keywords, group):
    folder = make_folder(356)
    with annotator.Project(folder, directory=None) as project:
        project.index(features=["dinov2"])
        project.add_keywords(keywords, group=group)
        project.set_goal(0.85)
        assert finish(project, truth) == {"label", "page"}
        quality, table = project.quality(), project.table()
        assert not any(entry.seconds for entry in project.history.ledger().entries)
    assert quality["at_goal"]
    assert quality["checks"]
    assert quality["answered"] < 1
    assert min(quality["low"], f1_of(table, truth, set(keywords))) >= 0.85
    assert quality.keys() == cli.json("status", folder, "--quality")["quality"].keys()
    checked = re.compile(rf"by (the latest )?{quality['checks']} (of \d+ )?random checks\.")
    assert checked.search(cli("export", folder, "--format", "model", "--output", folder.parent / "kept.model").stderr)
    assert checked.search(annotator.load_model(folder.parent / "kept.model").notes[0])
    cli("export", folder, "--format", "dataset", "--output", folder.parent / "set")
    assert checked.search((folder.parent / "set" / "README.md").read_text(encoding="utf-8"))
    printed = cli("export", folder, "--auto", "--format", "answers")
    assert checked.search(printed.stderr)
    rows = list(csv.DictReader(io.StringIO(printed.stdout)))
    assert list(rows[0]) == list(table) == ["image", "keyword", "source", "probability", "who", "at", "taken"]
    assert [(row["image"], row["keyword"]) for row in rows] == list(zip(table.image, table.keyword, strict=True))
    assert {(row["source"], bool(row["probability"]), bool(row["who"] and row["at"])) for row in rows} == {
        ("human", False, True),
        ("model", True, False),
    }


@pytest.mark.parametrize("is_large", [False, True])
def test_a_keyword_that_comes_half_way_is_asked_about_in_the_labelled_photos_too(make_folder, request, is_large):
    if is_large:
        request.getfixturevalue("counts_as_large")
    truth = {name: TAGS[name] & set(KEYWORDS) | {f"kind {kind_of(name)}"} for name in NAMES}
    with annotator.Project(make_folder(90)) as project:
        project.index()
        project.settings.update(overlap=50)
        project.add_keywords(KEYWORDS)
        project.set_goal(1)
        for _ in range(3):
            project.answer(step := project.next_step(), answers_to(step, truth))
        project.add_keywords(["kind bird", "kind flower"], group="kind")
        project.add_keywords(["kind building", "kind other"], group="kind")
        finish(project, truth)
        assert project.quality()["at_goal"]
        assert project.table().groupby("image").keyword.agg(set).to_dict() == {name: truth[name] for name in NAMES[:90]}


def test_with_every_photo_skipped_the_loop_ends_short_of_the_goal(opened):
    opened.add_keywords(KEYWORDS)
    while step := opened.next_step():
        opened.answer(step, dict.fromkeys(step.photos))
    assert not opened.quality()["at_goal"]


def test_a_study_asks_for_labels_until_none_is_left(opened):
    opened.settings.update(is_study=True)
    opened.add_keywords(KEYWORDS)
    assert finish(opened) == {"label"}
    assert len(opened.labels()) == 60


def test_with_no_list_the_first_answers_make_the_keywords(opened):
    step = opened.next_step()
    assert (step.keywords, len(opened.table()), opened.quality()["low"]) == ([], 0, None)
    opened.answer(step, {photo: "last" if photo == step.photos[-1] else [] for photo in step.photos})
    assert opened.next_step().keywords == ["last"]
    assert opened.quality()["answered"] == pytest.approx(len(step.photos) / 60)


def test_photos_that_are_left_out_come_again_but_not_a_skipped_one(opened):
    opened.add_keywords(KEYWORDS)
    step = opened.next_step()
    first, skipped, *rest = step.photos
    opened.answer(step, {first: {"sky"}, skipped: None})
    assert opened.next_step().photos == rest
    with pytest.raises(AnnotatorError, match="has been answered since"):
        opened.answer(step, answers_to(step))
    assert opened.labels() == {first: ["sky"]}


@pytest.mark.parametrize(
    ("second", "message"), [({"elk", "fox"}, "only one species"), (True, "names of its keywords"), (..., "not ask")]
)
def test_one_bad_answer_stores_none(opened, second, message):
    opened.add_keywords(["elk", "fox"], group="species")
    step = opened.next_step()
    with pytest.raises(AnnotatorError, match=message):
        opened.answer(step, {step.photos[0]: {"elk"}, "other.jpg" if second is ... else step.photos[1]: second})
    assert opened.labels() == {}
    assert opened.next_step() == step


def test_a_step_is_no_no_for_a_keyword_that_came_after_it(opened):
    step = opened.next_step()
    opened.add_keywords("sky")
    with pytest.raises(AnnotatorError, match="did not ask about"):
        opened.answer(step, answers_to(step))


def test_a_page_refuses_another_keyword(make_folder):
    with annotator.Project(make_folder(200)) as project:
        project.index()
        project.add_keywords(KEYWORDS)
        while (step := project.next_step()).kind == "label":
            project.answer(step, answers_to(step))
        with pytest.raises(AnnotatorError, match="asks only about"):
            project.answer(step, {step.photos[0]: {"moon"}})


def test_a_fresh_folder_says_to_index_and_later_photos_join(make_folder):
    with annotator.Project(make_folder(3)) as project:
        with pytest.raises(AnnotatorError, match=r"index\(\)"):
            project.next_step()
        project.index("dinov2")
        project.add_keywords(KEYWORDS)
        finish(project)
        shutil.copy(SAMPLE_PHOTOS[3], project.folder)
        assert project.index()["photos"] == 4
        assert project.next_step().photos == [NAMES[3]]


def test_import_search_and_export_take_the_options_of_the_commands(opened, tmp_path, cli):
    file = tmp_path / "in.csv"
    file.write_text(f"image,keywords\n{NAMES[0]},'=1+1; sky\n{NAMES[1]},tree\n")
    assert opened.import_labels(file, dry_run=True) == opened.import_labels(file, as_="labels")
    assert opened.search("tree", limit=1) == [{"image": NAMES[1], "score": 1}]
    assert opened.export() == cli.json("export", opened.folder)
    [written] = opened.export(format="answers", output=tmp_path)["written"]
    assert ",'=1+1,human," in (tmp_path / "answers.csv").read_text()
    opened.import_labels(undo=True)
    opened.import_labels(written)
    assert opened.labels() == {}, "the table has no noes"
    assert [row["keyword"] for row in opened.export("answers")] == ["=1+1", "sky", "tree"]
