"""What the commands and the public `Project` do to a project, each from start to end."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from annotator.errors import AnnotatorError
from annotator.features.kinds import resolved
from annotator.people import owner_name
from annotator.project import Project
from annotator.workflow.gallery.search import Found, Query, search
from annotator.workflow.indexing.as_indexed import are_as_indexed, has_the_same_files
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.excluding import checked_patterns, idle_patterns_notice
from annotator.workflow.indexing.vector_table import LARGE
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.learning.learned import detectors, refitted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary.terms import no_such_keyword, require_short
from annotator.workflow.workspace import Workspace, indexed_workspace

if TYPE_CHECKING:  # scanning and transfer are imported where they are used: a search would wait longest for that
    from annotator.workflow.transfer.exporting.dispatch import Exported, ExportRequest
    from annotator.workflow.transfer.importing.dispatch import ImportRequest
    from annotator.workflow.transfer.importing.plan import Plan

Progress = Callable[[str], contextlib.AbstractContextManager[Report]]
"""Given the title of some work, shows how far it is."""
_FEWEST_RANKED = 100
_LOG = logging.getLogger(__name__)


class Operations:
    def __init__(
        self,
        project: Project,
        progress: Progress = lambda title: contextlib.nullcontext(quietly),
        warn: Callable[[str], None] = _LOG.warning,
    ) -> None:
        self._project = project
        self._progress = progress
        self._warn = warn
        self._workspace: Workspace | None = None

    def workspace(self) -> Workspace:
        """One in which every known photo is indexed. It is kept, with its models, while the photos stay the same."""
        project = self._project
        kept = self._workspace
        if kept is None or not kept.results.collection.is_current(project, project.settings.read().features):
            with self._progress("Indexing") as report:
                kept = self._workspace = indexed_workspace(project, report)
        return kept

    def snapshot(self) -> Snapshot:
        return self.workspace().snapshot()

    def remember_excludes(self, exclude: Sequence[str], clear_excludes: bool) -> None:
        if exclude or clear_excludes:
            from annotator.workflow.rounds.offering import change_settings

            earlier = [] if clear_excludes else self._project.settings.read().exclude
            patterns = checked_patterns(self._project, [*earlier, *exclude])
            change_settings(self._project, exclude=patterns)
            added = [pattern for pattern in patterns if pattern not in earlier]
            if added and (notice := idle_patterns_notice(self._project, added)):
                self._warn(notice)

    def index(self, features: Sequence[str], scheduler: str | None = None) -> None:
        from annotator.workflow.indexing import scan

        project = self._project
        kinds = resolved(features) or project.settings.read().features
        with self._progress("Indexing") as report:
            if scan.index(project, kinds, report, scheduler) and project.catalogue.counts().photos >= LARGE:
                Collection(project, kinds)  # which packs the vectors for the first start
        project.settings.update(features=kinds)
        if lacking := scan.without_features(project):
            self._warn(f"Photos with no vector are not offered for labelling: {len(lacking):,}, such as {lacking[0]}.")

    def import_labels(self, request: "ImportRequest") -> "Plan":
        from annotator.workflow.transfer.importing import imports
        from annotator.workflow.transfer.importing.dispatch import plan_import

        self._find_photos()
        while True:
            version = self._project.history.ledger().version
            with self._progress("Reading") as report:
                plan = plan_import(self._project, request, report)
            if request.dry_run or imports.apply_unless_overtaken(self._project, plan, owner_name(), version):
                break
        for notice in plan.notices():
            self._warn(notice)
        return plan

    def undo_import(self, dry_run: bool) -> str:
        from annotator.workflow.transfer.importing import imports

        return imports.undo_latest(self._project, owner_name(), dry_run)

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        if not query.strip():
            raise AnnotatorError("The query is empty. Name a keyword.")
        if limit < 1:
            raise AnnotatorError(f"The limit is a number of photos from 1, not {limit}.")
        require_short(query)
        if not has_the_same_files(self._project):
            self._follow_files()
        snapshot, found = self._ranked(query, limit)
        if not are_as_indexed(self._project, found.photos[:limit]):  # a file that is written over alters no folder
            self._follow_files()
            snapshot, found = self._ranked(query, limit)
        if found.meant:
            self._warn(f"{no_such_keyword(snapshot.ledger, query)} It was searched for as free text.")
        best = zip(found.photos[:limit], found.scores or [], strict=False)
        return [{"image": self._project.catalogue.path(photo), "score": score} for photo, score in best]

    def export(self, request: "ExportRequest") -> "Exported":
        from annotator.workflow.transfer.exporting.dispatch import export

        self._follow_files()
        with self._progress("Exporting") as report:
            exported = export(self._project, request, self.snapshot, report)
        for problem in exported.outcome.problems:
            self._warn(problem)
        return exported

    def _ranked(self, query: str, limit: int) -> tuple[Snapshot, Found]:
        snapshot = self.snapshot()
        if snapshot.collection.is_large and detectors(snapshot).collection_fit.is_misled:  # no app may be refitting it
            snapshot = refitted(snapshot)
        return snapshot, search(snapshot, Query(query, limit=max(limit, _FEWEST_RANKED), is_first_look=True))

    def _find_photos(self) -> None:
        from annotator.workflow.indexing import scan

        with self._progress("Finding photos") as report:
            scan.index(self._project, [], report)

    def _follow_files(self) -> None:
        """Find the photos that have moved. With the drive gone or the project read-only, the old paths serve."""
        try:
            self._find_photos()
        except AnnotatorError as error:
            self._warn(f"Going on with the photos as they were last indexed. {error}")
