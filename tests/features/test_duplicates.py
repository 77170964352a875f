import numpy as np
import pytest

from annotator.arrays import unit_rows
from annotator.features.duplicates import near_duplicates


@pytest.mark.parametrize("scenes", [0, 1, 40, 2000])
def test_shots_of_one_scene_share_a_group_and_no_others_do(scenes):
    rng = np.random.default_rng(0)
    shots = unit_rows(rng.normal(size=(scenes, 64)) + 0.12 * rng.normal(size=(3, scenes, 64)))
    groups = near_duplicates(shots.reshape(-1, 64), rng).reshape(3, scenes)
    assert (groups == groups[0]).all()
    assert len(set(groups[0])) == scenes
