import json
import re

import numpy as np
import pytest

from annotator.models import probabilities
from annotator.workflow.gallery import editing
from annotator.workflow.gallery.tiles import tiles
from annotator.workflow.learning.guessing import guessed, guesses
from annotator.workflow.learning.learned import detectors
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.exporting.formats.base import PhotoFileFormat, TableFormat, TidyFormat
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.features.preparing import prepared
from tests.support.helpers import OWNER, REFERENCE, ids, label, label_from_reference
from tests.support.vectors import add_mirrored


def exported(cli, project, *options):
    """The probability of each guess by photo and keyword, and what the command said."""
    result = cli("export", project.folder, "--format", "jsonl", "--auto", *options)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    found = {(row["file_name"], name): p for row in rows for name, p in row.get("probabilities", {}).items()}
    return found, result.stderr


def test_a_precision_takes_the_surest_guesses_until_their_mean_would_fall_below_it(cli, taught):
    likely, _ = exported(cli, taught, "--min-probability", 0.5)
    sure, message = exported(cli, taught, "--precision", 0.9)
    falling = sorted(likely.values(), reverse=True)
    assert sorted(sure.values(), reverse=True) == falling[: len(sure)]
    assert np.mean(falling[: len(sure) + 1]) < 0.9 <= np.mean(falling[: len(sure)])
    assert np.mean([keyword in REFERENCE[photo] for photo, keyword in sure]) > 0.8
    assert f"gives {len(sure)} keywords" in message
    assert exported(cli, taught, "--precision", 0.01)[0] == likely


@pytest.mark.parametrize("options", [[], ["--min-probability", 0.3], ["--precision", 0.8]], ids=str)
def test_every_form_says_how_many_guesses_are_expected_wrong(cli, taught, options):
    guesses, message = exported(cli, taught, *options)
    assert f"{sum(1 - chance for chance in guesses.values()):.0f} of these to be wrong" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--precision", 0.9], "needs --auto"),
        (["--auto", "--precision", 90], "not in the range"),
        (["--auto", "--precision", 0], "not in the range"),
        (["--auto", "--precision", "nan"], "from 0 to 1"),
        (["--auto", "--precision", 0.9, "--min-probability", 0.9], "only one"),
    ],
)
def test_a_senseless_precision_is_refused(cli, project, options, cause):
    assert cause in cli.error("export", project.folder, *options)


def test_a_project_with_no_answer_has_no_guess(cli, project):
    assert exported(cli, project, "--precision", 0.9)[0] == exported(cli, project)[0] == {}


def test_the_size_of_a_block_changes_nothing(taught, monkeypatch):
    snapshot = Workspace(taught).snapshot()
    rule = guesses(snapshot)
    whole = guessed(snapshot, snapshot.collection.present, rule)
    monkeypatch.setattr(probabilities, "MOST_SURVEYED", 7)
    in_parts = guessed(snapshot, snapshot.collection.present, rule)
    assert {photo: set(names) for photo, names in in_parts.by_photo.items()} == {
        photo: set(names) for photo, names in whole.by_photo.items()
    }
    assert in_parts.missing == pytest.approx(whole.missing, rel=1e-4)


def test_a_sample_sets_the_cut_of_a_large_collection_and_the_precision_holds_for_all(cli, taught, monkeypatch):
    monkeypatch.setattr(probabilities, "MOST_SURVEYED", 120)
    found, _ = exported(cli, taught, "--precision", 0.85)
    assert np.mean(list(found.values())) == pytest.approx(0.85, abs=0.02)


@pytest.mark.parametrize("options", [["--min-probability", 0.5], ["--precision", 0.6]], ids=str)
def test_a_keyword_made_after_a_label_is_guessed_for_that_photo(cli, make_project, options):
    project = make_project(356)
    early = [name for name in NAMES if "bird" in REFERENCE[name]][:3]
    for name in early:
        label(project, name, "first")
    label_from_reference(project, [name for name in NAMES[::2] if name not in early])
    snapshot = Workspace(project).snapshot()
    pairs = probabilities.probabilities_of(
        detectors(snapshot), snapshot.collection.rows([ids(project)[name] for name in early])
    )
    likely = [name for name, row in zip(early, pairs.values, strict=True) if row[snapshot.column["bird"]] >= 0.5]
    assert len(likely) > 1
    label(project, likely[0], "bird", kind="no")
    found, _ = exported(cli, project, *options)
    assert [name for name in early if (name, "bird") in found] == likely[1:]


def test_a_keyword_that_is_never_guessed_stays_so_under_a_new_name(cli, taught):
    def guessed():
        on_tiles = tiles(Workspace(taught).snapshot(), list(ids(taught).values()), with_doubts=True)
        exports = [exported(cli, taught)[0], exported(cli, taught, "--precision", 0.9)[0]]
        return [{name for tile in on_tiles for name in tile.guesses}, *({name for _, name in each} for each in exports)]

    assert cli.json("keywords", "never-guess", taught.folder, "Bird") == {"never_guess": ["bird"]}
    upkeep.rename(taught, "owner", "bird", "fowl")
    assert not any("fowl" in names for names in guessed())
    assert "fowl" in cli("export", taught.folder).stdout
    assert cli.json("keywords", "never-guess", taught.folder, "fowl", "--off") == {"never_guess": []}
    assert all("fowl" in names for names in guessed())
    assert "no keyword called" in cli.error("keywords", "never-guess", taught.folder, "unicorn")


def test_the_summary_counts_one_guess_in_the_singular(cli, taught):
    _, second = sorted(exported(cli, taught)[0].values(), reverse=True)[:2]
    assert "gives 1 keyword to 1 photo." in exported(cli, taught, "--min-probability", second + 6e-5)[1]


@pytest.mark.parametrize("is_changed", [False, True], ids=["at first", "another precision and a never-guess keyword"])
def test_tiles_accept_progress_every_export_and_predict_give_the_same_guesses(cli, make_project, tmp_path, is_changed):
    prepared("dinov2")
    project = make_project(SAMPLE_PHOTOS[::4])
    fresh = add_mirrored(project, SAMPLE_PHOTOS[5::36])
    label_from_reference(project, NAMES[::4])
    workspace = Workspace(project)

    def on_tiles():
        shown = tiles(workspace.snapshot(), [ids(project)[name] for name in fresh])
        return {tile.path: set(tile.guesses) for tile in shown if tile.guesses}

    expected = on_tiles()
    if is_changed:
        assert "animal" in set().union(*expected.values())
        project.settings.update(precision=0.7)
        cli("keywords", "never-guess", project.folder, "animal")
        before, expected = expected, on_tiles()
        assert "animal" not in set().union(*expected.values())
        assert any(keywords - before.get(name, set()) for name, keywords in expected.items())
    assert expected
    assert cli.json("status", project.folder, "--quality")["quality"]["guesses"] == sum(map(len, expected.values()))

    cli("export", project.folder, "--format", "model", "--output", tmp_path / "model")
    predicted = cli.json("predict", tmp_path / "model", *(project.folder / name for name in fresh))
    assert {
        name: set(row["keywords"]) for name, row in zip(fresh, predicted, strict=True) if row["keywords"]
    } == expected

    for name, kind in FORMATS.items():
        if isinstance(kind, TableFormat | TidyFormat | PhotoFileFormat):
            output = tmp_path / name / getattr(kind, "file_name", "files")
            output.parent.mkdir()
            cli("export", project.folder, "--auto", "--format", name, "--output", output)
            assert written(kind, output, fresh, workspace.snapshot().keywords) == expected, name

    accepted = [(ids(project)[name], sorted(keywords)) for name, keywords in expected.items()]
    editing.store(project, OWNER, editing.Edit("accept", "gallery", [], yes=list(dict(accepted)), guesses=accepted))
    assert {name: project.history.ledger().keywords_of(ids(project)[name]) for name in expected} == expected


def written(kind, output, photos, keywords):
    """The keywords that an export's text has for each of these photos, whatever its format."""
    texts = dict.fromkeys(photos, "")
    if isinstance(kind, PhotoFileFormat):
        for name in photos:
            for file in output.glob(f"{name.removesuffix('.jpg')}.*"):
                data = file.read_bytes()
                items = re.findall(rb"<rdf:li[^>]*>([^<]*)<", data) if b"rdf:li" in data else [data]
                texts[name] += b",".join(items).decode() if b"rdf:li" in data or file.suffix == ".txt" else ""
    else:
        text = output.read_text(encoding="utf-8")
        for row in map(json.dumps, json.loads(text)) if text.startswith("[") else text.splitlines():
            for name in photos:
                texts[name] += f",{row}" * (name in row)
    found = {name: {word.strip() for word in re.split('[,;|"]', text)} & set(keywords) for name, text in texts.items()}
    return {name: words for name, words in found.items() if words}
