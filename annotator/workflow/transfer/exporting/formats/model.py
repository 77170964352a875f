"""Export the detectors as a file that keywords other photos."""

from itertools import compress

import numpy as np

from annotator.arrays import Floats, at_most, fixed_rng, steady_sample
from annotator.errors import AnnotatorError
from annotator.evaluation.retrieval import pair_f1
from annotator.features.kinds import is_file, version_of
from annotator.formats import model_file
from annotator.formats.model_file import PRECISIONS, Description, ModelQuality
from annotator.models.answers import NO, YES
from annotator.models.detectors import Detectors
from annotator.models.guesses import LOWEST_CUT, Guesses, cuts_for
from annotator.models.probabilities import block_size
from annotator.outputs import zip_starting_with
from annotator.project import Project
from annotator.wording import counted, percentage
from annotator.workflow.learning.guessing import guesses, survey
from annotator.workflow.learning.learned import detectors, refitted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import account
from annotator.workflow.progress.report import checked_line
from annotator.workflow.transfer.exporting.formats.base import ArrayFormat, Built

FEWEST_MEASURED = 10
_MOST_MEASURED = 2000
_ROUNDING = 0.001


def _build(project: Project, snapshot: Snapshot) -> Built:
    ledger = snapshot.ledger
    _require_encoders(snapshot.collection.kinds)
    if not snapshot.keywords or not len(snapshot.collection.ids):
        raise AnnotatorError("There is no model yet. Give a few photos their keywords first.")
    snapshot = refitted(snapshot)
    model = detectors(snapshot)
    keywords = snapshot.keywords
    is_guessable = guesses(snapshot).is_guessable
    *cuts, cut = _cuts(snapshot, np.append(PRECISIONS, snapshot.settings.precision)).tolist()
    description = Description(
        keywords=keywords,
        thresholds=dict.fromkeys(compress(keywords, is_guessable), cut),
        groups={group.name: list(group.members) for group in ledger.groups},
        encoders={kind: version_of(kind) for kind in snapshot.collection.kinds},
        quality=_quality(snapshot, model, Guesses(cut, is_guessable)),
        notes=_notes(snapshot, [keywords[column] for column in model.dated_keywords]),
        cuts=cuts,
    )
    data = model_file.write(description, model.fitted.arrays())
    return Built(data, [_in_words(description.quality), *description.notes])


def _cuts(snapshot: Snapshot, precisions: Floats) -> Floats:
    """For each precision, a cut that gives the project's own guesses.

    Once the doubtful photos are answered, a wide range of cuts does. Of those, this is the nearest to what suits
    photos that nobody has worked on.
    """
    is_guessable = guesses(snapshot).is_guessable
    photos = survey(snapshot)
    open_pairs = photos.sample.values[Guesses(LOWEST_CUT, is_guessable).among(photos.sample)]
    all_pairs = photos.model.scores(steady_sample(block_size(photos.model), photos.photos))[:, is_guessable]
    own = cuts_for(open_pairs, precisions)
    taken = np.append(np.sort(open_pairs), 1)
    highest = taken[np.searchsorted(taken, own)] - _ROUNDING
    return np.maximum(own, np.minimum(cuts_for(all_pairs[all_pairs > LOWEST_CUT], precisions), highest))


def _require_encoders(kinds: list[str]) -> None:
    """Refuse features that a photo outside the collection cannot be given."""
    advice = "Index the project with dinov2 or siglip2 in their place; its labels stay."
    if any(map(is_file, kinds)):
        raise AnnotatorError(f"A model on your own vectors cannot be exported: other photos have none. {advice}")
    if "blobs" in kinds:
        raise AnnotatorError(f"A model on blobs cannot be exported: they are made for one collection. {advice}")


def _quality(snapshot: Snapshot, model: Detectors, rule: Guesses) -> ModelQuality | None:
    """The quality on the check photos or, if those are too few, on all labelled ones."""
    ledger = snapshot.ledger
    checks = snapshot.collection.rows(sorted(ledger.checks))
    is_random = len(checks) >= FEWEST_MEASURED
    rows = at_most(
        _MOST_MEASURED, checks if is_random else np.sort(snapshot.collection.rows(ledger.labels)), fixed_rng()
    )
    if len(rows) < FEWEST_MEASURED:
        return None
    states = model.answers.states(rows)
    is_scored = (states >= NO) & rule.is_guessable
    guessed = (model.scores(rows) > rule.cut) & is_scored
    truth = (states >= YES) & is_scored
    hits = int((truth & guessed).sum())
    precision = hits / max(int(guessed.sum()), 1)
    recall = hits / max(int(truth.sum()), 1)
    return ModelQuality(len(rows), is_random, precision, recall, pair_f1(truth, guessed))


def _in_words(quality: ModelQuality | None) -> str:
    if quality is None:
        return f"The model's quality is not measured: that takes {FEWEST_MEASURED} labelled photos."
    photos = counted(quality.photos, "random check photo" if quality.drawn_at_random else "labelled photo")
    doubt = "" if quality.drawn_at_random else " They were not drawn at random, so other photos may fare differently."
    return (
        f"On {photos}, each left out in turn, {percentage(quality.precision)} of the model's keywords were right, "
        f"and it found {percentage(quality.recall)} of people's.{doubt}"
    )


def _notes(snapshot: Snapshot, dated: list[str]) -> list[str]:
    project_model = snapshot.settings.model
    notes = [f"The collection that it learned from: {checked_line(account(snapshot))} Other photos may fare worse."]
    if project_model != "detectors":
        notes.append(f"The file holds the model detectors, fitted on the same answers, and not {project_model}.")
    if dated:
        notes.append(
            f"In the project, photos taken close in time also vote on {', '.join(dated)}, and the measured quality "
            "counts that. The file holds no dates, so there it goes by the picture alone."
        )
    return notes


FORMAT = ArrayFormat(
    title="The model, to label other photos",
    about="One file with what the model has learned, and no photos. It labels any other folder, with no project.",
    file_name="keywords.model",
    starts=zip_starting_with(rb"model\.json"),
    build=_build,
)
