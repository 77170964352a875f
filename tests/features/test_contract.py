"""What every encoder in the registry must do."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from annotator.features.cache import FeatureCache
from annotator.features.encoder import PHOTO_SIDE
from annotator.features.kinds import ENCODERS, offered_kinds
from annotator.images.decode import decode
from tests.conftest import SAMPLE_PHOTOS
from tests.features.preparing import prepared

METHOD = Path(__file__).parents[2] / "docs" / "reference" / "method.md"
PHOTOS = SAMPLE_PHOTOS[::100]


@pytest.fixture(scope="module", params=offered_kinds([]))
def encoder(request):
    """A superseded one would be a large download for the same code."""
    return prepared(request.param)


@pytest.fixture(scope="module")
def vectors(encoder):
    return np.array([encoder.encode(decode(path, PHOTO_SIDE)) for path in PHOTOS])


def test_each_photo_gets_a_finite_vector_of_its_own(vectors):
    assert vectors.ndim == 2
    assert np.isfinite(vectors).all()
    assert len(np.unique(vectors, axis=0)) == len(PHOTOS) > 1


def test_a_photo_gets_the_same_vector_every_time(encoder, vectors):
    assert np.array_equal(encoder.encode(decode(PHOTOS[0], PHOTO_SIDE)), vectors[0])


@pytest.mark.parametrize("size", [(1, 1), (PHOTO_SIDE, 1), (3, PHOTO_SIDE)])
def test_a_black_image_of_an_odd_size_gets_a_finite_vector_of_the_same_width(encoder, vectors, size):
    vector = encoder.encode(Image.new("RGB", size))
    assert vector.shape == vectors[0].shape
    assert np.isfinite(vector).all()


@pytest.mark.parametrize("count", [1, len(PHOTOS)])
def test_the_vectors_make_features_that_models_can_use(encoder, vectors, tmp_path, count):
    features = encoder.features(vectors[:count].astype(np.float32), FeatureCache(tmp_path), "project")
    rows = np.arange(count)
    likelihoods = features.log_likelihood(rows, rows)
    assert len(features) == count
    assert likelihoods.shape == (count, count)
    assert np.isfinite(likelihoods).all()
    assert np.isfinite(features.cosines(rows, rows)).all()
    assert (features.text is not None) == encoder.reads_text


@pytest.mark.parametrize("attribute", ["version", "title"])
def test_no_two_encoders_share_a_name(attribute):
    assert len({getattr(encoder, attribute) for encoder in ENCODERS.values()}) == len(ENCODERS)


def test_the_help_describes_every_encoder(cli):
    printed = " ".join(cli("index", "--help").stdout.split())
    for name, encoder in ENCODERS.items():
        assert f"{name}: {encoder.summary}" in printed


@pytest.mark.parametrize("name", ENCODERS)
def test_every_encoder_is_in_the_table_of_methods(name):
    assert f"| `{name}` |" in METHOD.read_text(encoding="utf-8")
