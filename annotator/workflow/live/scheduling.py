"""Which background jobs a server starts, and when."""

import contextlib
from collections.abc import Container, Sequence
from functools import partial

from annotator.errors import AnnotatorError
from annotator.features.kinds import ENCODERS
from annotator.people import Person
from annotator.project.kinds import Channel
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.excluding import exclusions_of
from annotator.workflow.indexing.scan import index
from annotator.workflow.jobs import JobKind, Report
from annotator.workflow.learning.snapshot import Learners, Snapshot
from annotator.workflow.live import progress_jobs
from annotator.workflow.rounds import offering
from annotator.workflow.rounds.next_step import Destination, latest_step, next_step, why_rounds_are_fixed
from annotator.workflow.transfer.importing.file_import import has_keywords
from annotator.workflow.transfer.importing.first_imports import FirstImport, import_indexed
from annotator.workflow.workspace import Workspace, ready_features

_GROWTH = 1.1
"""While indexing goes on, the collection is renewed each time it has grown by this factor."""
_GROWTH_BETWEEN_IMPORTS = 2
"""Each import reads the files of all indexed photos, and is a step in the history."""
_ROUNDS_OF_PHOTOS_TO_START = 3
_HEAD_START_SECONDS = 5
"""How long the search for new photos lets the first suggestions go first."""


def start_indexing(workspace: Workspace, downloads: Sequence[str] = ()) -> None:
    """Look for new photos and missing features, in place of a run that is going on.

    The encoders in `downloads` are fetched even if no photo needs them. Indexing goes on with the others meanwhile.
    """
    lacking = [kind for kind in downloads if not ENCODERS[kind].is_downloaded]
    awaited = [kind for kind in lacking if kind not in workspace.learners.collection.kinds]
    workspace.jobs.forget_failures(JobKind.DOWNLOAD)
    workspace.jobs.restart(JobKind.INDEXING, partial(_index, workspace, awaited))
    if lacking:
        workspace.jobs.restart(JobKind.DOWNLOAD, partial(_download, workspace, lacking))


def start_stacking(workspace: Workspace, collection: Collection) -> None:
    """Find a large collection's near-identical shots. Until then, a search gives each a tile of its own."""
    if collection.stacks_at_once() is None:
        workspace.jobs.keep_fresh(JobKind.STACKING, collection.stacks, collection)


def plan_next_round(workspace: Workspace, person: Person, stops: Container[Destination]) -> bool:
    """Plan the kind of round that is best for a person. False also if their next step is one of the `stops`."""
    indexing = workspace.jobs.newest(JobKind.INDEXING)
    if indexing and indexing.running and indexing.total:  # the account lacks the photos that are still to come
        return plan_round(workspace)
    snapshot = workspace.snapshot()
    last = latest_step(snapshot, person)
    may_stop = last is not None and last.destination in stops
    # In a large collection the step takes longer than the round: go on as before, and look again afterwards.
    goes_on = snapshot.collection.is_large and not may_stop and not why_rounds_are_fixed(snapshot)
    if goes_on and plan_round(workspace, last.round if last else offering.RoundKind.TEACH):
        progress_jobs.fresh_step(workspace, workspace.snapshot(), person, burst=progress_jobs.CORNER_BURST)
        return True
    step = next_step(snapshot, person)
    return step.destination not in stops and plan_round(workspace, step.round)


def plan_round(workspace: Workspace, kind: offering.RoundKind = offering.RoundKind.TEACH) -> bool:
    """Choose and store the next round. False if every photo is done, or too few are indexed yet."""
    while True:
        snapshot = workspace.snapshot()
        if _is_too_early(workspace, snapshot):
            return False
        planned = offering.choose_round(snapshot, offering.RoundKind.TEACH if snapshot.settings.teach else kind)
        if offering.store_round(workspace.project, snapshot, planned):
            return bool(planned)


def _is_too_early(workspace: Workspace, snapshot: Snapshot) -> bool:
    has_few = len(snapshot.collection.present) < _ROUNDS_OF_PHOTOS_TO_START * snapshot.settings.round_size
    return has_few and not snapshot.offers and workspace.jobs.is_running(JobKind.INDEXING)


def _download(workspace: Workspace, kinds: Sequence[str], report: Report) -> None:
    for kind in kinds:
        ENCODERS[kind].prepare()

    def read_keywords_and_index(report: Report) -> None:
        workspace.learners = Learners(workspace.learners.collection)
        _index(workspace, (), report)

    workspace.jobs.restart(JobKind.INDEXING, read_keywords_and_index)


def _index(workspace: Workspace, awaited: Sequence[str], report: Report) -> None:
    """Index with the project's features, but for those `awaited`, and make the first run's imports along the way."""
    project = workspace.project
    workspace.jobs.wait_for(JobKind.LEARNING, _HEAD_START_SECONDS)
    settings = project.settings.read()
    kinds = [kind for kind in settings.features if kind not in awaited] or settings.features
    was_imported = FirstImport.METADATA in settings.first_imports or project.history.last_seen(Channel.METADATA)
    workspace.has_keywords_to_import = not was_imported and has_keywords(project.folder, exclusions_of(project))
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
            if done < total and count > len(workspace.learners.collection.ids):
                workspace.learners = Learners(Collection(project, ready, is_growing=True))

    import_if_grown()
    index(project, kinds, report_and_renew)
    if not workspace.learners.collection.is_current(project, kinds):
        workspace.learners = Learners(Collection(project, kinds))
    if settings.first_imports:
        import_indexed(project, is_last=True)
