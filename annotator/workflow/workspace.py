"""An open project and the work that goes on around it, shared by every page and browser of one server."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotator.features.cache import FeatureCache
from annotator.features.kinds import version_of
from annotator.project import Project
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index, without_features
from annotator.workflow.jobs import Job, Report, Result
from annotator.workflow.labelling.rounds import plan_round
from annotator.workflow.learning.learner import Learner
from annotator.workflow.progress.curves import CurveMaker, Curves, finished_rounds
from annotator.workflow.transfer.file_import import has_keywords


@dataclass
class _Drawing:
    maker: CurveMaker
    inputs: object = None
    job: Job[Curves] | None = None
    curves: Curves | None = None


class Workspace:
    def __init__(self, project: Project, is_demo: bool = False) -> None:
        self.project, self.is_demo = project, is_demo
        kinds = project.settings.read().features
        self.collection = Collection(project, kinds if len(kinds) == 1 else self._ready_kinds()[0])
        self.indexing: Job[None] | None = None
        self.has_keywords_to_import = False
        self.experiment: Job[str] | None = None
        self._learners: dict[tuple[str, str], Learner] = {}
        self._drawings: dict[str, _Drawing] = {}
        self._remembered: dict[object, tuple[object, Any]] = {}
        self._renewed_at = 0
        self._lock, self._planning = threading.Lock(), threading.Lock()

    def start_indexing(self) -> None:
        """Look for new photos and missing features in the background, in place of a run that is going on."""
        earlier = self.indexing

        def work(report: Report) -> None:
            if earlier:
                earlier.cancel()
                earlier.wait()
            self.has_keywords_to_import = not self.project.history.last_seen("metadata") and has_keywords(
                self.project.folder
            )
            before = self.project.catalogue.photos()
            index(self.project, self.project.settings.read().features, report)
            if self._is_stale() or before != self.project.catalogue.photos():
                with self._planning:  # or a slower snapshot from midway could replace this one
                    self.collection = Collection(self.project, self.project.settings.read().features)

        self._renewed_at = 0
        self.indexing = Job(work)

    def learner(self, model: str | None = None, role: str = "suggestions") -> Learner:
        """By default the project's model, which learns from every label."""
        key = (model or self.project.settings.read().model, role)
        with self._lock:
            if key not in self._learners or self._learners[key].collection is not self.collection:
                self._learners[key] = Learner(key[0], self.collection)
            return self._learners[key]

    def remembered(self, compute: Callable[..., Result], *arguments: Any, model: str | None = None) -> Result:
        """compute(learner, ledger, *arguments), kept until one of them changes."""
        learner, ledger = self.learner(model), self.project.history.ledger()
        inputs = (learner, ledger.version, arguments)
        if not (kept := self._remembered.get(compute)) or kept[0] != inputs:
            kept = self._remembered[compute] = (inputs, compute(learner, ledger, *arguments))
        return kept[1]

    def take_in_indexed(self) -> None:
        """While indexing goes on, renew the collection each time it has grown by a tenth."""
        with self._planning:
            if (job := self.indexing) and job.running and job.done > 1.1 * self._renewed_at:
                self._renewed_at, (ready, count) = job.done, self._ready_kinds()
                if count > len(self.collection.ids):
                    self.collection = Collection(self.project, ready)

    def plan_round(self) -> bool:
        """False when there is nothing to pick from: every photo is done, or too few are indexed yet."""
        self.take_in_indexed()
        with self._planning:
            too_few = len(self.collection.present) < 3 * self.project.settings.read().round_size
            if too_few and self.indexing and self.indexing.running and not self.project.offers.all():
                return False
            selector = self.learner("clmfl", "selection")
            return bool(plan_round(self.project, selector, self.learner()))

    def curves(self, model: str = "clmfl", wait: float | None = 0) -> tuple[Curves | None, bool]:
        """The latest curves, and whether they are up to date. If not, newer ones are on their way."""
        ledger = self.project.history.ledger()
        finished = finished_rounds(ledger, self.project.offers.all())
        # Labels of the round under way change nothing that is drawn, so they start no work.
        last = max(finished, default=0)
        settled = {p: label for p, label in ledger.labels.items() if (ledger.answers[p][0].round or 0) <= last}
        inputs = (finished, settled, ledger.reference)
        with self._lock:
            if model not in self._drawings or self._drawings[model].maker.collection is not self.collection:
                earlier = self._drawings[model].curves if model in self._drawings else None
                self._drawings[model] = _Drawing(CurveMaker(self.collection, model), curves=earlier)
            drawing = self._drawings[model]
            if drawing.inputs != inputs and not (drawing.job and drawing.job.running):
                drawing.inputs, drawing.job = inputs, Job(lambda _: drawing.maker.curves(ledger, finished))
        assert drawing.job
        drawing.curves = drawing.job.wait(wait) or drawing.curves
        return drawing.curves, drawing.inputs == inputs and not drawing.job.running

    def _is_stale(self) -> bool:
        kinds = self.project.settings.read().features
        return self.collection.kinds != kinds or bool(self.indexing and self.indexing.total)

    def _ready_kinds(self) -> tuple[list[str], int]:
        """And how many photos have them. A kind of features that was added later waits until it has caught up."""
        cache = FeatureCache(self.project.cache)
        contents, kinds = self.project.catalogue.contents(), self.project.settings.read().features
        counts = {kind: len(cache.contents(version_of(kind)) & contents) for kind in kinds}
        return [kind for kind, count in counts.items() if count >= 0.95 * max(counts.values())], max(counts.values())


def caught_up(project: Project, report: Report) -> Workspace:
    """For a command that needs the model: an import finds photos, but computes no features."""
    workspace = Workspace(project)
    if without_features(project):
        index(project, project.settings.read().features, report)
        return Workspace(project)
    return workspace
