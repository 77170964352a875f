import pytest

from annotator.keywords import described
from annotator.models.names import prompt
from annotator.workflow.learning.learned import detectors
from annotator.workflow.live.demo import answer_round
from annotator.workflow.vocabulary import upkeep
from tests.features.preparing import prepared
from tests.support.helpers import REFERENCE


@pytest.mark.parametrize("keyword", ["sea_lion", "sea-lion", "SeaLion", "Animals|Sea lion"])
def test_joined_words_are_read_apart(keyword):
    assert prompt(keyword) == prompt("sea lion") == "sea lion"


def test_a_slash_is_part_of_the_name():
    assert prompt("AC/DC") == prompt("Bands|AC/DC") == "ac/dc"
    assert prompt(described("Bands|AC/DC", "rock/metal")) == "ac/dc, rock/metal"


@pytest.mark.parametrize(
    ("meaning", "read"),
    [
        ("", "mouse"),
        ("A rodent.", "mouse, a rodent"),
        ("A rodent; not a computer's.", "mouse, a rodent"),
        ("A rodent (not counting rats)", "mouse, a rodent"),
        ("Not a computer's.", "mouse"),
        ("Wired or not |\nwith buttons", "mouse, wired or not with buttons"),
    ],
)
def test_a_meaning_is_read_after_the_name_and_without_its_exceptions(meaning, read):
    assert prompt(described("Things|mouse", meaning)) == prompt(read)


def test_a_changed_meaning_takes_effect_at_once(demo):
    prepared("siglip2")
    upkeep.add(demo.project, "owner", "K7")
    answer_round(demo, "owner")
    for meaning, keyword in [("A parrot", "bird"), ("A mill with sails", "windmill")]:
        upkeep.describe(demo.project, "owner", "K7", meaning)
        snapshot = demo.snapshot()
        collection = snapshot.collection
        best = detectors(snapshot).likeliest(collection.present, snapshot.column["K7"], 1)[0]
        assert keyword in REFERENCE[collection.paths[best]]
