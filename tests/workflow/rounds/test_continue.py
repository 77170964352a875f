from dataclasses import replace

import pytest

from annotator.project.ledger import Entry
from annotator.workflow.jobs import JobKind
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.live.scheduling import make_way, plan_round
from annotator.workflow.progress.account import account
from annotator.workflow.rounds import sweep
from annotator.workflow.rounds.next_step import next_step, situation
from annotator.workflow.rounds.offering import change_settings, choose_round
from annotator.workflow.rounds.own_pace import pace_of
from annotator.workflow.rounds.planner import Task, seconds_left
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.continuing import answer_page, steps
from tests.support.helpers import OWNER, REFERENCE, guest, ids, label
from tests.support.rounds import full_queue


def test_continue_alone_leads_from_a_fresh_folder_to_a_collection_near_its_goal(make_project):
    project = make_project(356)
    project.settings.update(goal=0.9)
    workspace = Workspace(project)
    taken = list(steps(workspace))
    assert [step.destination for step in taken[:2]] == ["label", "label"]
    assert {step.destination for step in taken} == {"label", "page", "export"}
    assert account(workspace.snapshot()).is_at_goal
    ledger = project.history.ledger()
    assert len(ledger.labels) < 356
    assert account(workspace.snapshot()).quality.checks > 0
    assert all("reached" not in step.title for step in taken[:-1])
    for_guest = next_step(workspace.snapshot(), guest("a guest"))
    assert ("owner" in for_guest.why, for_guest.can_continue) == (True, False)


def test_a_study_has_rounds_of_its_strategy_alone(taught):
    taught.settings.update(goal=0.5, is_study=True)
    step = next_step(Workspace(taught).snapshot(), OWNER)
    assert (step.destination, step.task) == ("label", Task.TEACH)


def test_the_label_page_stops_at_a_page_unless_the_person_would_rather_label(taught):
    workspace = Workspace(taught)
    next(step for step in steps(workspace) if step.destination == "page")
    offers = taught.offers.all()

    def reply(*stops):
        sync = Sync(taught.settings.read().identity, "tab", stops=list(stops))
        exchange(workspace, sync, OWNER)
        workspace.jobs.newest(JobKind.PLANNING).wait()
        return exchange(workspace, sync, OWNER)

    waiting = reply("page", "export").waiting
    assert (waiting.code, waiting.onward, taught.offers.all()) == ("stop", "page", offers)
    assert reply().queue


def test_the_pace_comes_from_a_persons_own_seconds_and_sets_the_time_to_the_goal(taught):
    workspace = Workspace(taught)
    for name in NAMES[1:18:3]:
        keywords = frozenset(REFERENCE[name])
        label(taught, name, *keywords, preticked=keywords, seconds=12.0)
    for _ in range(2):
        answer_page(taught, sweep.next_grid(workspace.snapshot(), "sky"), seconds=81)
    pace = pace_of(taught.history.ledger(), "owner")
    assert (pace.labels, pace.pages) == pytest.approx((4, 3))
    next(step for step in steps(workspace) if not step.task.is_checking)
    slow, usual = (next_step(workspace.snapshot(), person).time_left for person in (OWNER, guest("a guest")))
    assert seconds_in(slow) > 2 * seconds_in(usual)


def seconds_in(sentence):
    number, unit = sentence.split()[6:8]
    return float(number) * {"s": 1, "min": 60, "h": 3600}[unit]


def test_the_time_to_the_goal_runs_down_to_nothing_as_the_goal_comes_near(taught):
    now = situation(Workspace(taught).snapshot(), OWNER)
    far, near, reached = (seconds_left(replace(now, goal=goal)) for goal in (0.95, 0.8, 0.1))
    assert far > near > 10 > reached


def test_continue_opens_the_step_that_was_named_and_not_what_is_left_of_a_round(taught):
    workspace = Workspace(taught)
    plan_round(workspace)
    taught.settings.update(goal=0.3)
    assert next_step(workspace.snapshot(), OWNER).title == "Check some random photos"
    assert make_way(workspace, OWNER) == "label"
    queue = full_queue(workspace, "tab")
    assert queue
    assert set(queue) <= set(taught.draws.all()[0].photos)


def test_rounds_say_why_and_have_few_check_photos(taught):
    workspace = Workspace(taught)
    assert sorted(offer.reason for offer in choose_round(workspace.snapshot())) == ["check"] + ["diverse"] * 19
    change_settings(taught, teach="bird")
    plan_round(workspace)
    assert "“bird”" in exchange(workspace, Sync(taught.settings.read().identity, "tab"), OWNER).queue[0].why


def test_a_late_keywords_true_photos_come_first_among_those_labelled_before_it(make_project):
    project = make_project(356)
    windmills = [name for name in NAMES if "windmill" in REFERENCE[name]]
    with project.history.change("import", "owner") as change:
        photos = ids(project)
        change.add(Entry(photos[name], keywords=frozenset(REFERENCE[name]) - {"windmill"}) for name in NAMES)
    label(project, windmills[0], "windmill", kind="yes")
    snapshot = Workspace(project).snapshot()
    hidden = {photos[name] for name in windmills[1:]}
    earlier = sweep.next_grid(snapshot, "windmill")
    assert len(hidden & set(earlier.photos[: len(hidden)])) >= 0.8 * len(hidden)
