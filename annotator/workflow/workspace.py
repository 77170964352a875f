"""What one server holds, for all of its pages and browsers."""

from annotator.features.cache import FeatureCache
from annotator.features.kinds import version_of
from annotator.project import Project
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.jobs import Jobs, Report
from annotator.workflow.learning.snapshot import Results, Snapshot
from annotator.workflow.rounds.leases import Leases

_CAUGHT_UP = 0.95


class Workspace:
    """An open project with its models, leases and jobs. It starts no work itself: `scheduling` does."""

    def __init__(self, project: Project, is_demo: bool = False) -> None:
        self.project = project
        self.is_demo = is_demo
        self.jobs = Jobs()
        self.leases = Leases()
        self.has_keywords_to_import = False
        self.indexing_with: list[str] = []
        """The kinds of features of the latest pass over the photos."""
        kinds = project.settings.read().features
        cache = FeatureCache(project.cache)
        if len({cache.count(version_of(kind)) for kind in kinds}) > 1:
            kinds, _ = ready_features(project, kinds)
        self.results = Results(Collection(project, kinds))
        """Replaced as a whole, by the indexing job or after a restore."""
        self._restores = project.restores

    def snapshot(self) -> Snapshot:
        project = self.project
        with project.database.transaction(write=False):
            if self._restores != project.restores:  # the history may have gone back, and a version then means another
                self._restores = project.restores
                kinds = self.results.collection.kinds
                self.results = Results(Collection(project, kinds, is_growing=True))  # its cache may have gone too
            stored = (project.history.ledger(), project.settings.read(), project.offers.all(), project.draws.all())
            return Snapshot(*stored, self.results, self.jobs, self.results.refits)


def ready_features(project: Project, kinds: list[str]) -> tuple[list[str], int]:
    """The kinds that can be used already, and how many photos have them. One that was added later must catch up."""
    cache = FeatureCache(project.cache)
    contents = project.catalogue.contents()
    counts = {kind: len(cache.contents(version_of(kind)) & contents) for kind in kinds}
    most = max(counts.values())
    return [kind for kind, count in counts.items() if count >= _CAUGHT_UP * most], most


def indexed_workspace(project: Project, report: Report) -> Workspace:
    """One for a command that needs the model. An import finds photos, but computes no features."""
    workspace = Workspace(project)  # first, since reading the vectors drops those that are damaged
    collection = workspace.results.collection
    kinds = project.settings.read().features
    if collection.kinds == kinds and collection.is_whole:
        return workspace
    from annotator.workflow.indexing.scan import index_vectors, without_features  # slow, and seldom needed

    if without_features(project):
        index_vectors(project, kinds, report)
        workspace = Workspace(project)
    return workspace
