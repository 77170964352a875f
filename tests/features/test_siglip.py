import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer

from annotator import Project
from annotator.features.cache import FeatureCache
from annotator.features.common_keywords import common_keywords
from annotator.features.download import HubFile
from annotator.features.kinds import ENCODERS, joined, read_vectors
from annotator.features.network import encoder_file
from annotator.features.siglip import END_TOKEN, TOKENS
from annotator.locations import SAMPLE_DATA
from annotator.models.names import prompt
from annotator.workflow.indexing.scan import without_features
from tests.conftest import SAMPLE_PHOTOS
from tests.features.preparing import prepared
from tests.support.driving import Labeller, Server, eventually
from tests.support.helpers import REFERENCE
from tests.support.vectors import cosines


@pytest.fixture(autouse=True, scope="module")
def siglip():
    return prepared("siglip2")


def test_the_shipped_vectors_are_this_encoders():
    assert cosines("siglip2", SAMPLE_DATA / "images", SAMPLE_DATA / "siglip2.npz", 120).min() > 0.99


def test_texts_are_tokenised_as_the_publishers_file_has_it(siglip):
    published = Tokenizer.from_file(str(siglip.words.download())).compile()
    assert siglip.tokens("A photo of Größe") == published.encode("a photo of größe").ids
    assert siglip.tokens("dog " * 2000) == [*published.encode("dog " * 2000).ids[: TOKENS - 1], END_TOKEN]
    awkward = ["", "  two\t\n  gaps ", "雪の中の犬", "собака 🐕‍🦺 𓃡", "كلب", "<b>a</b> ▁\0\"'", "a" * 150]
    for text in awkward + [keyword.text.lower() for keyword in common_keywords()[::10]]:
        assert siglip.tokens(text) == published.encode(text).ids, text


def test_reading_a_text_leaves_the_networks_out_of_memory(siglip, tmp_path):
    script = """
import pathlib, sys, numpy, psutil
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS

def megabytes():
    return psutil.Process().memory_info().rss // 10**6

siglip = ENCODERS["siglip2"]
features = siglip.features(numpy.eye(3, 768, dtype="f"), FeatureCache(pathlib.Path(sys.argv[1])), "project")
before = megabytes()
siglip.encode_text("a dog")
in_use = megabytes() - before
features.embed(["a cat"])
print(in_use, megabytes() - before)
"""
    siglip.encode_text("")  # files of an earlier layout are converted here
    in_use, afterwards = map(int, subprocess.check_output([sys.executable, "-c", script, tmp_path]).split())
    assert in_use < 300  # the table of tokens alone has 393
    assert afterwards < in_use - 50


def test_a_damaged_copy_of_the_vocabulary_is_made_again(siglip, tmp_path, monkeypatch):
    published = siglip.words.download()
    tokens = siglip.tokens("a windmill")
    monkeypatch.setattr(HubFile, "download", lambda _: published)
    monkeypatch.setenv("ANNOTATOR_CACHE", str(tmp_path))
    (tmp_path / "encoders").mkdir()
    encoder_file(f"{siglip.version}-pieces.sqlite").write_bytes(b"damaged" * 1000)
    assert siglip.tokens("a windmill") == tokens


@pytest.mark.parametrize("names", [["Fisch", "Windmühle"], ["pez", "molino de viento"]])
def test_names_in_other_languages_find_their_photos(siglip, names):
    paths, vectors = read_vectors(SAMPLE_DATA / "siglip2.npz")
    for name, keyword in zip(names, ["fish", "windmill"], strict=True):
        best = np.argsort(-vectors @ siglip.encode_text(prompt(name)))[:3]
        assert all(keyword in REFERENCE[paths[row]] for row in best), name


def test_the_better_of_two_encoders_reads_the_texts(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(3, 768)).astype(np.float32)
    for kinds in (["siglip", "siglip2"], ["siglip2", "siglip"]):
        parts = {kind: ENCODERS[kind].features(vectors.copy(), FeatureCache(tmp_path), "project") for kind in kinds}
        assert joined(parts).text is parts["siglip2"]


@pytest.fixture
def mixed(make_folder):
    return make_folder(SAMPLE_PHOTOS[::18])


def test_a_data_sets_keyword_names_do_without_labels(cli, mixed):
    rows = [[path.name, "; ".join(REFERENCE[path.name])] for path in mixed.glob("*.jpg")]
    with (mixed / "reference.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["image", "keywords"], *rows])
    options = ["--features", "siglip2", "--model", "detectors", "--initial", 0, "--rounds", 0, "--seeds", 1]
    first = cli.json("simulate", mixed, "--strategy", "random", *options)[0]
    assert first["labels"] == 0
    assert first["map"] > 0.7  # five test photos are too few for the F1 at a threshold


def test_a_pasted_list_gives_suggestions_before_the_first_label(cli, mixed, page):
    with Server("open", mixed) as server, Project(mixed) as project:
        page.goto(server.url + "project")
        page.get_by_role("tab", name="Encoders").click()
        expect(page.get_by_text("1535 MB")).to_be_visible()
        expect(page.get_by_role("button", name="Switch SigLIP on")).to_have_count(0)
        page.get_by_role("button", name="Switch SigLIP 2 on").click()
        eventually(lambda: "siglip2" in project.settings.read().features and not without_features(project), 120)
        page.goto(server.url + "keywords")
        names = [row["keyword"] for row in csv.DictReader((SAMPLE_DATA / "vocabulary.csv").read_text().splitlines())]
        page.get_by_label("One keyword a line").fill("\n".join(names))
        page.get_by_role("button", name="Add as keywords").click()
        eventually(lambda: project.history.ledger().counts)
        person = Labeller(page, server.url)
        expect(page.locator("#suggestions .chance")).to_have_count(9)
        assert set(person.suggestions()[:4]) & set(REFERENCE[person.photo()])
    automatic = [json.loads(line) for line in cli("export", mixed, "--auto", "--format", "jsonl").stdout.splitlines()]
    are_right = [keyword in REFERENCE[row["file_name"]] for row in automatic for keyword in row["keywords"]]
    assert len(are_right) >= 10
    assert np.mean(are_right) > 0.8
    best = cli.json("search", mixed, "a wild animal with fur", "--limit", 1)[0]["image"]
    assert "animal" in REFERENCE[best]
