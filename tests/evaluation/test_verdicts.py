import pytest

from benchmarks.verdicts import share_called_different


@pytest.mark.parametrize("with_reference", [False, True])
def test_random_against_random_is_seldom_called_different(sample, with_reference):
    assert share_called_different(sample, "random", 60, 100, with_reference) <= 0.1


def test_a_real_lead_is_found(sample):
    assert share_called_different(sample, "diverse", 60, 20, with_reference=True) >= 0.5
