"""A project's guesses. Tiles, Accept, Progress, every export and the model file take them from here."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from annotator.arrays import Indices
from annotator.keywords import described
from annotator.models.guesses import Guesses
from annotator.models.one_of import at_most_one
from annotator.models.probabilities import Survey, in_blocks, survey_of
from annotator.workflow.learning.checks import photos_between
from annotator.workflow.learning.derived import CORNER_BURST, Derived
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.snapshot import Snapshot

GuessedKeywords = dict[int, dict[str, float]]
"""By photo, its guesses from the best down, with their probabilities."""


@dataclass(frozen=True)
class Guessed:
    """The guesses for some photos, and the errors to expect in those photos."""

    by_photo: GuessedKeywords
    """Every photo with no label is in it, even with no guess."""
    wrong: float
    missing: float


def _survey(snapshot: Snapshot, after: int = 0, through: int | None = None) -> Survey:
    return survey_of(detectors(snapshot), photos_between(snapshot, after, through))


survey = Derived(_survey)
"""Of all photos, or of those in a range of ids."""


def guesses(snapshot: Snapshot, precision: float | None = None, min_probability: float | None = None) -> Guesses:
    """The project's rule, unless another precision or a least probability is asked for."""
    is_guessable = ~np.isin(snapshot.keywords, list(snapshot.never_guessed()))
    if min_probability is not None:
        return Guesses(min_probability, is_guessable)
    precision = snapshot.settings.precision if precision is None else precision
    return Guesses.at_precision(survey(snapshot).sample, precision, is_guessable)


def guesses_at_once(snapshot: Snapshot) -> Guesses:
    """The project's rule. A large collection's cut hardly moves with an answer, so its last survey serves meanwhile."""
    if not (snapshot.collection.is_large and survey.stale(snapshot)):
        return guesses(snapshot)
    last = survey.latest(snapshot, burst=CORNER_BURST).result or survey(snapshot)
    never = [described(keyword, snapshot.ledger.meanings.get(keyword, "")) for keyword in snapshot.never_guessed()]
    precision = snapshot.settings.precision
    find = partial(Guesses.at_precision, last.sample, precision, ~np.isin(last.model.names, never))
    rule = snapshot.results.kept(guesses_at_once, (last, precision, never), find, most=1)
    return guesses(snapshot, min_probability=rule.cut)


def guessed(snapshot: Snapshot, rows: Indices, rule: Guesses | None = None) -> Guessed:
    """The guesses for some photos, by default by the project's rule."""
    rule = rule or guesses(snapshot)
    model = detectors(snapshot)
    collection = snapshot.collection
    labels = snapshot.ledger.labels
    by_photo: GuessedKeywords = {photo: {} for photo in collection.photos(rows) if photo not in labels}
    wrong = missing = 0.0
    for block in in_blocks(model, rows):
        is_guess = at_most_one(rule.among(block), block.values, model.groups)  # a cut below a half would allow several
        places, columns = np.nonzero(is_guess)
        values = block.values[is_guess]
        photos = collection.photos(block.photos[places])
        for at in np.argsort(-values, kind="stable").tolist():
            by_photo.setdefault(photos[at], {})[snapshot.keywords[columns[at]]] = round(float(values[at]), 4)
        wrong += float((1 - values).sum(dtype=float))
        missing += float(block.values.sum(where=block.is_open & ~is_guess, dtype=float))
    return Guessed(by_photo, wrong, missing)
