import numpy as np
import pytest
from PIL import Image

from annotator.arrays import unit_rows
from annotator.features.centred import Centred
from annotator.features.duplicates import near_duplicates
from annotator.features.vectors import Features
from annotator.images.fingerprint import fingerprint, layouts
from annotator.locations import SAMPLE_DATA
from benchmarks.stacks import shot


def as_they_are(vectors):
    return Features(Centred.of(vectors, mean=np.zeros(vectors.shape[1], np.float32)))


@pytest.mark.parametrize("scenes", [0, 1, 40, 2000])
def test_shots_of_one_scene_share_a_group_and_no_others_do(scenes):
    rng = np.random.default_rng(0)
    shots = unit_rows(rng.normal(size=(scenes, 64)) + 0.12 * rng.normal(size=(3, scenes, 64)))
    groups = near_duplicates(as_they_are(shots.reshape(-1, 64)), np.ones((3 * scenes, 1)), rng).reshape(3, scenes)
    assert (groups == groups[0]).all()
    assert len(set(groups[0])) == scenes


def test_photos_of_one_subject_are_grouped_only_if_they_are_laid_out_alike():
    rng = np.random.default_rng(0)
    scene, other = (Image.open(path) for path in sorted(SAMPLE_DATA.rglob("*.jpg"))[:2])
    prints = [fingerprint(shot(each, rng)) for each in (scene, scene, other)]
    vectors = unit_rows(np.eye(4) + 1)  # every cosine is 6/7
    assert near_duplicates(as_they_are(vectors), layouts([*prints, None]), rng).tolist() == [0, 0, 1, 2]
    assert near_duplicates(as_they_are(vectors[[0, 0]]), layouts([prints[0], None]), rng).tolist() == [0, 0]


def test_twins_are_found_in_a_collection_that_is_split_by_its_main_axes():
    rng = np.random.default_rng(0)
    scenes = unit_rows(rng.normal(size=(1500, 100)))
    vectors = unit_rows(np.vstack([scenes, scenes + rng.normal(scale=0.01, size=scenes.shape)]))
    groups = near_duplicates(as_they_are(vectors), np.full((len(vectors), 4), np.nan), rng)
    assert (groups[:1500] == groups[1500:]).mean() > 0.99
    assert len(set(groups[:1500])) == 1500
