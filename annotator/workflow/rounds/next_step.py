"""What "Continue" leads to: the planner's next piece of work for a person, in words."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import assert_never

import numpy as np

from annotator.arrays import among, indices, without
from annotator.people import Person
from annotator.project import Project
from annotator.project.settings import Targets
from annotator.wording import counted, duration, percentage
from annotator.workflow.learning.checks import to_store
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.guessing import guesses
from annotator.workflow.learning.learned import refitted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers
from annotator.workflow.progress.account import account
from annotator.workflow.progress.report import checked_line, new_photos_line, outdated_checks_line, range_in_words
from annotator.workflow.rounds.offering import free_rows, is_study
from annotator.workflow.rounds.own_pace import pace_of
from annotator.workflow.rounds.planner import FIRST_LABELS, Plan, Situation, Task, plan, seconds_left

_A_ROUND = "Label a round of photos"
_CHECKING = "Photos drawn at random show how good the guesses really are."


class Destination(StrEnum):
    LABEL = "label"
    PAGE = "page"
    EXPORT = "export"


@dataclass(frozen=True)
class NextStep:
    destination: Destination
    title: str
    why: str
    task: Task = Task.TEACH
    photos: list[int] = field(default_factory=list)
    """Empty where they are still to be picked or drawn."""
    after: int = 0
    """The id after which a round's photos are to be picked, since those up to it are finished."""
    keyword: str | None = None
    """That of a page."""
    time_left: str = ""
    """A sentence about the time or the checks that are left; empty where there is no telling."""
    can_continue: bool = True
    """A guest cannot export."""


def _situation(snapshot: Snapshot, person: Person) -> Situation:
    """Of the photos that are being worked on: all, or those that came after the collection was finished."""
    part = account(snapshot).parts[-1]
    drawn = [batch for batch in part.batches if batch.stored.photos]
    askable = without(part.survey.open_photos, snapshot.collection.rows(snapshot.ledger.skipped))
    return Situation(
        survey=part.survey,
        guesses=guesses(snapshot),
        quality=part.quality,
        goal=snapshot.settings.goal,
        latest_draw=drawn[-1].checked.draw if drawn else None,
        unchecked=drawn[-1].waiting if drawn else indices(),
        askable=askable,
        offerable=among(free_rows(snapshot), part.survey.photos),
        round_size=snapshot.settings.round_size,
        pace=pace_of(snapshot.ledger, person.name),
    )


situation = Derived(_situation)


def _next_step(snapshot: Snapshot, person: Person, by_pages: bool = True) -> NextStep:
    why = why_rounds_are_fixed(snapshot)
    checks_come_first = snapshot.draws and not snapshot.settings.teach and len(situation(snapshot, person).unchecked)
    if why and not checks_come_first and len(free_rows(snapshot)):
        return NextStep(Destination.LABEL, _A_ROUND, why)
    now = situation(snapshot, person)
    planned = plan(now, by_pages)
    if planned.task == Task.DONE and (exact := refitted(snapshot)).refits != snapshot.refits:  # as it is exported
        return _next_step(exact, person, by_pages)
    step = _in_words(snapshot, person, now, planned)
    why = f"{new_photos_line(account(snapshot))} {step.why}".strip()
    keyword = None if planned.keyword is None else snapshot.keywords[planned.keyword]
    photos = snapshot.collection.photos(planned.photos)
    after = 0 if step.destination == Destination.EXPORT else account(snapshot).parts[-1].after
    return replace(step, why=why, task=planned.task, photos=photos, after=after, keyword=keyword)


next_step = Derived(_next_step)
"""A person's next step. With a last argument of False, the best one for somebody who would rather label."""


def why_rounds_are_fixed(snapshot: Snapshot) -> str:
    """Why the next step is a round of the project's strategy whatever the account says; empty if it is not."""
    settings = snapshot.settings
    if settings.teach:
        return f"You chose to teach “{settings.teach}”."
    if is_study(snapshot):
        return "The strategy picks every round here, so that it can be compared with random picks."
    if not snapshot.keywords or len(answers(snapshot).photos) < FIRST_LABELS:
        return f"The model needs about {FIRST_LABELS} labels before it can tell where it is unsure."
    if snapshot.collection.is_growing:
        return "Photos are still being read, and checks must be drawn among all of them."
    if settings.targets != Targets.ALL:
        return "The rounds aim at the targets that were chosen for this project."
    return ""


def store_draw(project: Project, snapshot: Snapshot, person: Person) -> None:
    """Draw checks, unless some are waiting. With nothing open, note that instead, so that new photos can be told."""
    now = situation(snapshot, person)
    part = account(snapshot).parts[-1]
    has_open_photos = len(now.survey.open_photos) > 0
    if len(now.unchecked) or not len(now.survey.photos) or (part.batches and not has_open_photos):
        return
    draw = now.draw(np.random.default_rng([snapshot.settings.seed, len(snapshot.draws)])) if has_open_photos else None
    with project.database.transaction():
        if len(project.draws.all()) == len(snapshot.draws):  # or else another tab has drawn
            project.draws.add(to_store(snapshot, part.after, draw))


def _in_words(snapshot: Snapshot, person: Person, now: Situation, planned: Plan) -> NextStep:
    def mending(destination: Destination, title: str, why: str) -> NextStep:
        return NextStep(destination, title, why, time_left=_time_left(now))

    def checking(destination: Destination, title: str, left: int, drawn: int) -> NextStep:
        why = f"{_CHECKING} {_so_far(now)}".strip()
        return NextStep(destination, title, why, time_left=_count_down(left, drawn, len(now.askable)))

    keyword = snapshot.keywords[planned.keyword] if planned.keyword is not None else ""
    group = snapshot.ledger.groups.of(keyword)
    match planned.task:
        case Task.COVER:
            return mending(Destination.LABEL, _A_ROUND, "Part of the collection is unlike any photo that has a label.")
        case Task.TEACH:
            return mending(Destination.LABEL, _A_ROUND, "A round of varied photos should help most for your time.")
        case Task.DOUBTS:
            why = "The photos with the most doubtful guesses are the quickest gain."
            return mending(Destination.LABEL, "Label the photos most in doubt", why)
        case Task.PAGE:
            title = f"Sort a grid of photos by {group.name}" if group else f"Tick the photos that show “{keyword}”"
            why = f"The model is unsure of “{keyword}”, and a page of it mends the most mistakes for your time."
            return mending(Destination.PAGE, title, why)
        case Task.DRAW:
            destination = Destination.PAGE if now.checks_by_tiles else Destination.LABEL
            return checking(destination, "Check some random photos", now.check_count, now.check_count)
        case Task.CHECK_LABELS | Task.CHECK_PAGE:
            destination = Destination.PAGE if planned.task == Task.CHECK_PAGE else Destination.LABEL
            drawn = now.latest_draw.photos if now.latest_draw else now.unchecked
            return checking(destination, "Check some random photos", len(now.unchecked), len(drawn))
        case Task.DONE:
            why = f"{checked_line(account(snapshot))} {outdated_checks_line(account(snapshot))}".strip()
            return _export(person, "You have reached your goal", why)
        case Task.STUCK:
            why = f"Every photo is answered or skipped, but the goal is not shown. {checked_line(account(snapshot))}"
            return _export(person, "Nothing is left to ask", why)
        case unknown:
            assert_never(unknown)


def _count_down(checks_left: int, drawn: int, photos_left: int) -> str:
    """Where most of the open photos were drawn, the end of the work is nearer than another batch."""
    if photos_left - checks_left >= drawn:
        return f"{counted(checks_left, 'check')} to go in this batch."
    if photos_left <= 1:
        return "1 photo is left."
    return f"{photos_left:,} photos are left: confirming them all is quickest."


def _so_far(now: Situation) -> str:
    low, high = now.quality.low, now.quality.high
    if low is None or high is None:
        return "It can take several batches."
    return f"So far they show {range_in_words(low[-1], high[-1])}, and the lower end must reach {percentage(now.goal)}."


def _time_left(now: Situation) -> str:
    seconds = seconds_left(now)
    if math.isinf(seconds):
        return ""
    unit = 300 if seconds > 1800 else 10
    roughly = duration(unit * max(1, round(seconds / unit)))
    return f"Your goal of {percentage(now.goal)} is roughly {roughly} away at your pace, plus random checks."


def _export(person: Person, title: str, why: str) -> NextStep:
    onward = "The Export page writes the results out." if person.is_owner else "Tell the project's owner. Thank you."
    return NextStep(Destination.EXPORT, title, f"{why} {onward}", can_continue=person.is_owner)
