import threading
from dataclasses import replace

import pytest

from annotator.project.kinds import EntryKind
from annotator.project.ledger import Entry
from annotator.workflow.jobs import JobKind
from annotator.workflow.live import progress_jobs
from annotator.workflow.live.corner import corner
from annotator.workflow.live.demo import answer_round
from annotator.workflow.progress.account import KeywordState, account
from annotator.workflow.progress.report import audit_line, headline
from annotator.workflow.rounds.next_step import next_step
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import OWNER, REFERENCE, ids, label, label_from_reference
from tests.support.rounds import run_rounds


def account_of(project, **options):
    return account(Workspace(project).snapshot(), **options)


def sweep(project, keyword, paths):
    photos = ids(project)
    with project.history.change("gallery", "owner") as change:
        for path in paths:
            kind = EntryKind.YES if keyword in REFERENCE[path] else EntryKind.NO
            change.add([Entry(photos[path], kind, frozenset([keyword]), reason="sweep")])


def test_every_sweep_moves_the_account_and_nearly_all_photos_finish_it(make_project):
    project = make_project(200)
    label_from_reference(project, NAMES[:10])
    before = account_of(project)
    sweep(project, before.keywords[0], NAMES[10:34])
    assert account_of(project).total.answered == before.total.answered + 24
    assert not account_of(project).is_at_goal

    for keyword in before.keywords:
        sweep(project, keyword, NAMES[10:198])
    nearly = account_of(project)
    assert nearly.is_at_goal
    assert not nearly.is_complete
    assert {line.state for line in nearly.lines} == {KeywordState.DONE}

    for keyword in before.keywords:
        sweep(project, keyword, NAMES[198:200])
    assert headline(account_of(project)).startswith("Finished")
    assert account_of(project).total.expected_errors == 0


def test_forty_imported_labels_and_one_given_are_not_finished(make_project):
    project = make_project(356)
    label_from_reference(project, NAMES[:40])
    label(project, NAMES[40], *REFERENCE[NAMES[40]], round=1, reason="diverse")
    counted = account_of(project)
    assert not counted.is_at_goal
    assert counted.total.recall < 0.8
    assert "reached" not in headline(counted)


def test_a_keyword_that_the_model_knows_nothing_of_is_not_done_and_holds_up_the_goal(make_project):
    project = make_project(100)
    label_from_reference(project, NAMES[:100])
    assert account_of(project).is_complete
    label(project, NAMES[0], "zeppelin", kind=EntryKind.YES)
    counted = account_of(project)
    [line] = counted.in_state(KeywordState.NEEDS_EXAMPLES)
    assert (line.keyword, line.recall) == ("zeppelin", None)
    assert counted.total.f1 > counted.goal
    assert not counted.is_at_goal
    assert headline(counted).startswith("Every photo is labelled. Keywords that came late")


def test_an_empty_project_is_not_finished(project):
    counted = account_of(project)
    assert not (counted.is_complete or counted.is_at_goal or counted.has_figures)


def test_the_expected_keywords_are_near_the_true_ones_and_a_sample_is_near_the_whole(taught):
    whole = account_of(taught)
    sampled = account_of(taught, most_photos=100)
    assert (whole.is_sampled, sampled.is_sampled) == (False, True)
    assert sampled.answered == pytest.approx(whole.answered)
    assert sampled.total.expected_errors == pytest.approx(whole.total.expected_errors, rel=0.15)
    true_keywords = sum(len(set(REFERENCE[name]) & set(whole.keywords)) for name in NAMES)
    assert whole.total.right + whole.total.missing == pytest.approx(true_keywords, rel=0.15)


def test_a_large_collection_is_sampled_at_once_and_counted_in_the_background(taught, monkeypatch):
    monkeypatch.setattr(progress_jobs, "QUICK_PHOTOS", 50)
    workspace = Workspace(taught)
    snapshot = workspace.snapshot()
    progress_jobs.current_account(workspace, snapshot)
    workspace.jobs.newest(JobKind.ACCOUNT).wait()
    assert not progress_jobs.current_account(workspace, snapshot).is_sampled


def test_the_overview_waits_for_no_model_and_fills_in_from_a_sample_and_then_from_all_photos(taught, monkeypatch):
    monkeypatch.setattr(progress_jobs, "QUICK_PHOTOS", 50)
    is_free = threading.Event()
    monkeypatch.setattr(progress_jobs, "account", lambda *given: is_free.wait() and account(*given))
    workspace = Workspace(taught)
    snapshot = workspace.snapshot()
    first = progress_jobs.overview(workspace, snapshot, OWNER)
    assert (first.account.result, first.is_final) == (None, False)

    is_free.set()
    assert progress_jobs.latest_sample(workspace, snapshot, wait=None).result.is_sampled
    assert progress_jobs.overview(workspace, snapshot, OWNER, wait=None).step.result == next_step(snapshot, OWNER)
    workspace.jobs.newest(JobKind.ACCOUNT).wait()
    whole = progress_jobs.overview(workspace, snapshot, OWNER)
    assert (whole.account.result.is_sampled, whole.is_final) == (False, True)

    is_free.clear()
    label(taught, NAMES[-1], "sky")
    earlier = progress_jobs.overview(workspace, workspace.snapshot(), OWNER)
    assert (earlier.account.result.labelled, earlier.account.is_current) == (whole.account.result.labelled, False)
    is_free.set()
    progress_jobs.overview(workspace, workspace.snapshot(), OWNER, wait=None)
    workspace.jobs.stop(60)


def test_test_photos_that_disagree_with_the_model_overrule_it(demo):
    """The person gives each keyword to only some of its photos, so the model expects too few."""
    run_rounds(demo.project, 8, lambda offer, path: REFERENCE[path] if offer.photo % 3 == 0 else [])
    counted = account(demo.snapshot())
    assert counted.audit.missing.factor > 1.5
    assert "the figures follow those photos" in audit_line(counted)
    ledger = demo.project.history.ledger()
    unaudited = account(replace(demo.snapshot(), ledger=replace(ledger, reference={}, test_photos=set())))
    assert counted.total.missing > 1.1 * unaudited.total.missing


def test_the_corner_repeats_what_progress_leads_with(taught, demo):
    workspace = Workspace(taught)
    snapshot = workspace.snapshot()
    progress_jobs.latest_sample(workspace, snapshot, wait=None)
    step = next_step(snapshot, OWNER)
    shown = corner(workspace, snapshot, OWNER, is_opening=False)
    assert (shown.points, shown.line) == ([], headline(progress_jobs.current_account(workspace, snapshot), step))
    assert step.title in shown.ahead
    assert step.time_left in shown.ahead

    answer_round(demo, "owner")
    demo.project.settings.update(curves_model="detectors")
    curves = progress_jobs.latest_curves(demo, demo.snapshot(), wait=None).result
    shown = corner(demo, demo.snapshot(), OWNER, is_opening=False)
    assert shown.line == curves.sentence()
    assert shown.points[0].mean == curves.quality[0].repeats[0, 0]


def test_status_adds_the_account_when_asked(taught, cli):
    assert "quality" not in cli.json("status", taught.folder)
    quality = cli.json("status", taught.folder, "--quality")["quality"]
    total = account_of(taught).total
    assert quality["answered"] == pytest.approx(119 / 356)
    for name in ("precision", "recall", "expected_errors"):
        assert quality[name] == pytest.approx(getattr(total, name).item())
    assert "Expected errors" in cli("status", taught.folder, "--quality").stdout


def test_status_gives_no_figures_before_there_are_examples(project, cli):
    quality = cli.json("status", project.folder, "--quality")["quality"]
    assert (quality["answered"], quality["precision"], quality["at_goal"]) == (0, None, False)
