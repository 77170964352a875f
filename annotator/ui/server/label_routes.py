"""One exchange with the Label page: its answers come up; acknowledgements and its next photos go down."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from annotator.errors import AnnotatorError
from annotator.project.database import ProjectError
from annotator.project.ledger import Ledger
from annotator.project.offers import Offer
from annotator.ui import state
from annotator.ui.words import REASONS, indexing_line
from annotator.workflow.labelling.leases import Answer, Desk
from annotator.workflow.labelling.rounds import unanswered
from annotator.workflow.labelling.sweep import late_keyword
from annotator.workflow.learning.learner import Learner
from annotator.workflow.learning.predictions import guesses_are_trusted, suggestions
from annotator.workflow.people import Person
from annotator.workflow.progress.curves import table
from annotator.workflow.workspace import Workspace

_TRAIL = 30


@dataclass(frozen=True)
class Sync:
    project: str
    tab: str
    answers: list[Answer] = field(default_factory=list)
    holding: list[int] = field(default_factory=list)
    first: bool = False
    away: bool = False
    """The person has left, or is idle: their photos go back to the pool."""
    keywords_version: str = ""


@dataclass(frozen=True)
class Ticks:
    photo: int
    ticked: list[str]


def suggest(asked: Ticks, person: Person) -> list[dict[str, Any]]:
    """More than a list's worth, since the ticked ones keep their places."""
    workspace = state.workspace()
    ranked = suggestions(workspace.learner(), workspace.project.history.ledger(), [asked.photo], asked.ticked)
    return [item._asdict() for row in ranked for item in row]


def sync(asked: Sync, person: Person) -> dict[str, Any]:
    desk, who = state.desk(), person.name
    workspace, project = desk.workspace, desk.workspace.project
    if asked.project != project.settings.read().identity:
        return {"stale": True}
    refused = {}
    for answer in asked.answers:
        try:
            desk.store(answer, who)
        except ProjectError:
            raise  # the answer stays in the browser's outbox
        except AnnotatorError as error:
            refused[answer.id] = str(error)
    if asked.away:
        desk.release(asked.tab)
        return {"refused": refused}
    queue, ledger = desk.queue(asked.tab, who, asked.holding), project.history.ledger()
    learner = workspace.learner()
    if not asked.holding and learner.is_slow_to_start(ledger):
        learner = workspace.learner("clmfl")  # needs no fit, so the first photo waits for none; the next exchange does
    reply = {
        "refused": refused,
        "queue": _cards(workspace, learner, ledger, queue),
        "labelled": len(ledger.labels),
        "indexing": indexing_line(workspace.indexing),
        "waiting": None if queue else _why_no_photo(desk, ledger),
        "has_keywords_to_import": workspace.has_keywords_to_import and person.is_owner,
        "late_keyword": late_keyword(ledger, who),
        "curves": _small_curves(workspace),
    }
    if asked.first:
        reply["trail"] = _trail(desk, learner, ledger, who)
    meanings = ledger.vocabulary.listed()
    if (version := str(hash((frozenset(ledger.counts), frozenset(meanings.items()))))) != asked.keywords_version:
        scored = frozenset().union(*(entry.keywords for entry in ledger.reference.values()))
        keywords = [{"name": name, "meaning": meanings.get(name, "")} for name in ledger.counts]
        reply["keywords"] = {"version": version, "all": keywords, "scored": sorted(scored) or None}
    return reply


def _cards(workspace: Workspace, learner: Learner, ledger: Ledger, offers: list[Offer]) -> list[dict[str, Any]]:
    ranked = suggestions(learner, ledger, [offer.photo for offer in offers])
    trusted, planned = learner is workspace.learner() and guesses_are_trusted(ledger), workspace.project.offers.all()
    cards = []
    for offer, suggested in zip(offers, ranked, strict=True):
        in_round = [
            other.photo
            for other in planned
            if other.round == offer.round and (other.readers or other.photo in ledger.labels)
        ]
        guessed = [item.keyword for item in suggested if item.confident]
        cards.append(
            {
                "photo": offer.photo,
                "path": workspace.project.catalogue.path(offer.photo) or "",
                "round": offer.round,
                "place": in_round.index(offer.photo) + 1 if offer.photo in in_round else len(in_round),
                "size": len(in_round),
                "why": REASONS["second" if offer.photo in ledger.labels else offer.reason],
                "resembles": offer.resembles,
                "suggestions": [item._asdict() for item in suggested],
                "guessed": guessed,
                "preticked": sorted({*(guessed if trusted else ()), *ledger.keywords_of(offer.photo)})
                if offer.reason != "check" and offer.photo not in ledger.labels
                else [],
            }
        )
    return cards


def _trail(desk: Desk, learner: Learner, ledger: Ledger, who: str) -> list[dict[str, Any]]:
    """The person's latest labels, oldest first, so that going back and undoing also work after a reload."""
    own = (
        entry
        for entry in reversed(ledger.entries)
        if entry.who == who and entry.round and entry.source == "human" and entry.photo in desk.workspace.collection.row
    )
    firsts = (entry for entry in own if entry.photo in ledger.labels and ledger.answers[entry.photo] == (entry,))
    pairs = [(entry, offer) for entry in islice(firsts, _TRAIL) if (offer := desk.offer_of(entry.photo))][::-1]
    cards = _cards(desk.workspace, learner, ledger, [offer for _, offer in pairs])
    return [
        card
        | {
            "preticked": [],
            "guessed": [],
            "answer": {"id": entry.action, "kind": "complete", "keywords": sorted(ledger.labels[entry.photo])},
        }
        for card, (entry, _) in zip(cards, pairs, strict=True)
    ]


def _why_no_photo(desk: Desk, ledger: Ledger) -> dict[str, str]:
    indexing, planning = desk.workspace.indexing, desk.planning
    if error := (indexing and indexing.error) or (planning and planning.error):
        return {"title": "No photo can be offered", "text": f"{error} The Project page can try again."}
    if indexing and indexing.running:
        return {"title": "Looking at your photos", "text": "Labelling starts as soon as the first few are indexed."}
    if planning and (planning.running or planning.result):
        return {"title": "Choosing the next round", "text": ""}
    if unanswered(desk.workspace.project.offers.all(), ledger):
        return {
            "title": "Nothing left for you",
            "text": "The last photos are open in another tab, or with somebody else.",
        }
    return {
        "title": "All done",
        "text": "Every photo is labelled or skipped. Download the keywords on the Project page.",
    }


def _small_curves(workspace: Workspace) -> dict[str, Any]:
    curves, _ = workspace.curves()
    if not curves:
        return {"points": [], "verdict": "early"}
    return {"points": table(curves.comparison or curves.quality), "verdict": curves.verdict.kind}
