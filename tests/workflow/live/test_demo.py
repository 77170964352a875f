import numpy as np
import pytest

from annotator.errors import AnnotatorError
from annotator.features.download import HubFile
from annotator.workflow.gallery.search import Query, search
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.suggestions import suggestions
from annotator.workflow.live.demo import answer_round, open_demo
from annotator.workflow.vocabulary import upkeep
from tests.support.rounds import full_queue


@pytest.fixture(autouse=True)
def no_encoder_on_the_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path))
    monkeypatch.setattr(HubFile, "download", lambda source: pytest.fail(f"{source.name} was fetched unasked"))


def first_suggestions(snapshot, photos):
    return [ranked[0].keyword for ranked in suggestions(snapshot, photos)]


def test_the_demo_suggests_well_before_the_first_label(demo):
    snapshot = demo.snapshot()
    reference = snapshot.ledger.reference
    photos = sorted(reference.keys() - snapshot.ledger.test_photos)
    firsts = zip(photos, first_suggestions(snapshot, photos), strict=True)
    assert np.mean([keyword in reference[photo].keywords for photo, keyword in firsts]) > 0.7


def test_a_typed_keyword_has_no_name_evidence_and_downloads_nothing(demo):
    upkeep.add(demo.project, "owner", "penguin")
    snapshot = demo.snapshot()
    model = detectors(snapshot)
    penguin, bird = snapshot.column["penguin"], snapshot.column["bird"]
    assert model.known_keywords()[[penguin, bird]].tolist() == [False, True]
    chances = model.scores(snapshot.collection.present)
    assert np.isfinite(chances).all()
    assert chances[:, penguin].max() < 0.5


def test_a_search_by_free_text_says_what_it_needs_and_downloads_nothing(demo):
    with pytest.raises(AnnotatorError, match="needs the encoder itself"):
        search(demo.snapshot(), Query("a penguin on ice"))


@pytest.mark.parametrize(
    ("stored", "expected"),
    [(["dinov2", "siglip"], ["dinov2", "siglip2"]), (["blobs"], ["blobs"]), (["dinov2"], ["dinov2"])],
    ids=["with an encoder that does not ship", "with the paper's preset", "with the text encoder switched off"],
)
def test_an_existing_demo_keeps_its_labels_and_needs_no_download(demo, stored, expected):
    assert answer_round(demo, "owner")
    labels = demo.project.history.ledger().labels
    demo.project.settings.update(features=stored)
    with open_demo(demo.project.directory) as reopened:
        assert reopened.settings.read().features == expected
        assert reopened.history.ledger().labels == labels != {}


def test_sky_is_suggested_for_a_windmill_against_the_sky(demo):
    [suggested] = suggestions(demo.snapshot(), full_queue(demo, "tab")[:1])
    assert {"windmill", "sky"} <= {suggestion.keyword for suggestion in suggested}
