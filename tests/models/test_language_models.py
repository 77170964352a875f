"""The fast models against literal loops over the equations of Jin, Chai & Si."""

import math

import numpy as np
import pytest

from annotator import Features
from annotator.features.vectors import BlobFeatures
from annotator.models.language import CLM, CLMFL, RLM

PHOTOS, LABELLED, KEYWORDS = 11, 7, 5


@pytest.fixture
def labels(rng):
    return rng.random((LABELLED, KEYWORDS)) < 0.45


def literal_clmfl(likelihoods, w, tau, steps):
    """One photo. likelihoods[i] is p(photo | labelled photo i), and w[i][j] says whether that one has keyword j."""
    images, words = range(len(w)), range(len(w[0]))
    eta = [tau * sum(w[i][j] for i in images) / len(w) for j in words]
    mu = [tau - eta[j] for j in words]
    weights = list(likelihoods)
    for _ in range(steps + 1):
        posterior = [weight / sum(weights) for weight in weights]
        p = [(eta[j] + sum(posterior[i] * w[i][j] for i in images)) / (tau + 1) for j in words]  # Eq. 6'
        weights = [
            likelihoods[i] * math.prod(p[j] ** (w[i][j] + eta[j]) * (1 - p[j]) ** (1 - w[i][j] + mu[j]) for j in words)
            for i in images
        ]  # Eq. 5'
    return p


def embedding_likelihoods(vectors, photo):
    centred = vectors - vectors.mean(axis=0)
    unit = [row / math.sqrt(sum(row**2)) for row in centred]
    return [math.exp(20 * sum(unit[photo] * unit[i])) for i in range(LABELLED)]


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_clmfl_follows_the_paper(rng, labels, steps):
    vectors = rng.normal(size=(PHOTOS, 60))
    model = CLMFL(Features(vectors), prior_strength=0.4, steps=steps).fit(range(LABELLED), labels)
    for photo, fast in enumerate(model.scores(range(PHOTOS))):
        slow = literal_clmfl(embedding_likelihoods(vectors, photo), labels.astype(int).tolist(), 0.4, steps)
        assert fast == pytest.approx(slow, abs=1e-4)


def test_confidence_is_the_mean_first_pass_probability_above_a_half(rng, labels):
    vectors = rng.normal(size=(PHOTOS, 60))
    labels[0] = False
    confidence = CLMFL(Features(vectors)).fit(range(LABELLED), labels).confidence(np.arange(PHOTOS))
    for photo in range(PHOTOS):
        first_pass = literal_clmfl(embedding_likelihoods(vectors, photo), labels.astype(int).tolist(), 0.03, 0)
        sure = [p for p in first_pass if p > 0.5]
        assert confidence[photo] == pytest.approx(sum(sure) / len(sure) if sure else 0, abs=1e-4)
    assert confidence[0] == 0


@pytest.fixture
def counts(rng):
    return rng.poisson(0.9, (PHOTOS, 13)) + (np.arange(PHOTOS) == 0)[:, None]


@pytest.fixture
def blobs(counts):
    return BlobFeatures(counts).smoothed(0.6, np.arange(LABELLED))


def smoothed(rows, i, j, weight):
    """Eq. 2, for words and for blobs."""
    return (1 - weight) * rows[i][j] / sum(rows[i]) + weight * sum(row[j] for row in rows) / sum(map(sum, rows))


def blob_likelihoods(counts, photo):
    labelled = counts[:LABELLED].tolist()
    return [math.prod(smoothed(labelled, i, j, 0.6) ** n for j, n in enumerate(counts[photo])) for i in range(LABELLED)]


def test_rlm_follows_the_paper(counts, blobs, labels):
    labels[:, 0] |= ~labels.any(axis=1)
    w = labels.astype(int).tolist()
    for photo, fast in enumerate(RLM(blobs, word_smoothing=0.2).fit(range(LABELLED), labels).scores(range(PHOTOS))):
        likelihoods = blob_likelihoods(counts, photo)
        joint = [
            sum(smoothed(w, i, k, 0.2) * likelihoods[i] for i in range(LABELLED)) for k in range(KEYWORDS)
        ]  # Eq. 1
        assert fast == pytest.approx([value / sum(joint) for value in joint], abs=1e-4)


@pytest.mark.parametrize("steps", [1, 3])
def test_clm_follows_the_paper(counts, blobs, labels, steps):
    w, images, words = labels.astype(int).tolist(), range(LABELLED), range(KEYWORDS)
    alpha = [0.4 * sum(w[i][j] for i in images) / sum(map(sum, w)) for j in words]
    for photo, fast in enumerate(CLM(blobs, 0.4, steps).fit(images, labels).scores(range(PHOTOS))):
        weights = likelihoods = blob_likelihoods(counts, photo)
        for _ in range(steps + 1):
            raw = [alpha[j] + sum(weights[i] / sum(weights) * w[i][j] for i in images) for j in words]
            p = [value / sum(raw) for value in raw]  # Eq. 6
            weights = [likelihoods[i] * math.prod(p[j] ** (w[i][j] + alpha[j]) for j in words) for i in images]  # Eq. 5
        assert fast == pytest.approx(p, abs=1e-4)


def test_clmfl_follows_the_paper_on_blobs(counts, blobs, labels):
    for photo, fast in enumerate(CLMFL(blobs).fit(range(LABELLED), labels).scores(range(PHOTOS))):
        slow = literal_clmfl(blob_likelihoods(counts, photo), labels.astype(int).tolist(), 0.03, 2)
        assert fast == pytest.approx(slow, abs=1e-4)
