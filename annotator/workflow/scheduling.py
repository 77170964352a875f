"""Which background jobs a server starts, and when."""

from functools import partial

from annotator.project.kinds import Channel
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index
from annotator.workflow.jobs import JobKind, Latest, Report
from annotator.workflow.labelling import rounds
from annotator.workflow.learning.snapshot import Learners, Snapshot
from annotator.workflow.progress.curves import Curves, curve_inputs, make_curves
from annotator.workflow.transfer.file_import import has_keywords
from annotator.workflow.workspace import Workspace, ready_features

_GROWTH = 1.1
"""While indexing goes on, the collection is renewed each time it has grown by this factor."""
_ROUNDS_OF_PHOTOS_TO_START = 3


def start_indexing(workspace: Workspace) -> None:
    """Look for new photos and missing features, in place of a run that is going on."""
    workspace.jobs.restart(JobKind.INDEXING, partial(_index, workspace))


def plan_round(workspace: Workspace) -> bool:
    """Choose and store the next round. False if every photo is done, or too few are indexed yet."""
    while True:
        snapshot = workspace.snapshot()
        if _is_too_early(workspace, snapshot):
            return False
        planned = rounds.choose_round(snapshot)
        if rounds.store_round(workspace.project, snapshot, planned):
            return bool(planned)


def latest_curves(
    workspace: Workspace, snapshot: Snapshot, model: str = "clmfl", wait: float | None = 0
) -> Latest[Curves]:
    """The newest curves of a model. If a round has ended since they were drawn, new ones are begun."""
    work = partial(make_curves, snapshot, model)
    return workspace.jobs.keep_fresh(JobKind.CURVES, work, curve_inputs(snapshot), model, wait)


def _is_too_early(workspace: Workspace, snapshot: Snapshot) -> bool:
    has_few = len(snapshot.collection.present) < _ROUNDS_OF_PHOTOS_TO_START * snapshot.settings.round_size
    return has_few and not snapshot.offers and workspace.jobs.is_running(JobKind.INDEXING)


def _index(workspace: Workspace, report: Report) -> None:
    project = workspace.project
    kinds = project.settings.read().features
    was_imported = bool(project.history.last_seen(Channel.METADATA))
    workspace.has_keywords_to_import = not was_imported and has_keywords(project.folder)
    before = project.catalogue.photos()
    renewed_at = 0

    def report_and_renew(done: int, total: int) -> None:
        nonlocal renewed_at
        report(done, total)
        if done > _GROWTH * renewed_at:
            renewed_at = done
            ready, count = ready_features(project, kinds)
            if done < total and count > len(workspace.learners.collection.ids):
                workspace.learners = Learners(Collection(project, ready))

    index(project, kinds, report_and_renew)
    if renewed_at or workspace.learners.collection.kinds != kinds or project.catalogue.photos() != before:
        workspace.learners = Learners(Collection(project, kinds))
