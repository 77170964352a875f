import numpy as np
import pytest
from annotator.evaluation.account import tally
from annotator.evaluation.audit import audit


def audited(rng, true_rate):
    chances = rng.beta(0.3, 1.5, (60, 15))
    truth = rng.random(chances.shape) < true_rate(chances)
    return chances, audit(chances, truth, np.ones_like(truth))


def test_honest_probabilities_are_rarely_overruled(rng):
    assert np.mean([audited(rng, lambda chances: chances)[1].disagrees for _ in range(300)]) < 0.05


def test_too_low_probabilities_are_corrected_to_the_rate_found(rng):
    chances, result = audited(rng, np.sqrt)
    counts = tally(chances, np.ones(chances.shape, dtype=bool))
    assert result.disagrees
    assert result.corrected(counts).total().missing == pytest.approx(result.missing.found, rel=0.02)
