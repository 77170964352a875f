"""A sweep: one question, about a keyword or a one-of group, for a grid of photos at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from annotator.arrays import Floats, Indices, among, steady_sample, without
from annotator.errors import AnnotatorError
from annotator.models.probabilities import block_size, in_blocks
from annotator.people import Person
from annotator.project import Project
from annotator.project.groups import Group
from annotator.project.kinds import ActionKind, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.screen import Screen
from annotator.request_fields import ClientId, PhotoId, Seconds, Version
from annotator.wording import counted
from annotator.workflow.gallery.editing import require_photos
from annotator.workflow.gallery.filters import in_folder
from annotator.workflow.gallery.outcome import NOTHING_LEFT, EditOutcome, outcome_of
from annotator.workflow.learning.checks import photos_between
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers
from annotator.workflow.vocabulary.classes import is_one_group, noun_of
from annotator.workflow.vocabulary.naming import Names

_SHORTLIST = 400
GRID = 24
TICKED_ABOVE = 0.5


@dataclass(frozen=True)
class Question:
    """Which of these keywords a photo shows. An answer is one of them, or None."""

    keywords: list[str]
    group: str | None = None
    """The one-of group whose members they are. Without one, there is one keyword."""


@dataclass(frozen=True)
class Grid:
    """One page of a sweep."""

    question: Question
    keyword: str | None
    """What the photos are shown as, but for a group's checks, which go by `answers`. None is "none of them"."""
    photos: list[int]
    answers: list[str | None]
    """What each photo is answered with, unless a person changes it."""
    chances: list[float]
    """Each photo's probability of what it is shown as."""
    left: int
    """How many photos have no answer to the question, these included."""
    found: int
    """How many photos people have given `keyword`."""
    test_photos: int
    """How many photos are left out, since they are kept for scoring."""
    version: int
    """Of the ledger."""
    left_by_class: list[int] = field(default_factory=list)
    """In a group's own sweep, how many of those `left` are taken for each member, and last for none of them."""
    folder: str = ""
    """The one that the sweep keeps to, if any."""


@dataclass(frozen=True)
class ConfirmedGrid:
    id: ClientId
    """Made by the browser, so that a resend is harmless."""
    keywords: list[str]
    """Those of the question on screen, which is all that None answers."""
    answers: list[tuple[PhotoId, str | None]]
    base: Version
    seconds: Seconds | None = None

    def __post_init__(self) -> None:
        if not self.keywords or not self.answers:
            raise ValueError("a sweep needs keywords and answers")
        if len(dict(self.answers)) < len(self.answers):
            raise ValueError("a photo may stand only once in answers")
        if not {answer for _, answer in self.answers} <= {*self.keywords, None}:
            raise ValueError("each answer must be one of keywords, or null")


def grid_of(snapshot: Snapshot, keyword: str, rows: Indices) -> Grid:
    """Exactly these photos, in this order. For a member of a group each is shown as its likeliest, to be moved."""
    keyword = _askable(snapshot, keyword)
    question = _question_about(snapshot.ledger, keyword)
    chances = _probabilities(snapshot, question.keywords, rows)
    grid = _grid(snapshot, question, keyword, rows, chances.max(axis=1), left=len(_open_rows(snapshot, question)))
    if question.group is None:
        return grid
    return replace(grid, answers=[question.keywords[member] for member in chances.argmax(axis=1)])


def next_grid(snapshot: Snapshot, name: str, of_none: bool = False, seen: int | None = None, folder: str = "") -> Grid:
    """A keyword's likeliest open photos, labelled or not. For a member, the grid of its class or of none of them."""
    today = Screen(snapshot.ledger, seen).today([name])
    if not today:
        raise AnnotatorError(f"The {noun_of(snapshot.ledger)} that was called {name!r} has been deleted.")
    keyword = _askable(snapshot, min(today))
    question = _question_about(snapshot.ledger, keyword)
    rows = _open_rows(snapshot, question)
    if folder:
        rows = among(rows, in_folder(snapshot.collection, folder))
    if question.group is None:
        candidates, chances = _candidates(snapshot, keyword, rows)
        grid = _grid(snapshot, question, keyword, candidates[:GRID], chances[:GRID], len(rows))
    else:
        grid = _class_grid(snapshot, question, None if of_none else keyword, rows)
    return replace(grid, folder=folder)


def store(project: Project, who: Person, confirmed: ConfirmedGrid) -> EditOutcome:
    """Put a confirmed grid on disk, as one action. One that was stored before changes nothing."""
    with project.database.transaction():
        if stored := project.history.find(confirmed.id):
            return EditOutcome(stored.summary)
        require_photos(project, "sweep.answers", [photo for photo, _ in confirmed.answers])
        ledger = project.history.ledger()
        screen = Screen(ledger, confirmed.base, partial(_known, ledger))
        asked = sorted(screen.today(confirmed.keywords))
        group = _group_of(ledger, asked) if len(asked) > 1 else None
        entries = _entries(ledger, screen, confirmed)
        if not entries:
            return EditOutcome(NOTHING_LEFT)
        with project.history.change(ActionKind.EDIT, who, uid=confirmed.id) as change:
            fitted = change.answer(entries, screen.base(confirmed.base))
            outcome = outcome_of(project, ledger, fitted)
            if group:
                outcome = replace(outcome, summary=f"Sorted {counted(len(confirmed.answers), 'photo')} by {group.name}")
            change.summarise(outcome.summary)
    return outcome


def _probabilities(snapshot: Snapshot, keywords: Sequence[str], rows: Indices) -> Floats:
    """(n_rows, n_keywords)"""
    columns = [snapshot.column[keyword] for keyword in keywords]
    blocks = [block.values[:, columns] for block in in_blocks(detectors(snapshot), rows, columns)]
    return np.vstack([np.zeros((0, len(keywords)), np.float32), *blocks])


def _candidates(snapshot: Snapshot, keyword: str, rows: Indices) -> tuple[Indices, Floats]:
    """The likeliest of the rows with their probabilities, best first."""
    candidates = detectors(snapshot).shortlist(rows, [[snapshot.column[keyword]]], _SHORTLIST)
    chances = _probabilities(snapshot, [keyword], candidates)[:, 0]
    order = np.argsort(-chances, kind="stable")
    return candidates[order], chances[order]


def _class_grid(snapshot: Snapshot, question: Question, asked: str | None, rows: Indices) -> Grid:
    """The rows that are taken for a class, the most doubtful first. If there are none, those of the next class.

    Of very many rows, a sample is looked at and counted, and beside it the likeliest of the class that was asked for.
    """
    classes = [*question.keywords, None]
    model = detectors(snapshot)
    left = len(rows)
    sample = steady_sample(block_size(model), rows)
    if len(sample) < left:
        likely = model.shortlist(rows, [[snapshot.column[asked]]], _SHORTLIST) if asked else sample
        rows = np.union1d(sample, likely)
    of_members = _probabilities(snapshot, question.keywords, rows)
    chances = np.column_stack([of_members, 1 - of_members.sum(axis=1)])
    guessed = chances.argmax(axis=1)
    counts = np.bincount(guessed, minlength=len(classes))
    in_turn = np.roll(np.arange(len(classes)), -classes.index(asked))
    shown = int(in_turn[np.argmax(counts[in_turn] > 0)])
    in_class = np.flatnonzero(guessed == shown)
    page = in_class[np.argsort(chances[in_class, shown], kind="stable")[:GRID]]
    grid = _grid(snapshot, question, classes[shown], rows[page], chances[page, shown], left)
    in_all = np.bincount(guessed[np.isin(rows, sample)], minlength=len(classes)) * left // max(len(sample), 1)
    fewest = int(len(rows) < left)  # a class that the sample lacks may still have photos
    return replace(grid, left_by_class=np.maximum(counts, in_all).clip(fewest).tolist())


def _grid(
    snapshot: Snapshot, question: Question, keyword: str | None, rows: Indices, chances: Floats, left: int
) -> Grid:
    ledger = snapshot.ledger
    return Grid(
        question=question,
        keyword=keyword,
        photos=snapshot.collection.photos(rows),
        answers=[keyword if question.group is not None or chance > TICKED_ABOVE else None for chance in chances],
        chances=chances.tolist(),
        left=left,
        found=ledger.counts[keyword] if keyword else 0,
        test_photos=len(ledger.test_photos),
        version=ledger.version,
    )


def _askable(snapshot: Snapshot, name: str) -> str:
    keyword = _known(snapshot.ledger, name)
    if keyword not in snapshot.column:
        raise AnnotatorError(f"{keyword!r} comes from GPS positions, so it has no sweep. Give it in the Gallery.")
    return keyword


def _known(ledger: Ledger, name: str) -> str:
    keyword = Names(ledger).resolve(name)
    if keyword not in ledger.counts:
        raise AnnotatorError(f"There is no {noun_of(ledger)} called {keyword!r}. Give it to one photo first.")
    return keyword


def _question_about(ledger: Ledger, keyword: str) -> Question:
    group = ledger.groups.of(keyword)
    return Question(list(group.members), group.name) if group else Question([keyword])


def _group_of(ledger: Ledger, members: list[str]) -> Group:
    group = ledger.groups.of(members[0])
    if group is None or not set(members) <= set(group.members):
        raise AnnotatorError(f"The one-of group of {members[0]!r} has changed or is gone. Reload the page.")
    return group


def _open_rows(snapshot: Snapshot, question: Question) -> Indices:
    """The photos that a grid may ask about."""
    given = answers(snapshot)
    columns = [snapshot.column[keyword] for keyword in question.keywords]
    rows = photos_between(snapshot)
    return without(rows, given.answering(columns))


def _entries(ledger: Ledger, screen: Screen, confirmed: ConfirmedGrid) -> list[Entry]:
    """An entry for each answer that still says something, with its share of the seconds.

    Where a group is all there is, that is a label.
    """
    denied = screen.denied(confirmed.keywords)
    is_label = is_one_group(ledger) and denied == ledger.counts.keys()
    seconds = confirmed.seconds and confirmed.seconds / len(confirmed.answers)
    entries = []
    for photo, answer in confirmed.answers:
        chosen = screen.today([answer] if answer else [])
        if is_label:
            entries.append(Entry(photo, EntryKind.COMPLETE, chosen))
        elif chosen:
            entries.append(Entry(photo, EntryKind.YES, chosen))
        elif denied:
            entries.append(Entry(photo, EntryKind.NO, denied))
    return [entry._replace(reason=Reason.SWEEP, seconds=seconds) for entry in entries]
