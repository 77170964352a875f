import numpy as np

from annotator.features.common_keywords import VECTORS, common_keywords, common_vectors
from annotator.features.siglip import Siglip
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


def test_the_shipped_vectors_are_of_this_list_and_this_encoder():
    with np.load(VECTORS) as shipped:
        assert shipped["texts"].tolist() == [keyword.text for keyword in common_keywords()]
        assert shipped["version"] == Siglip.version


def test_the_shipped_vectors_agree_with_the_encoder():
    siglip = prepared("siglip")
    for keyword, vector in list(zip(common_keywords(), common_vectors(), strict=True))[::250]:
        assert siglip.encode_text(keyword.text) @ vector > 0.99, keyword.name
