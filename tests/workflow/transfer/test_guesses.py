import json

import numpy as np
import pytest
from annotator.workflow.transfer.guesses import (
    Guess,
    Guesses,
    all_likely,
    at_precision,
    expected_of,
    likely_in_sample,
    summary,
)

from annotator.workflow.gallery.tiles import tiles
from annotator.workflow.learning import automatic, chances
from annotator.workflow.live import export_jobs
from annotator.workflow.progress.account import account
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import REFERENCE, ids, label, label_from_reference


def exported(cli, project, *options):
    """The probability of each guess by photo and keyword, and what the command said."""
    result = cli("export", project.folder, "--format", "jsonl", "--auto", *options)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    guesses = {(row["file_name"], name): p for row in rows for name, p in row.get("probabilities", {}).items()}
    return guesses, result.stderr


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
    assert f"{sum(1 - chance for chance in guesses.values()):.0f} of these wrong" in message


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
    whole = at_precision(Workspace(taught).snapshot(), 0.9)
    by_rule = automatic.automatic_keywords(Workspace(taught).snapshot())
    monkeypatch.setattr(automatic, "_BLOCK_PAIRS", 1000)
    monkeypatch.setattr(chances, "_BLOCK_PAIRS", 1)
    in_parts = at_precision(Workspace(taught).snapshot(), 0.9)
    assert {guess[:2] for guess in in_parts.taken} == {guess[:2] for guess in whole.taken}
    assert in_parts.missing == pytest.approx(whole.missing, rel=1e-4)
    by_rule_in_parts = automatic.automatic_keywords(Workspace(taught).snapshot())
    assert {photo: set(names) for photo, names in by_rule_in_parts.items()} == {
        photo: set(names) for photo, names in by_rule.items()
    }


def test_a_sample_stands_in_for_a_large_collections_guesses_until_all_are_counted(taught, monkeypatch):
    monkeypatch.setattr(export_jobs, "QUICK_PHOTOS", 200)
    workspace = Workspace(taught)
    snapshot = workspace.snapshot()
    whole = all_likely(snapshot)
    sample = likely_in_sample(snapshot, 200)
    assert len(sample.taken) < 0.7 * len(whole.taken)
    assert sample.count == pytest.approx(whole.count, rel=0.15)
    assert sample.missing == pytest.approx(whole.missing, rel=0.15)
    latest = export_jobs.latest_outlook(workspace, snapshot, wait=None)
    assert latest.is_current
    assert latest.result.likely == whole


@pytest.mark.parametrize("options", [[], ["--precision", 0.6]], ids=str)
def test_a_keyword_made_after_a_label_is_guessed_for_that_photo(cli, make_project, options):
    project = make_project(356)
    early = [name for name in NAMES if "bird" in REFERENCE[name]][:3]
    for name in early:
        label(project, name, "first")
    label_from_reference(project, [name for name in NAMES[::2] if name not in early])
    snapshot = Workspace(project).snapshot()
    pairs = chances.chances(snapshot, snapshot.collection.rows([ids(project)[name] for name in early]))
    likely = [name for name, row in zip(early, pairs.values, strict=True) if row[pairs.keywords.index("bird")] >= 0.5]
    assert len(likely) > 1
    label(project, likely[0], "bird", kind="no")
    guesses, _ = exported(cli, project, *options)
    assert [name for name in early if (name, "bird") in guesses] == likely[1:]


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


def test_all_likely_guesses_have_the_quality_that_progress_shows_and_fewer_have_less(taught):
    snapshot = Workspace(taught).snapshot()
    standing = account(snapshot)
    choices = [all_likely(snapshot).surest(precision) for precision in (0.5, 0.95, None)]
    likely, sure, none = (expected_of(standing.total, standing.audit, guesses).f1.item() for guesses in choices)
    assert likely == pytest.approx(standing.total.f1.item())
    assert likely > sure > none


def test_the_summary_counts_one_guess_in_the_singular_and_knows_partly_labelled_photos(project, cli):
    path, photo = min(project.catalogue.paths().items())
    (project.folder / f"{path}.json").write_text('{"people": [{"name": "Guide"}]}')
    cli.json("import", project.folder)
    said = summary(Workspace(project).snapshot(), Guesses([Guess(photo, "sky", 0.9)], 1.0))
    assert said.startswith("The model gives 1 keyword to 1 of the ")
    assert "unlabelled or partly labelled photos" in said
