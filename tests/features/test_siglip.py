import csv
import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from annotator import Project
from annotator.locations import SAMPLE_DATA
from annotator.workflow.indexing.scan import without_features
from tests.conftest import SAMPLE_PHOTOS
from tests.features.preparing import prepared
from tests.support.driving import Labeller, Server, eventually
from tests.support.helpers import REFERENCE
from tests.support.vectors import cosines


@pytest.fixture(autouse=True, scope="module")
def siglip():
    return prepared("siglip")


def test_photos_agree_with_independently_computed_vectors(shared):
    assert cosines("siglip", shared / "corel5k/photos/images", shared / "corel5k/siglip.npz", 400).min() >= 0.95


def test_texts_agree_with_transformers(siglip):
    """The file holds SiglipModel.get_text_features of texts padded to 64 tokens, from transformers 5.27."""
    with np.load(Path(__file__).parents[1] / "data" / "siglip_texts.npz") as kept:
        for text, vector in zip(kept["texts"].tolist(), kept["vectors"], strict=True):
            assert siglip.encode_text(text) @ vector > 0.99, text


@pytest.fixture
def mixed(make_folder):
    return make_folder(SAMPLE_PHOTOS[::18])


def test_a_data_sets_keyword_names_do_without_labels(cli, mixed):
    rows = [[path.name, "; ".join(REFERENCE[path.name])] for path in mixed.glob("*.jpg")]
    with (mixed / "reference.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["image", "keywords"], *rows])
    options = ["--features", "siglip", "--model", "detectors", "--initial", 0, "--rounds", 0, "--seeds", 1]
    first = cli.json("simulate", mixed, "--strategy", "random", *options)[0]
    assert first["labels"] == 0
    assert first["f1"] > 0.4


def test_a_pasted_list_gives_suggestions_before_the_first_label(cli, mixed, page):
    with Server("open", mixed) as server, Project(mixed) as project:
        page.goto(server.url + "project")
        page.get_by_role("tab", name="Encoders").click()
        expect(page.get_by_text("815 MB")).to_be_visible()
        page.get_by_role("button", name="Switch SigLIP on").click()
        eventually(lambda: "siglip" in project.settings.read().features and not without_features(project), 120)
        page.goto(server.url + "keywords")
        names = [row["keyword"] for row in csv.DictReader((SAMPLE_DATA / "vocabulary.csv").read_text().splitlines())]
        page.get_by_label("One keyword a line").fill("\n".join(names))
        page.get_by_role("button", name="Add these keywords").click()
        eventually(lambda: project.history.ledger().counts)
        person = Labeller(page, server.url)
        expect(page.locator("#suggestions .chance")).to_have_count(9)
        assert set(person.suggestions()[:4]) & set(REFERENCE[person.photo()])
    automatic = [json.loads(line) for line in cli("export", mixed, "--auto", "--format", "jsonl").stdout.splitlines()]
    assert np.mean([bool(set(row["keywords"]) & set(REFERENCE[row["file_name"]])) for row in automatic]) > 0.7
    best = cli.json("search", mixed, "a wild animal with fur", "--limit", 1)[0]["image"]
    assert "animal" in REFERENCE[best]
