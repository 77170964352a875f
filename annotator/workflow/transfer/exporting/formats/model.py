"""Export the detectors as a file that keywords other photos."""

from typing import cast

import numpy as np

from annotator.arrays import Floats, at_most, fixed_rng
from annotator.errors import AnnotatorError
from annotator.evaluation.retrieval import pair_f1
from annotator.features.kinds import is_file, version_of
from annotator.formats import model_file
from annotator.formats.model_file import Description, Quality
from annotator.models.detectors import Detectors
from annotator.models.one_of import at_most_one
from annotator.models.thresholds import expected_cuts
from annotator.project import Project
from annotator.wording import counted, percentage
from annotator.workflow.learning.chances import chances
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.transfer.exporting.formats.base import ArrayFormat, Built

FEWEST_MEASURED = 10
_MOST_MEASURED = 2000


def _build(project: Project, snapshot: Snapshot) -> Built:
    ledger = snapshot.ledger
    _require_encoders(snapshot.collection.kinds)
    if not ledger.counts or not len(snapshot.collection.ids):
        raise AnnotatorError("There is no model yet. Give a few photos their keywords first.")
    learner = snapshot.learner("detectors")
    with learner.following(ledger) as model:
        detectors = cast(Detectors, model)
        keywords = learner.keywords
        cuts = expected_cuts(detectors, np.ones(len(keywords), dtype=bool))
        never_guessed = snapshot.never_guessed()
        description = Description(
            keywords=keywords,
            thresholds={
                name: float(cut) for name, cut in zip(keywords, cuts, strict=True) if name not in never_guessed
            },
            groups={group.name: list(group.members) for group in ledger.groups},
            encoders={kind: version_of(kind) for kind in snapshot.collection.kinds},
            quality=_quality(snapshot, detectors, cuts),
            notes=_notes(snapshot.settings.model, [keywords[column] for column in detectors.dated_keywords]),
        )
        arrays = {name: array for name, array in vars(detectors.frozen()).items() if array is not None}
    return Built(model_file.write(description, arrays), [_in_words(description.quality), *description.notes])


def _require_encoders(kinds: list[str]) -> None:
    """Refuse features that a photo outside the collection cannot be given."""
    advice = "Index the project with dinov2 or siglip2 in their place; its labels stay."
    if any(map(is_file, kinds)):
        raise AnnotatorError(f"A model on your own vectors cannot be exported: other photos have none. {advice}")
    if "blobs" in kinds:
        raise AnnotatorError(f"A model on blobs cannot be exported: they are made for one collection. {advice}")


def _quality(snapshot: Snapshot, detectors: Detectors, cuts: Floats) -> Quality | None:
    """The quality on the check photos or, if those are too few, on all labelled ones."""
    ledger = snapshot.ledger
    checks = snapshot.collection.rows(sorted(ledger.checks))
    is_random = len(checks) >= FEWEST_MEASURED
    rows = at_most(_MOST_MEASURED, checks if is_random else np.sort(detectors.photos), fixed_rng())
    if len(rows) < FEWEST_MEASURED:
        return None
    answers = chances(snapshot, rows)
    is_scored = ~answers.is_open & ~np.isin(answers.keywords, list(snapshot.never_guessed()))
    scores = detectors.fair_scores(rows)
    guessed = at_most_one(scores > cuts, scores, detectors.groups) & is_scored
    truth = (answers.values == 1) & is_scored
    hits = int((truth & guessed).sum())
    precision = hits / max(int(guessed.sum()), 1)
    recall = hits / max(int(truth.sum()), 1)
    return Quality(len(rows), is_random, precision, recall, pair_f1(truth, guessed))


def _in_words(quality: Quality | None) -> str:
    if quality is None:
        return f"The model's quality is not measured: that takes {FEWEST_MEASURED} labelled photos."
    photos = counted(quality.photos, "random check photo" if quality.drawn_at_random else "labelled photo")
    doubt = "" if quality.drawn_at_random else " They were not drawn at random, so other photos may fare differently."
    return (
        f"On {photos}, each left out in turn, {percentage(quality.precision)} of the model's keywords were right, "
        f"and it found {percentage(quality.recall)} of people's.{doubt}"
    )


def _notes(project_model: str, dated: list[str]) -> list[str]:
    notes = []
    if project_model != "detectors":
        notes.append(f"The file holds the model detectors, fitted on the same answers, and not {project_model}.")
    if dated:
        notes.append(
            f"In the project, photos taken close in time also vote on {', '.join(dated)}, and the measured quality "
            "counts that. The file holds no dates, so there it goes by the picture alone."
        )
    return notes


FORMAT = ArrayFormat(
    title="The model, to keyword other photos",
    about="One file with what the model has learned, and no photos. It keywords any other folder, with no project.",
    file_name="keywords.model",
    build=_build,
)
