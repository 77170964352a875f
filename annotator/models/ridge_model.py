"""What the detectors have been taught, and the ridge that is kept in step with it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Arrays, Bools, Floats, Indices, indices, prefixed, unprefixed
from annotator.features.vectors import Features
from annotator.models.base import Model
from annotator.models.corrections import Answers, Corrector
from annotator.models.ridge import Ridge, ridge_for
from annotator.models.text_prior import TextPrior


class RidgeModel(Model):
    """Labels, names and partial answers. However they arrive, the result is that of a fresh fit, but for rounding.

    The ridge's first target is always 1, which lets the others be centred afterwards on today's means.
    Every cached property, a subclass's too, is dropped when anything is taught.
    """

    _ridge: Ridge

    def __init__(self, features: Features) -> None:
        super().__init__(features)
        self.fit(self.photos, self.labels)

    def fit(self, photos: ArrayLike, labels: ArrayLike, keywords: Sequence[str] = ()) -> Self:
        super().fit(photos, labels)
        self.partial_answers = {}
        self._fit_ridge()
        self.name_keywords(keywords)
        return self

    def learn_all(self, photos: Indices, labels: Bools) -> None:
        is_new = ~np.isin(photos, self.photos)
        known = photos[~is_new]
        before = self.labels[self.rows_of(known)]
        super().learn_all(photos, labels)
        if not self._refit_if_outgrown():
            after = labels[~is_new]
            columns = np.flatnonzero((after != before).any(axis=0))
            if len(columns):
                self._ridge.retarget(known, 1 + columns, after[:, columns].astype(float) - before[:, columns])
            if is_new.any():
                self._ridge.add(photos[is_new], _targets(labels[is_new]))
        self._outdate()

    def forget(self, photo: int) -> None:
        targets = _targets(self.labels[self.photos == photo])
        super().forget(photo)
        if not self._refit_if_outgrown():
            self._ridge.remove(indices([photo]), targets)
        self._outdate()

    def rearrange(self, sources: Indices) -> None:
        super().rearrange(sources)
        self._ridge.rearrange(np.append(0, np.where(sources < 0, -1, 1 + sources)))
        self._corrector.rearrange(sources)
        moved = {column: self.partial_answers.get(source) for column, source in enumerate(sources.tolist())}
        self.partial_answers = {column: by_photo for column, by_photo in moved.items() if by_photo}
        self._name(())

    def name_keywords(self, keywords: Sequence[str]) -> None:
        super().name_keywords(keywords)
        self._name(keywords)

    def learn_partial(self, answers: Answers) -> None:
        if answers != self.partial_answers:
            changed = [column for column in self.partial_answers if answers.get(column) != self.partial_answers[column]]
            self.partial_answers = {column: dict(by_photo) for column, by_photo in answers.items() if by_photo}
            self._outdate(changed)

    def arrays(self) -> Arrays:
        """All that `restore` needs."""
        answers = [(column, *pair) for column, by_photo in self.partial_answers.items() for pair in by_photo.items()]
        return {
            "photos": self.photos,
            "labels": self.labels,
            "names": np.array(self.names, str),
            "answers": np.array(answers, np.intp),
            **prefixed("ridge", self._ridge.arrays()),
            **prefixed("corrector", self._corrector.arrays()),
            **prefixed("text", self._text.state() if self._text else {}),
        }

    def restore(self, arrays: Arrays) -> bool:
        """Become the model that gave these arrays. False if the encoder now reads the names otherwise."""
        self.photos = arrays["photos"]
        self.labels = arrays["labels"]
        self._ridge = ridge_for(len(self.photos)).restored(self.features, unprefixed("ridge", arrays))
        self._corrector.restore(unprefixed("corrector", arrays))
        answers: dict[int, dict[int, bool]] = {}
        for column, photo, is_yes in arrays["answers"].tolist():
            answers.setdefault(column, {})[photo] = bool(is_yes)
        self.partial_answers = answers
        text = unprefixed("text", arrays)
        self._name(arrays["names"].tolist(), text)
        return self._text.is_restored if self._text else not text

    def _name(self, keywords: Sequence[str], stored: Arrays | None = None) -> None:
        self.names = list(keywords)
        prior = TextPrior(self.features.text, keywords, stored) if self.features.text and len(keywords) else None
        self._text = prior if prior and prior.is_read.any() else None
        self._outdate()

    def _fit_ridge(self) -> None:
        vars(self).pop("_ridge", None)  # two at once may not fit in memory
        self._ridge = ridge_for(len(self.photos))(self.features, self.photos, _targets(self.labels))
        self._corrector = Corrector()

    def _refit_if_outgrown(self) -> bool:
        """Fit afresh if the number of labels now calls for the other kind of ridge."""
        is_outgrown = not isinstance(self._ridge, ridge_for(len(self.photos)))
        if is_outgrown:
            self._fit_ridge()
        return is_outgrown

    def _held_out_errors(self, rows: Indices) -> Floats:
        """Some labels minus the scores of a fit without each, (n_rows, n_keywords)."""
        return self._centred(self._ridge.held_out_errors(self.photos[rows], _targets(self.labels[rows])))

    def _centred(self, values: Floats) -> Floats:
        """The ridge's (n, 1 + n_keywords) values as they would be for labels minus their means, (n, n_keywords)."""
        centred = values[:, 1:].astype(np.float32)
        centred -= values[:, :1].astype(np.float32) * self._means
        return centred

    @cached_property
    def _weights(self) -> Floats:
        """(n_support, n_keywords)"""
        return self._centred(self._ridge.weights)

    @cached_property
    def _means(self) -> Floats:
        """The share of complete labels that have each keyword, (n_keywords,)."""
        return self.labels.sum(axis=0, dtype=np.int32).astype(np.float32) / max(len(self.labels), 1)

    @cached_property
    def _examples(self) -> Floats:
        """The number of photos known to have each keyword, from complete and partial labels, (n_keywords,)."""
        counts = np.round(self._means * len(self.labels))
        for column, by_photo in self.partial_answers.items():
            counts[column] += sum(by_photo.values())
        return counts

    def _outdate(self, corrections: list[int] | None = None) -> None:
        """Drop the cached properties, and the corrections of these keywords or of all."""
        self._corrector.outdate(corrections)
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)


def _targets(labels: Bools) -> Bools:
    """The ridge's targets for labels: a 1, then a 0 or 1 for each keyword, (n_photos, 1 + n_keywords)."""
    return np.insert(labels, 0, True, axis=1)
