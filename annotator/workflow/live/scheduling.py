"""Which background jobs a server starts, and when."""

import contextlib
import time
from collections.abc import Callable, Container, Sequence
from functools import partial

from threadpoolctl import threadpool_limits

from annotator.errors import AnnotatorError
from annotator.features.kinds import ENCODERS, text_kind
from annotator.people import Person
from annotator.project.kinds import Channel, Reason
from annotator.project.offers import Offer, unanswered
from annotator.workflow.indexing.as_indexed import ChangedPhoto, changed_paths
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.excluding import exclusions_of
from annotator.workflow.indexing.pictures import picture
from annotator.workflow.indexing.scan import index
from annotator.workflow.jobs import JobKind, Report
from annotator.workflow.learning.checks import batches
from annotator.workflow.learning.derived import CORNER_BURST
from annotator.workflow.learning.learned import detectors, refitted, suggesting
from annotator.workflow.learning.snapshot import Results, Snapshot
from annotator.workflow.rounds import offering
from annotator.workflow.rounds.next_step import Destination, NextStep, next_step, situation, store_draw
from annotator.workflow.rounds.planner import Task
from annotator.workflow.transfer.importing.file_import import has_keywords
from annotator.workflow.transfer.importing.first_imports import FirstImport, import_indexed
from annotator.workflow.workspace import Workspace, ready_features

_GROWTH = 1.1
"""While indexing goes on, the collection is renewed each time it has grown by this factor."""
_GROWTH_BETWEEN_IMPORTS = 2
"""Each import reads the files of all indexed photos, and is a step in the history."""
_ROUNDS_OF_PHOTOS_TO_START = 3
_HEAD_START_SECONDS = 20
"""How long the search for new photos lets the first suggestions go first."""
_PICTURE_WAITS_SECONDS = 8
_REASONS = {Task.DOUBTS: Reason.DOUBTS, Task.CHECK_LABELS: Reason.AUDIT}
"""Of the rounds whose photos the planner picks itself."""
_REFITTING_BURST = 15.0
_PAUSE_SECONDS = 3
_MOST_PAUSES = 10


def start_indexing(workspace: Workspace, downloads: Sequence[str] = ()) -> None:
    """Look for new photos and missing features, in place of a run that is going on.

    The encoders in `downloads` are fetched even if no photo needs them. Indexing goes on with the others meanwhile.
    """
    lacking = [kind for kind in downloads if not ENCODERS[kind].is_downloaded]
    awaited = [kind for kind in lacking if kind not in workspace.results.collection.kinds]
    workspace.jobs.forget_failures(JobKind.DOWNLOAD)
    workspace.jobs.restart(JobKind.INDEXING, partial(_index, workspace, awaited))
    if lacking:
        workspace.jobs.restart(JobKind.DOWNLOAD, partial(_download, workspace, lacking))


def keep_up(workspace: Workspace, snapshot: Snapshot) -> None:
    """Start the work that is due: indexing that a restore has cut off, and a whole fit of a large collection."""
    jobs = workspace.jobs
    if snapshot.collection.is_growing and not (jobs.is_running(JobKind.INDEXING) or jobs.failure(JobKind.INDEXING)):
        start_indexing(workspace)
    model = detectors.stale(snapshot)
    if model and model.collection_fit.is_rough:
        jobs.keep_fresh(JobKind.REFITTING, partial(_refit, workspace), object(), burst=_REFITTING_BURST)


def _refit(workspace: Workspace) -> None:
    """It takes seconds, so it waits a while for a pause in the answers."""
    for _ in range(_MOST_PAUSES):
        version = workspace.snapshot().ledger.version
        time.sleep(_PAUSE_SECONDS)
        if workspace.snapshot().ledger.version == version:
            break
    detectors(refitted(workspace.snapshot()))


def follow_files(workspace: Workspace, patience: float | None = None) -> None:
    """Index first if a known file has moved or changed. Call it before paths leave the app, or enter it."""
    if changed_paths(workspace.project):
        start_indexing(workspace)
        workspace.jobs.wait_for(JobKind.INDEXING, patience)


def shown_picture(workspace: Workspace, photo: int, size: str) -> bytes:
    """A photo's picture. If its file has changed, indexing gets a moment to find that it was only edited or moved."""
    try:
        return picture(workspace.project, photo, size)
    except ChangedPhoto:
        workspace.jobs.start(JobKind.INDEXING, partial(_index, workspace, ()))
        workspace.jobs.wait_for(JobKind.INDEXING, _PICTURE_WAITS_SECONDS)
        return picture(workspace.project, photo, size)


def start_stacking(workspace: Workspace, collection: Collection) -> None:
    """Find a large collection's near-identical shots. Until then, a search gives each a tile of its own."""
    if collection.stacks_at_once() is None:
        workspace.jobs.keep_fresh(JobKind.STACKING, collection.stacks, collection)


def start_learning(workspace: Workspace) -> None:
    """Have a large collection's model fitted while the server starts.

    From then on, each product of matrices keeps to its own thread: in a shared pool, a request's waits for a job's.
    """

    def learn(report: Report) -> None:
        try:
            suggesting(snapshot)
        finally:
            threadpool_limits(1, "blas")

    snapshot = workspace.snapshot()
    if snapshot.collection.is_large:
        workspace.jobs.start(JobKind.LEARNING, learn)


def begin_step(workspace: Workspace, person: Person, by_pages: bool = True) -> tuple[Snapshot, NextStep]:
    """A person's next step, now that they are about to take it. If it is to check, the checks are drawn."""
    arguments = (person,) if by_pages else (person, False)
    snapshot = workspace.snapshot()
    step = next_step(snapshot, *arguments)
    is_all_answered = step.task == Task.DONE and not len(situation(snapshot, person).survey.open_photos)
    if step.task == Task.DRAW or is_all_answered:
        store_draw(workspace.project, snapshot, person)
        snapshot = workspace.snapshot()
        step = next_step(snapshot, *arguments)
    return snapshot, step


def make_way(workspace: Workspace, person: Person) -> Destination | None:
    """Where a person's next step opens; None if it is not worked out. What is left of another round is withdrawn."""
    if not next_step.known(workspace.snapshot(), person):
        return None
    snapshot, step = begin_step(workspace, person)
    if reason := _REASONS.get(step.task):
        waiting = unanswered(snapshot.offers, snapshot.ledger)
        workspace.project.offers.withdraw(offer for offer in waiting if offer.reason != reason)
    return step.destination if step.can_continue else None


def begin_checks(workspace: Workspace, person: Person) -> NextStep:
    """Draw checks before the planner would. What is left of another round is withdrawn, so that they come first."""
    project = workspace.project
    snapshot = workspace.snapshot()
    store_draw(project, snapshot, person)
    waiting = unanswered(snapshot.offers, snapshot.ledger)
    project.offers.withdraw(offer for offer in waiting if offer.reason != Reason.AUDIT)
    return next_step(workspace.snapshot(), person)


def plan_next_round(workspace: Workspace, person: Person, stops: Container[Destination]) -> bool:
    """Plan the round that is best for a person. False also if their next step is one of the `stops`."""
    indexing = workspace.jobs.newest(JobKind.INDEXING)
    if indexing and indexing.running and indexing.total:  # the account lacks the photos that are still to come
        return plan_round(workspace)
    snapshot = workspace.snapshot()
    if snapshot.collection.is_large and _has_offered_its_checks(snapshot):
        return False  # the next step depends on those checks, and takes too long to work out for nothing
    # The first step of a large collection takes longer than a round: begin with one, and look afterwards.
    if snapshot.collection.is_large and not next_step.stale(snapshot, person) and plan_round(workspace):
        next_step.latest(workspace.snapshot(), person, burst=CORNER_BURST)
        return True
    snapshot, step = begin_step(workspace, person)
    if step.destination in stops:
        return False
    if step.destination == Destination.PAGE:
        snapshot, step = begin_step(workspace, person, by_pages=False)
    if reason := _REASONS.get(step.task):
        return plan_round(workspace, partial(offering.round_of, photos=step.photos, reason=reason))
    return plan_round(workspace, partial(offering.choose_round, after=step.after))


def _has_offered_its_checks(snapshot: Snapshot) -> bool:
    """Whether checks wait for their answers, and all of them are in a round."""
    waiting = {photo for batch in batches(snapshot)[-1:] for photo in snapshot.collection.photos(batch.waiting)}
    return bool(waiting) and waiting <= {offer.photo for offer in unanswered(snapshot.offers, snapshot.ledger)}


def plan_round(workspace: Workspace, choose: Callable[[Snapshot], list[Offer]] = offering.choose_round) -> bool:
    """Choose and store the next round. False if it has no photo, or too few are indexed yet."""
    while True:
        snapshot = workspace.snapshot()
        if _is_too_early(workspace, snapshot):
            return False
        planned = choose(snapshot)
        if offering.store_round(workspace.project, snapshot, planned):
            return bool(planned)


def _is_too_early(workspace: Workspace, snapshot: Snapshot) -> bool:
    has_few = len(snapshot.collection.present) < _ROUNDS_OF_PHOTOS_TO_START * snapshot.settings.round_size
    return has_few and not snapshot.offers and workspace.jobs.is_running(JobKind.INDEXING)


def _download(workspace: Workspace, kinds: Sequence[str], report: Report) -> None:
    for kind in kinds:
        ENCODERS[kind].prepare()

    def read_keywords_and_index(report: Report) -> None:
        workspace.results = Results(workspace.results.collection)
        _index(workspace, (), report)

    workspace.jobs.restart(JobKind.INDEXING, read_keywords_and_index)


def _index(workspace: Workspace, awaited: Sequence[str], report: Report) -> None:
    """Index with the project's features, but for those `awaited`.

    A text encoder is slow. Unless it is in use already, the others go over all photos first, and labelling starts.
    """
    project = workspace.project
    workspace.jobs.wait_for(JobKind.LEARNING, _HEAD_START_SECONDS)
    settings = project.settings.read()
    kinds = [kind for kind in settings.features if kind not in awaited] or settings.features
    was_imported = FirstImport.METADATA in settings.first_imports or project.history.last_seen(Channel.METADATA)
    workspace.has_keywords_to_import = not was_imported and has_keywords(project.folder, exclusions_of(project))
    quick = [kind for kind in kinds if not text_kind([kind])]
    is_text_in_use = len(workspace.results.collection.ids) and text_kind(workspace.results.collection.kinds)
    if quick and quick != kinds and not is_text_in_use:
        _index_with(workspace, quick, report)
        report(0, 0)
    _index_with(workspace, kinds, report)


def _index_with(workspace: Workspace, kinds: list[str], report: Report) -> None:
    """Renew the collection as it grows, and make the first run's imports along the way."""
    project = workspace.project
    settings = project.settings.read()
    workspace.indexing_with = kinds
    renewed_at = 0
    imported_at = 0

    def import_if_grown() -> None:
        nonlocal imported_at
        count = project.catalogue.counts().photos
        if count > _GROWTH_BETWEEN_IMPORTS * imported_at:
            imported_at = count
            with contextlib.suppress(AnnotatorError):  # the last import reports it
                import_indexed(project)

    def report_and_renew(done: int, total: int) -> None:
        nonlocal renewed_at
        report(done, total)
        if done > _GROWTH * renewed_at:
            renewed_at = done
            import_if_grown()
            ready, count = ready_features(project, kinds)
            if done < total and count > len(workspace.results.collection.ids):
                workspace.results = Results(Collection(project, ready, is_growing=True))

    import_if_grown()
    index(project, kinds, report_and_renew)
    if not workspace.results.collection.is_current(project, kinds):
        workspace.results = Results(Collection(project, kinds))
    if settings.first_imports:
        import_indexed(project, is_last=True)
