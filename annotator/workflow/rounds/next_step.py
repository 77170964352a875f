"""What "Continue" leads to: a round, a page of one keyword, or the export."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import assert_never

import numpy as np

from annotator.arrays import Indices, at_most, fixed_rng, steady_sample, without
from annotator.people import Person
from annotator.project.settings import Targets
from annotator.selection import next_step as choice
from annotator.selection.costs import Pace
from annotator.selection.next_step import FIRST_LABELS, MOST_UNCOVERED, Situation, WorkKind
from annotator.selection.time_left import seconds_to_remove
from annotator.wording import counted, duration
from annotator.workflow.learning.chances import in_blocks
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import QUICK_PHOTOS, Account, KeywordState, account
from annotator.workflow.rounds.last_steps import checks_lacking, keywords_to_check
from annotator.workflow.rounds.offering import RoundKind, free_rows, is_study
from annotator.workflow.rounds.own_pace import pace_of
from annotator.workflow.rounds.sweep import Page, PageKind

_SAMPLING_MARGIN = 0.01
"""This near the goal, a sample cannot tell on which side the collection is."""


class Destination(StrEnum):
    LABEL = "label"
    PAGE = "page"
    EXPORT = "export"


@dataclass(frozen=True)
class NextStep:
    destination: Destination
    title: str
    why: str
    round: RoundKind = RoundKind.TEACH
    """The best kind of round, also for somebody who would rather label than follow the step."""
    page: Page | None = None
    time_left: str = ""
    """A sentence about the time or the steps to the goal; empty where there is no telling."""
    can_continue: bool = True
    """A guest cannot export."""


def next_step(snapshot: Snapshot, person: Person) -> NextStep:
    """This person's next step. It takes a sample of a large collection, and is kept until an answer changes."""
    return snapshot.learners.kept((next_step, person), _inputs(snapshot), lambda: _next_step(snapshot, person))


def known_step(snapshot: Snapshot, person: Person) -> NextStep | None:
    """The next step if it has been worked out already, for a caller that must not wait."""
    step: NextStep | None = snapshot.learners.known((next_step, person), _inputs(snapshot))
    return step


def latest_step(snapshot: Snapshot, person: Person) -> NextStep | None:
    """The step that was last worked out, at the latest when the round began."""
    step: NextStep | None = snapshot.learners.latest((next_step, person))
    return step


def _inputs(snapshot: Snapshot) -> object:
    return snapshot.ledger.version, snapshot.settings


def _next_step(snapshot: Snapshot, person: Person) -> NextStep:
    free = free_rows(snapshot)
    if len(free) and (why := why_rounds_are_fixed(snapshot)):
        return _round(RoundKind.TEACH, why)
    standing = snapshot.cached(account, QUICK_PHOTOS)
    if standing.is_sampled and abs(standing.total.f1.item() - standing.goal) < _SAMPLING_MARGIN:
        standing = account(snapshot)
    is_close = standing.has_figures and standing.total.f1.item() >= standing.goal
    if is_close and (last_step := _before_the_goal(snapshot, standing, free)):
        return last_step
    if standing.is_at_goal:
        return _export(person, "You have reached your goal", _goal_in_words(standing))
    situation = _situation(snapshot, free)
    pace = pace_of(snapshot.ledger, person.name)
    if best := _best_work(snapshot, situation, pace):
        return replace(best, time_left=_time_left(standing, situation, pace))
    return _export(person, "All done", "Every photo is labelled or skipped.")


def why_rounds_are_fixed(snapshot: Snapshot) -> str:
    """Why the next step is a round of the project's strategy whatever the account says; empty if it is not."""
    settings = snapshot.settings
    ledger = snapshot.ledger
    if settings.teach:
        return f"You chose to teach “{settings.teach}”."
    if is_study(snapshot):
        return "The strategy picks every round here, so that it can be compared with random picks."
    if not ledger.counts or len(ledger.labels.keys() | ledger.partial.keys()) < FIRST_LABELS:
        return f"The model needs about {FIRST_LABELS} labels before it can tell where it is unsure."
    if settings.targets != Targets.ALL:
        return "The rounds aim at the targets that were chosen for this project."
    return ""


def _before_the_goal(snapshot: Snapshot, standing: Account, free: Indices) -> NextStep | None:
    """What must be done before figures that reach the goal can be believed."""
    keywords = keywords_to_check(snapshot, standing)
    checks = checks_lacking(snapshot, free)
    if keywords:
        line = keywords[0]
        why = f"Most photos were labelled before “{line.keyword}” existed."
        if line.state == KeywordState.NEEDS_EXAMPLES:
            why = f"People gave “{line.keyword}” to {counted(line.photos, 'photo')}, too few to check its guesses by."
        step = _page(Page(line.keyword, PageKind.EXAMPLES), why, RoundKind.TEACH)
    elif checks:
        step = _round(RoundKind.AUDIT, "Photos drawn at random will show whether the expected quality holds.")
    else:
        return None
    counts = {"keyword page": len(keywords), "check photo": checks}
    left = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return replace(step, time_left=f"Left before the export, if the quality holds: {left}.")


def _situation(snapshot: Snapshot, free: Indices) -> Situation:
    ledger = snapshot.ledger
    collection = snapshot.collection
    rows = without(collection.present, collection.rows([*ledger.skipped, *ledger.test_photos]))
    sample = steady_sample(QUICK_PHOTOS, rows)
    labelled = at_most(QUICK_PHOTOS, collection.rows(ledger.labels), fixed_rng())
    no_pairs = np.zeros((0, len(ledger.counts)), np.float32)
    return Situation(
        chances=np.vstack([block.values for block in in_blocks(snapshot, sample)] or [no_pairs]),
        is_offerable=np.isin(sample, free),
        labelled=len(ledger.labels),
        uncovered=choice.uncovered_share(collection.features, free, labelled),
        scale=len(rows) / max(len(sample), 1),
    )


def _best_work(snapshot: Snapshot, situation: Situation, pace: Pace) -> NextStep | None:
    size = snapshot.settings.round_size
    step = choice.next_step(situation, size, pace)
    if step is None:
        return None
    match step.kind:
        case WorkKind.TEACH if situation.uncovered > MOST_UNCOVERED:
            return _round(RoundKind.TEACH, "Part of the collection is unlike any photo that has a label.")
        case WorkKind.TEACH:
            return _round(RoundKind.TEACH, "A round of varied photos is expected to help most for your time.")
        case WorkKind.DOUBTS:
            return _round(RoundKind.DOUBTS, "The photos with the most doubtful keywords are the quickest gain.")
        case WorkKind.PAGE:
            assert step.keyword is not None
            keyword = sorted(snapshot.ledger.counts)[step.keyword]
            instead = choice.next_step(situation, size, replace(pace, pages=math.inf))
            kind = RoundKind.DOUBTS if instead and instead.kind == WorkKind.DOUBTS else RoundKind.TEACH
            why = f"The model is unsure of “{keyword}”, and a page of it mends the most mistakes for your time."
            page = _page(Page(keyword, PageKind.DOUBTS), why, kind)
            group = snapshot.ledger.groups.of(keyword)
            return replace(page, title=f"Sort a grid of photos by {group.name}") if group else page
        case unknown:
            assert_never(unknown)


def _time_left(standing: Account, situation: Situation, pace: Pace) -> str:
    total = standing.total
    errors = total.expected_errors.item()
    allowed = 2 * total.right.item() * (1 - standing.goal) / standing.goal  # F1 = 2 right / (2 right + errors)
    if not standing.has_figures or errors <= allowed:
        return ""
    seconds = seconds_to_remove(1 - allowed / errors, situation, pace)
    if math.isinf(seconds):
        return ""
    return f"Your goal of {standing.goal:.0%} is roughly {duration(_roughly(seconds))} away at your pace."


def _roughly(seconds: float) -> float:
    """In whole minutes, and at least two; past a quarter of an hour, in fives."""
    unit = 300 if seconds > 900 else 60
    return max(120, unit * round(seconds / unit))


def _goal_in_words(standing: Account) -> str:
    if standing.is_complete:
        return "People have answered every keyword for every photo."
    words = f"The expected quality of all keywords together meets your goal of {standing.goal:.0%}."
    if rare := standing.in_state(KeywordState.NEEDS_EXAMPLES):
        words += f" There are too few examples to be sure of {counted(len(rare), 'rare keyword')}."
    return words


def _round(kind: RoundKind, why: str) -> NextStep:
    titles = {
        RoundKind.TEACH: "Label a round of photos",
        RoundKind.DOUBTS: "Label the photos most in doubt",
        RoundKind.AUDIT: "Label some check photos",
    }
    return NextStep(Destination.LABEL, titles[kind], why, kind)


def _page(page: Page, why: str, instead: RoundKind) -> NextStep:
    return NextStep(Destination.PAGE, f"Tick the photos that show “{page.keyword}”", why, instead, page)


def _export(person: Person, title: str, why: str) -> NextStep:
    onward = "The Export page writes the keywords out." if person.is_owner else "Tell the project's owner. Thank you."
    return NextStep(Destination.EXPORT, title, f"{why} {onward}", RoundKind.DOUBTS, can_continue=person.is_owner)
