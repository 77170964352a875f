"""Continue, for a script: the photos that the Label page or a page of tiles would show, and their answers."""

import os
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from annotator.errors import AnnotatorError
from annotator.keywords import distinct
from annotator.people import Person
from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.project.offers import Offer
from annotator.project.screen import Screen
from annotator.workflow.learning.learned import suggesting
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.suggestions import scored
from annotator.workflow.live.scheduling import begin_step, plan_next_round
from annotator.workflow.rounds import saving, sweep
from annotator.workflow.rounds.cards import cards
from annotator.workflow.rounds.next_step import Destination, NextStep, next_step
from annotator.workflow.rounds.offering import is_for_second_reader, open_to
from annotator.workflow.vocabulary.classes import require_one_each
from annotator.workflow.vocabulary.naming import Names
from annotator.workflow.vocabulary.upkeep import add_names
from annotator.workflow.workspace import Workspace

Given = Mapping[Any, str | Iterable[str] | None]
"""By a photo's path, its keywords."""


@dataclass(frozen=True)
class Step:
    """Some photos, and the keywords to answer for each."""

    kind: Literal["label", "page"]
    photos: list[str]
    """Paths from the folder."""
    keywords: list[str]
    """For labels all there are. A page asks about one, or about the members of a group."""
    ticked: dict[str, set[str]]
    """What the app would show ticked, for each photo."""
    why: str
    _ids: dict[str, int] = field(repr=False)
    _guessed: dict[str, list[str]] = field(repr=False)
    _version: int = field(repr=False)
    """Of the ledger. It says which ids the names above stand for."""
    _project: str = field(repr=False)


def upcoming(workspace: Workspace, person: Person) -> Step | None:
    """The rest of the round, or else the next step. It stays the same until something is answered."""
    snapshot = workspace.snapshot()
    if not len(snapshot.collection.present):
        raise AnnotatorError(f"No photo of {workspace.project.folder} is indexed. Call index() first.")
    if not _waiting(workspace, snapshot, person):
        snapshot, planned = begin_step(workspace, person)
        if planned.keyword:
            return _page(snapshot, planned, planned.keyword)
        plan_next_round(workspace, person, stops=[Destination.EXPORT])
        snapshot = workspace.snapshot()
    planned = next_step(snapshot, person)
    offers = _waiting(workspace, snapshot, person)
    return _labels(snapshot, planned, offers, person) if offers and planned.destination != Destination.EXPORT else None


def answer(project: Project, person: Person, step: Step, answers: Given) -> None:
    """Store the answers as the app would, but with no seconds: a script says nothing of a person's pace."""
    if not isinstance(step, Step) or step._project != project.settings.read().identity:
        raise AnnotatorError("That is no step of this project. Pass what its next_step() has returned.")
    if not isinstance(answers, Mapping) or not answers:
        raise AnnotatorError("Give a dict with the keywords of at least one of the step's photos, by its path.")
    with project.database.transaction():
        given = _checked(project.history.ledger(), step, answers)
        if step.kind == "page":
            _store_page(project, person, step, given)
        else:
            _store_labels(project, person, step, given)


def _waiting(workspace: Workspace, snapshot: Snapshot, person: Person) -> list[Offer]:
    return [offer for offer in open_to(snapshot, person.name) if workspace.project.catalogue.path(offer.photo)]


def _labels(snapshot: Snapshot, planned: NextStep, offers: list[Offer], person: Person) -> Step:
    scores = scored(suggesting(snapshot), snapshot.collection, [offer.photo for offer in offers])
    shown = {card.path: card for card in cards(snapshot, scores, offers, person.name)}
    return Step(
        kind="label",
        photos=list(shown),
        keywords=list(snapshot.keywords),
        ticked={path: set(card.preticked) & snapshot.column.keys() for path, card in shown.items()},
        why=planned.why,
        _ids={path: card.photo for path, card in shown.items()},
        _guessed={path: card.guessed for path, card in shown.items()},
        _version=snapshot.ledger.version,
        _project=snapshot.settings.identity,
    )


def _page(snapshot: Snapshot, planned: NextStep, keyword: str) -> Step:
    rows = snapshot.collection.rows(planned.photos)
    grid = sweep.grid_of(snapshot, keyword, rows)
    paths = [snapshot.collection.paths[row] for row in rows]
    return Step(
        kind="page",
        photos=paths,
        keywords=grid.question.keywords,
        ticked={path: {tick} if tick else set() for path, tick in zip(paths, grid.answers, strict=True)},
        why=planned.why,
        _ids=dict(zip(paths, grid.photos, strict=True)),
        _guessed={},
        _version=grid.version,
        _project=snapshot.settings.identity,
    )


def _checked(ledger: Ledger, step: Step, answers: Given) -> dict[str, list[str] | None]:
    """The answers by today's names or, for a page, by the step's."""
    screen = Screen(ledger, step._version, Names(ledger).resolve)
    answered = set(ledger.entries.after(step._version).numbers("photo").tolist())
    given: dict[str, list[str] | None] = {}
    for photo, keywords in answers.items():
        path = str(photo).replace(os.sep, "/")
        if path not in step._ids:
            raise AnnotatorError(f"This step does not ask about {path!r}. Answer only for those in step.photos.")
        if step._ids[path] in answered:
            raise AnnotatorError(f"{path} has been answered since this step was made. Call next_step() again.")
        if keywords is None:
            given[path] = None
            continue
        typed = list(keywords) if isinstance(keywords, Iterable) and not isinstance(keywords, str) else [keywords]
        if not all(isinstance(name, str) for name in typed):
            raise AnnotatorError(f"The answer for {path} is {keywords!r}. Give the names of its keywords, or set().")
        require_one_each(ledger.groups, screen.today(typed))
        unasked = ledger.keywords_of(step._ids[path]) - screen.today(step.keywords)  # its place stays
        given[path] = _as_asked(screen, step, typed) if step.kind == "page" else sorted(screen.today(typed) | unasked)
    return given


def _as_asked(screen: Screen, step: Step, typed: Iterable[str]) -> list[str]:
    """The names, with the step's own in place of any other that means the same."""
    by_meaning = {screen.today([name]): name for name in step.keywords}
    return list(distinct(by_meaning.get(screen.today([name]), name) for name in distinct(typed)))


def _store_page(project: Project, person: Person, step: Step, given: dict[str, list[str] | None]) -> None:
    asked = step.keywords
    answers: list[tuple[int, str | None]] = []
    for path, keywords in given.items():
        if keywords is None:
            raise AnnotatorError(f"A page has no skip. Leave {path} out, or answer set() if it has none of these.")
        if len(keywords) > 1 or not set(keywords) <= set(asked):
            raise AnnotatorError(
                f"This page asks only about {', '.join(asked)}, but {path} is given {', '.join(keywords)}. "
                "Answer with those of its keywords that are in step.keywords."
            )
        answers.append((step._ids[path], keywords[0] if keywords else None))
    sweep.store(project, person, sweep.ConfirmedGrid(uuid.uuid4().hex, asked, answers, step._version))


def _store_labels(project: Project, person: Person, step: Step, given: dict[str, list[str] | None]) -> None:
    before = project.history.ledger()
    screen = Screen(before, step._version)
    places = before.vocabulary.names(project.settings.read().places)
    if before.counts.keys() - screen.denied(step.keywords) - places:  # a label would be a no for those
        raise AnnotatorError("There are keywords that this step did not ask about. Call next_step() again.")
    # New keywords come first, so that every one of these labels answers for them.
    named = distinct(keyword for keywords in given.values() for keyword in keywords or ())
    add_names(project, person.name, [keyword for keyword in named if keyword not in before.counts])
    ledger = project.history.ledger()
    offers = project.offers.all().latest
    for path, keywords in given.items():
        photo = step._ids[path]
        is_blind = photo in offers and is_for_second_reader(ledger, offers[photo])
        label = saving.Answer(
            id=uuid.uuid4().hex,
            kind=saving.AnswerKind.SKIP if keywords is None else saving.AnswerKind.COMPLETE,
            photo=photo,
            keywords=keywords or [],
            guessed=sorted(screen.today(step._guessed[path])),
            preticked=sorted(screen.today(step.ticked[path])),
            base=0 if is_blind else ledger.version,
        )
        saving.store(project, person, label)
