"""One exchange with the Label page: its answers come up; acknowledgements and its next photos go down."""

import math
from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import islice
from typing import Literal

from annotator.people import Person
from annotator.project.offers import Offer, unanswered
from annotator.project.screen import Screen
from annotator.request_fields import ClientId, PhotoIds, Version
from annotator.workflow.indexing.excluding import excluded_photos
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.suggestions import scored, suggester
from annotator.workflow.live import scheduling
from annotator.workflow.live.corner import Corner, corner
from annotator.workflow.live.downloads import FailedDownload, failed_download
from annotator.workflow.live.job_lines import JobLine, background_line, indexing_line
from annotator.workflow.rounds import cards, offering
from annotator.workflow.rounds.late_keywords import LateKeyword, late_keyword
from annotator.workflow.rounds.next_step import Destination, NextStep, next_step
from annotator.workflow.rounds.saving import Answer, clashes, store_all
from annotator.workflow.rounds.trail import Trail, trail
from annotator.workflow.vocabulary.browser_list import KeywordList, keywords_unless_known
from annotator.workflow.vocabulary.classes import noun_of
from annotator.workflow.workspace import Workspace

QUEUE_LENGTH = 6
_PLANNING_PATIENCE_SECONDS = 0.1
_PLANNING_SECONDS = 6
_QUICKEST_LABEL_SECONDS = 0.2


@dataclass(frozen=True)
class Sync:
    """What a tab of the Label page sends."""

    project: ClientId
    tab: ClientId
    answers: list[Answer] = field(default_factory=list)
    holding: PhotoIds = field(default_factory=list)
    """The photos in its queue, which it would like to keep."""
    trail: PhotoIds = field(default_factory=list)
    """The answered photos that it has cards for."""
    who: str | None = None
    """The person whose answers these are."""
    away: bool = False
    """The person has left, or is idle: their photos go back to the pool."""
    keywords_version: str = ""
    named_at: Version | None = None
    """The version of the ledger whose names its cards have."""
    stops: list[Destination] = field(default_factory=list)
    """If the next step leads to one of these, no round is begun."""


class WaitingCode(StrEnum):
    FAILED = "failed"
    INDEXING = "indexing"
    PLANNING = "planning"
    TAKEN = "taken"
    STOP = "stop"
    """The next step is no round, though there could be one."""
    DONE = "done"


@dataclass(frozen=True)
class Waiting:
    """Why there is no photo to label. The page decides on the code, and shows the words."""

    code: WaitingCode
    title: str
    text: str = ""
    onward: Destination | None = None
    """Where Continue leads."""


@dataclass(frozen=True)
class Restores:
    """How often the project file was restored since the app started, and what the last time cost."""

    count: int
    text: str


@dataclass(frozen=True)
class Stale:
    """The reply to a tab that belongs to another project or another person. Nothing was stored."""

    stale: Literal[True] = True


@dataclass(frozen=True)
class Receipt:
    """The reply to a tab that is away. Every answer is on disk, but for those refused."""

    refused: dict[str, str]
    """By id, with the reason."""
    clashes: list[str]
    """The paths of the photos whose answers wait in Review."""


@dataclass(frozen=True)
class Work(Receipt):
    """The reply to a tab that is labelling."""

    queue: list[cards.Card]
    is_learning: bool
    """Whether the model has yet to take in the latest answers, so that it is worth asking again soon."""
    waiting: Waiting | None
    labelled: int
    noun: str
    """What this project's keywords are called."""
    indexing: JobLine | None
    failed_download: FailedDownload | None
    """For the owner only."""
    has_keywords_to_import: bool
    has_proposals: bool
    late_keyword: LateKeyword | None
    corner: Corner
    history: Trail
    restores: Restores | None
    """For the owner only."""
    keywords: KeywordList | None
    """Only if the tab has another version."""
    named_at: int
    """The version of the ledger whose names this reply has."""
    renamed: list[tuple[str, list[str]]]
    """Each of the tab's names that has changed since, with what takes its place."""


def exchange(workspace: Workspace, sync: Sync, person: Person) -> Stale | Work | Receipt:
    project = workspace.project
    if sync.project != project.settings.read().identity or sync.who not in (None, person.name):
        return Stale()
    refused = store_all(project, workspace.snapshot, person, sync.answers)
    clashing = clashes(project, sync.answers)
    if sync.away:
        workspace.leases.release(sync.tab)
        return Receipt(refused, clashing)

    snapshot, queue = next_photos(workspace, sync.tab, person, sync.holding, sync.stops, _lead(sync.answers))
    scheduling.keep_up(workspace, snapshot)
    ledger = snapshot.ledger
    failure = failed_download(workspace) if person.is_owner else None
    learned, is_current = suggester(snapshot)

    def cards_of(offers: list[Offer]) -> list[cards.Card]:
        photos = [offer.photo for offer in offers]  # a tab asks for the same ones again while the model learns
        scores = snapshot.results.kept(scored, (learned, photos), partial(scored, learned, snapshot.collection, photos))
        return cards.cards(snapshot, scores, offers, person.name)

    return Work(
        refused=refused,
        clashes=clashing,
        queue=cards_of(queue),
        is_learning=not is_current,
        waiting=None if queue else _why_no_photo(workspace, snapshot, person, sync.stops),
        labelled=_count_labelled(workspace, snapshot),
        noun=noun_of(ledger),
        indexing=indexing_line(workspace) if failure else background_line(workspace),
        failed_download=failure,
        has_keywords_to_import=workspace.has_keywords_to_import and person.is_owner,
        has_proposals=person.is_owner and not workspace.is_demo and _is_gathering_keywords(snapshot),
        late_keyword=late_keyword(ledger, person.name),
        corner=corner(workspace, snapshot, person, is_opening=not sync.holding),
        history=trail(snapshot, cards_of, person.name, sync.trail),
        restores=Restores(project.restores, project.restored) if person.is_owner else None,
        keywords=keywords_unless_known(snapshot, sync.keywords_version),
        named_at=ledger.version,
        renamed=list(Screen(ledger, sync.named_at).renamed.items()),
    )


def _count_labelled(workspace: Workspace, snapshot: Snapshot) -> int:
    """How many photos have a label, without those that are left out, as in `status`."""
    left_out = snapshot.settings.left_out + snapshot.settings.exclude
    excluded = snapshot.results.kept(excluded_photos, left_out, lambda: excluded_photos(workspace.project))
    labels = snapshot.ledger.labels
    return len(labels) - len(labels.keys() & excluded)


def _is_gathering_keywords(snapshot: Snapshot) -> bool:
    """Whether keywords can be proposed, none was adopted, and the project is young enough to point there."""
    ledger = snapshot.ledger
    by_hand = (photo for photo in snapshot.offers.latest if photo in ledger.labels)
    size = snapshot.settings.round_size
    is_young = len(list(islice(by_hand, size))) < size
    has_its_list = ledger.groups or snapshot.settings.has_adopted_proposals
    return bool(snapshot.collection.features.text) and is_young and not has_its_list


def _lead(answers: list[Answer]) -> int:
    """How many photos a person who goes on at this pace will label while a large collection's round is chosen."""
    seconds = min((answer.seconds for answer in answers if answer.seconds), default=math.inf)
    return int(_PLANNING_SECONDS / max(seconds, _QUICKEST_LABEL_SECONDS))


def next_photos(
    workspace: Workspace,
    tab: str,
    person: Person,
    holding: list[int],
    stops: Container[Destination] = (),
    lead: int = 0,
) -> tuple[Snapshot, list[Offer]]:
    """Lease a tab its next photos, and return them with the snapshot that they belong to.

    Where they run short, the next round is begun; in a large collection, once fewer than `lead` photos are open.
    A round that is ready at once is taken in.
    """

    def lease(snapshot: Snapshot) -> list[Offer]:
        offers = offering.open_to(snapshot, person.name)
        readable = (offer for offer in offers if workspace.project.catalogue.path(offer.photo))
        return workspace.leases.renew(tab, list(readable), holding, length)

    snapshot = workspace.snapshot()
    length = min(QUEUE_LENGTH, max(2, snapshot.settings.round_size))
    queue = lease(snapshot)
    is_large = snapshot.collection.is_large
    if len(queue) < length or (is_large and len(offering.open_to(snapshot, person.name)) < lead):
        planning = workspace.jobs.start(
            JobKind.PLANNING, lambda _: scheduling.plan_next_round(workspace, person, stops)
        )
        if planning and not (is_large and queue) and planning.wait(_PLANNING_PATIENCE_SECONDS):
            snapshot = workspace.snapshot()
            queue = lease(snapshot)
    return snapshot, queue


def _why_no_photo(workspace: Workspace, snapshot: Snapshot, person: Person, stops: Container[Destination]) -> Waiting:
    jobs = workspace.jobs
    if person.is_owner and jobs.failure(JobKind.INDEXING) and failed_download(workspace):
        return Waiting(WaitingCode.FAILED, "No photo can be offered yet", "The photos wait for an encoder: see above.")
    if failure := jobs.failure(JobKind.INDEXING, JobKind.PLANNING):
        text = f"{failure} The Project page can try again." if person.is_owner else "Tell the project's owner."
        return Waiting(WaitingCode.FAILED, "No photo can be offered", text)
    if jobs.is_running(JobKind.INDEXING):
        text = "Labelling starts as soon as the first few are indexed."
        return Waiting(WaitingCode.INDEXING, "Looking at your photos", text)
    step = next_step.known(snapshot, person)
    if step and step.destination != Destination.LABEL and not len(offering.free_rows(snapshot)):
        return _stop_at(step, WaitingCode.DONE)
    if step and step.destination in stops:
        return _stop_at(step, WaitingCode.STOP)
    planning = jobs.newest(JobKind.PLANNING)
    is_planning = planning and (planning.running or planning.result)
    if not is_planning and unanswered(snapshot.offers, snapshot.ledger):
        text = "The last photos are open in another tab, or with somebody else."
        return Waiting(WaitingCode.TAKEN, "Nothing left for you", text)
    return Waiting(WaitingCode.PLANNING, "Choosing the next step")


def _stop_at(step: NextStep, code: WaitingCode) -> Waiting:
    text = f"{step.why} {step.time_left}".strip()
    return Waiting(code, step.title, text, step.destination if step.can_continue else None)
