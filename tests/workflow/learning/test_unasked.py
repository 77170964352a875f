"""The model takes nobody's silence for a no."""

import numpy as np
import pytest

from annotator.features.cache import FeatureCache
from annotator.project.ledger import Entry
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.history.review import doubtful
from annotator.workflow.learning.guessing import guessed
from annotator.workflow.rounds.sweep import next_grid
from annotator.workflow.transfer.exporting.training_set import training_set
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import REFERENCE, ids, label, label_from_reference

LATE = {"bird", "fish", "flower", "building", "water", "sky"}


@pytest.fixture
def project(make_project):
    return make_project(356)


@pytest.fixture
def read_names(project, monkeypatch, tmp_path):
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path / "no-encoder"))
    seed_with_sample_vectors(FeatureCache(project.cache), ["siglip2"])
    return lambda: project.settings.update(features=["dinov2", "siglip2"])


def label_without(project, names, left_out):
    photos = ids(project)
    with project.history.change("import", "owner") as change:
        change.add(Entry(photos[name], keywords=frozenset(REFERENCE[name]) - left_out) for name in names)
    return change.uid


def guesses_of(project, keywords):
    """Whether each guess of these keywords is right, by photo and keyword."""
    snapshot = Workspace(project).snapshot()
    by_photo = guessed(snapshot, snapshot.collection.present).by_photo
    pairs = [(name, keyword) for name, photo in ids(project).items() for keyword in by_photo.get(photo, ())]
    return {(name, keyword): keyword in REFERENCE[name] for name, keyword in pairs if keyword in keywords}


def test_a_keyword_made_late_has_as_many_right_guesses_as_with_no_label(project, read_names):
    read_names()
    upkeep.add(project, "owner", "\n".join(sorted(set().union(*REFERENCE.values()) - LATE)))
    labels = label_without(project, NAMES[::2], LATE)
    upkeep.add(project, "owner", "\n".join(LATE))
    late = sum(guesses_of(project, LATE).values())
    project.history.undo(labels, "owner")
    assert late >= 0.9 * sum(guesses_of(project, LATE).values()) > 30


@pytest.mark.parametrize("has_names", [False, True])
@pytest.mark.parametrize("examples", [0, 1, 3])
def test_the_first_page_of_a_late_keyword_is_not_wrongly_ticked(project, read_names, has_names, examples):
    if has_names:
        read_names()
    label_without(project, NAMES[::2], {"bird"})
    upkeep.add(project, "owner", "bird")
    birds = [name for name in NAMES if "bird" in REFERENCE[name]]
    for name in birds[:examples]:
        label(project, name, "bird", kind="yes")
    grid = next_grid(Workspace(project).snapshot(), "bird")
    ticked = [project.catalogue.path(photo) for photo, tick in zip(grid.photos, grid.answers, strict=True) if tick]
    assert len(set(ticked) - set(birds)) <= 2
    assert grid.left == len(NAMES) - examples


def test_a_library_that_is_tagged_in_part_teaches_at_once_and_gets_guesses_for_what_its_tags_lack(cli, project, rng):
    tags = {
        name: [keyword for keyword in REFERENCE[name] if rng.random() < 0.85]
        for name in NAMES[::4] + NAMES[1::4] + NAMES[2::4]
    }
    for name, keywords in tags.items():
        (project.folder / f"{name}.txt").write_text(", ".join(keywords))
    cli("import", project.folder, "--from", "captions")
    ledger = project.history.ledger()
    assert not ledger.labels
    project.settings.update(precision=0.6)
    guesses = guesses_of(project, ledger.counts)
    on_tagged = [is_right for (name, _), is_right in guesses.items() if tags.get(name)]
    on_others = [is_right for (name, _), is_right in guesses.items() if name not in tags]
    assert len(on_tagged) >= 10 and len(on_others) >= 20
    assert np.mean(on_tagged) > 0.4 and np.mean(on_tagged + on_others) > 0.6
    examples = training_set(Workspace(project).snapshot(), 0, None, with_places=False).examples
    assert {answer for example in examples for answer in example.answers.values()} == {True, None}


def test_review_takes_only_an_answered_no_for_an_omission(project):
    fish = [name for name in NAMES if "fish" in REFERENCE[name]]
    early = fish[::4]
    label_without(project, early, {"fish"})
    label_from_reference(project, [name for name in NAMES if name not in early])

    def listed():
        return set(doubtful(Workspace(project).snapshot())) & {ids(project)[name] for name in early}

    unasked = listed()
    for name in early:
        label(project, name, "fish", kind="no")
    assert not unasked
    assert listed()


def test_review_lists_keywords_that_were_added_wrongly(project):
    label_from_reference(project, NAMES)
    wrongly = {"tool": "fish", "fish": "building", "monument": "mammal", "space": "bird", "music": "water"}
    spoiled = set()
    for kind, keyword in wrongly.items():
        name = next(name for name in NAMES if name.startswith(kind) and keyword not in REFERENCE[name])
        label(project, name, *REFERENCE[name], keyword)
        spoiled.add(ids(project)[name])
    listed = doubtful(Workspace(project).snapshot())
    assert len(spoiled.intersection(listed)) >= 3
    assert len(listed) < len(NAMES) / 8
