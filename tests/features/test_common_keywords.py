import numpy as np
import pytest

from annotator.features.common_keywords import common_keywords, common_vectors, vectors_file
from annotator.features.kinds import ENCODERS, TEXT_KIND
from annotator.keywords import distinct
from annotator.workflow.vocabulary.coverage import SCENE_HEADINGS
from tests.features.preparing import prepared


def test_the_list_has_a_thousand_different_keywords_under_shallow_headings():
    names = tuple(keyword.name for keyword in common_keywords())
    headings = {keyword.heading for keyword in common_keywords()}
    assert len(names) >= 1000
    assert distinct(names) == names
    assert not set("".join(names)) & set("();,|")
    assert all(heading and heading.count("|") <= 1 for heading in headings)
    assert headings > SCENE_HEADINGS


@pytest.mark.parametrize("version", [encoder.version for encoder in ENCODERS.values() if encoder.reads_text])
def test_each_text_encoder_ships_vectors_of_this_list(version):
    with np.load(vectors_file(version)) as shipped:
        assert shipped["texts"].tolist() == [keyword.text for keyword in common_keywords()]


def test_the_shipped_vectors_agree_with_the_encoder():
    encoder = prepared(TEXT_KIND)
    for keyword, vector in list(zip(common_keywords(), common_vectors(encoder.version), strict=True))[::250]:
        assert encoder.encode_text(keyword.text) @ vector > 0.99, keyword.name
