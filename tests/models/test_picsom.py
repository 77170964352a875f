import math

import numpy as np
import pytest

from annotator.features.vectors import BlobFeatures, Segments
from annotator.models.picsom import PicSOM, best_units, train_map


def test_picsom_follows_the_paper(rng):
    owners = np.repeat(np.arange(9), [3, 4, 5, 2, 6, 4, 3, 5, 4])
    segments = Segments(rng.normal(size=(len(owners), 5)), owners, [np.array([0, 1]), np.array([1, 2, 3, 4])])
    labels = np.array([[1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 0, 0]], bool)
    model = PicSOM(BlobFeatures(np.ones((9, 2)), segments), smoothing=1.5).fit(range(7), labels)
    hits, side = model.hits()
    # For each map and photo, the places of its segments.
    places = [
        [[divmod(unit, side) for unit, count in enumerate(row) for _ in range(int(count))] for row in one_map]
        for one_map in np.split(hits.toarray(), 2, axis=1)
    ]
    assert [len(own) for own in places[1]] == np.bincount(owners).tolist()
    total = sum(math.exp(-(step**2) / 4.5) for step in range(-6, 7)) ** 2
    for photo, keyword in np.ndindex(9, 3):
        value = 0
        for on_map in places:
            for sign, relevant in ((1, True), (-1, False)):
                impulses = [
                    place for other in range(7) if labels[other, keyword] == relevant for place in on_map[other]
                ]
                spread = sum(math.exp(-(math.dist(a, b) ** 2) / 4.5) / total for a in on_map[photo] for b in impulses)
                value += sign * spread / len(impulses)
        assert model.scores([photo])[0, keyword] == pytest.approx(value, abs=1e-5)


def test_a_map_keeps_neighbours_together(rng):
    points = rng.random((2000, 2))
    units = train_map(points, 10, rng)
    grid = units.reshape(10, 10, 2)
    assert max(np.linalg.norm(np.diff(grid, axis=axis), axis=2).max() for axis in (0, 1)) < 0.25
    assert np.linalg.norm(points - units[best_units(points, units)], axis=1).mean() < 0.05
