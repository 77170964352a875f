import threading

import pytest

from annotator.models import probabilities
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Entry
from annotator.workflow.live.corner import corner
from annotator.workflow.live.demo import answer_round
from annotator.workflow.progress.account import KeywordState, account
from annotator.workflow.progress.curves import learning_curves
from annotator.workflow.progress.report import checked_line, headline
from annotator.workflow.rounds.next_step import next_step
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import OWNER, REFERENCE, ids, label, label_from_reference


def account_of(project):
    return account(Workspace(project).snapshot())


def sweep(project, keyword, paths):
    photos = ids(project)
    with project.history.change("gallery", "owner") as change:
        for path in paths:
            kind = EntryKind.YES if keyword in REFERENCE[path] else EntryKind.NO
            change.add([Entry(photos[path], kind, frozenset([keyword]), reason="sweep")])


def test_every_sweep_moves_the_account_and_all_photos_finish_it(make_project):
    project = make_project(200)
    label_from_reference(project, NAMES[:10])
    before = account_of(project)
    sweep(project, before.keywords[0], NAMES[10:34])
    assert account_of(project).quality.expected.open[-1] == before.quality.expected.open[-1] - 24
    assert not account_of(project).is_at_goal

    for keyword in before.keywords:
        sweep(project, keyword, NAMES[10:198])
    nearly = account_of(project)
    assert nearly.quality.expected.f1[-1] > nearly.goal
    assert not (nearly.is_at_goal or nearly.is_complete or nearly.in_state(KeywordState.DONE))

    for keyword in before.keywords:
        sweep(project, keyword, NAMES[198:200])
    assert headline(account_of(project)).startswith("Finished")
    assert account_of(project).quality.expected.errors[-1] == 0
    assert {line.state for line in account_of(project).lines} == {KeywordState.DONE}


def test_forty_imported_labels_and_one_given_are_not_finished(make_project):
    project = make_project(356)
    label_from_reference(project, NAMES[:40])
    label(project, NAMES[40], *REFERENCE[NAMES[40]], round=1, reason="diverse")
    counted = account_of(project)
    assert not counted.is_at_goal
    assert counted.quality.expected.recall[-1] < 0.8
    assert "reached" not in headline(counted)


def test_a_keyword_that_the_model_knows_nothing_of_is_not_done_and_holds_up_the_goal(make_project):
    project = make_project(100)
    label_from_reference(project, NAMES[:100])
    assert account_of(project).is_complete
    label(project, NAMES[0], "zeppelin", kind=EntryKind.YES)
    counted = account_of(project)
    [line] = counted.in_state(KeywordState.NEEDS_EXAMPLES)
    assert (line.keyword, line.recall) == ("zeppelin", None)
    assert counted.quality.expected.f1[-1] > counted.goal
    assert not counted.is_at_goal
    assert headline(counted).startswith("Not checked yet")


def test_an_empty_project_is_not_finished(project):
    counted = account_of(project)
    assert not (counted.is_complete or counted.is_at_goal or counted.has_figures)
    assert checked_line(counted) == "Not checked yet."


def test_the_expected_keywords_are_near_the_true_ones_and_a_sample_is_near_the_whole(taught, monkeypatch):
    whole = account_of(taught)
    monkeypatch.setattr(probabilities, "MOST_SURVEYED", 100)
    sampled = account_of(taught)
    assert (whole.is_sampled, sampled.is_sampled) == (False, True)
    assert sampled.answered == pytest.approx(whole.answered)
    expected = whole.quality.expected
    assert sampled.quality.expected.errors[-1] == pytest.approx(expected.errors[-1], rel=0.15)
    true_keywords = sum(len(set(REFERENCE[name]) & set(whole.keywords)) for name in NAMES)
    assert expected.right[-1] + expected.missing[-1] == pytest.approx(true_keywords, rel=0.15)


def test_the_account_waits_for_no_model_and_fills_in_later(taught, monkeypatch):
    monkeypatch.setattr(probabilities, "MOST_SURVEYED", 50)
    is_free = threading.Event()
    work = account.work
    monkeypatch.setitem(vars(account), "work", lambda *given: is_free.wait() and work(*given))
    workspace = Workspace(taught)
    snapshot = workspace.snapshot()
    assert account.latest(snapshot).result is None

    is_free.set()
    counted = account.latest(snapshot, wait=None)
    assert (counted.result.is_sampled, counted.is_current) == (True, True)

    is_free.clear()
    label(taught, NAMES[-1], "sky")
    earlier = account.latest(workspace.snapshot())
    is_free.set()
    workspace.jobs.stop(60)
    assert (earlier.result.labelled, earlier.is_current) == (counted.result.labelled, False)


def test_a_keyword_that_is_never_guessed_counts_as_missing(taught, cli):
    before = account_of(taught)
    cli("keywords", "never-guess", taught.folder, "animal")
    column = before.keywords.index("animal")
    guessed, never = before.quality.expected, account_of(taught).quality.expected
    assert guessed.guesses[column] > 10 > never.guesses[column] == 0
    lost = guessed.guesses[column] - guessed.wrong[column]
    assert never.missing[column] == pytest.approx(guessed.missing[column] + lost)
    assert never.f1[-1] < guessed.f1[-1]


def test_the_corner_repeats_what_progress_leads_with(taught, demo):
    workspace = Workspace(taught)
    snapshot = workspace.snapshot()
    step = next_step(snapshot, OWNER)
    shown = corner(workspace, snapshot, OWNER, is_opening=False)
    assert (shown.points, shown.line) == ([], headline(account(snapshot)))
    assert shown.ahead == step.time_left

    answer_round(demo, "owner")
    demo.project.settings.update(curves_model="detectors")
    curves = learning_curves(demo.snapshot(), "detectors")
    shown = corner(demo, demo.snapshot(), OWNER, is_opening=False)
    assert shown.line == curves.sentence()
    assert shown.points[0].mean == curves.quality[0].repeats[0, 0]


def test_status_adds_the_account_when_asked(taught, cli):
    assert "quality" not in cli.json("status", taught.folder)
    quality = cli.json("status", taught.folder, "--quality")["quality"]
    total = account_of(taught).quality.expected
    assert quality["answered"] == pytest.approx(119 / 356)
    figures = [quality[name] for name in ("precision", "recall", "expected_errors")]
    assert figures == pytest.approx([total.precision[-1], total.recall[-1], total.errors[-1]])
    assert "Expected wrong" in cli("status", taught.folder, "--quality").stdout


def test_status_gives_no_figures_before_there_are_examples(project, cli):
    quality = cli.json("status", project.folder, "--quality")["quality"]
    assert (quality["answered"], quality["precision"], quality["at_goal"]) == (0, None, False)
