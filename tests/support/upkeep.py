"""Labels with a hierarchy and a near duplicate, for the tests that change keywords."""

from tests.conftest import SAMPLE_PHOTOS
from tests.support.helpers import label

A, B, C = (path.name for path in SAMPLE_PHOTOS[:3])
BEFORE = {A: ["Places", "tree"], B: ["Places|Spain", "tree", "trees"]}


def with_labels(project):
    for path, keywords in BEFORE.items():
        label(project, path, *keywords)
    return project
