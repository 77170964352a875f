import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from annotator import AnnotatorError, Project, load_model
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS
from annotator.formats.model_file import LATEST
from annotator.images.decode import content_id
from annotator.project.ledger import Entry
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.indexing.scan import index
from annotator.workflow.learning.guessing import guessed
from annotator.workflow.learning.learned import detectors
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.features.preparing import prepared
from tests.support.helpers import REFERENCE, ids, label, label_from_reference
from tests.support.vectors import add_mirrored, seed_from

KEPT = Path(__file__).parents[2] / "data" / "keywords-1.model"
SPREAD = SAMPLE_PHOTOS[::9]


def model_chances(snapshot, rows, keywords):
    return detectors(snapshot).scores(rows)[:, [snapshot.column[keyword] for keyword in keywords]]


def export(cli, project, file):
    return cli.json("export", project.folder, "--format", "model", "--output", file)


@pytest.mark.parametrize("kinds", [["dinov2"], ["dinov2", "siglip2"]], ids="+".join)
def test_new_photos_get_the_probabilities_that_they_have_inside_the_project(cli, make_folder, tmp_path, kinds):
    for kind in kinds:
        prepared(kind)
    folder = make_folder(SPREAD)
    seed_with_sample_vectors(FeatureCache(folder / ".annotator" / "cache"), kinds)
    (folder / "new").mkdir()
    for photo in (SAMPLE_PHOTOS[1], SAMPLE_PHOTOS[100]):
        ImageOps.mirror(Image.open(photo)).save(folder / "new" / photo.name)
    elsewhere = shutil.copytree(folder / "new", tmp_path / "elsewhere")
    (elsewhere / "cut.jpg").write_bytes(b"no photo")
    with Project(folder, create=True) as project:
        project.settings.update(features=kinds)
        index(project, kinds)
        label_from_reference(project, [photo.name for photo in SPREAD[::2]])
        for photo in SPREAD[1::2]:
            label(project, photo.name, "sky", kind="yes" if "sky" in REFERENCE[photo.name] else "no")
        cli("keywords", "group", folder, "Kind", "animal", "building")
        cli("keywords", "never-guess", folder, "grass")
        export(cli, project, tmp_path / "m")
        snapshot = Workspace(project).snapshot()
        photos = [photo for path, photo in sorted(ids(project).items()) if path.startswith("new/")]
        keywords = sorted(snapshot.ledger.counts.keys() - {"grass"})
        inside = model_chances(snapshot, snapshot.collection.rows(photos), keywords)
        guesses = guessed(snapshot, snapshot.collection.rows(photos)).by_photo
    content = (tmp_path / "m").read_bytes()
    assert b".jpg" not in content and str(tmp_path).encode() not in content
    shutil.rmtree(folder)

    result = cli("predict", tmp_path / "m", elsewhere, tmp_path / "gone.jpg", "--json")
    assert "cut.jpg" in result.stderr and "gone.jpg" in result.stderr
    for row, photo, expected in zip(json.loads(result.stdout), photos, inside, strict=True):
        assert row["probabilities"] == pytest.approx(dict(zip(keywords, expected.tolist(), strict=True)), abs=2e-4)
        assert row["keywords"] == list(guesses[photo])
    assert any(guesses.values())
    assert list(load_model(tmp_path / "m").encoders) == kinds


def test_a_file_of_the_first_format_gives_what_it_gave(tmp_path):
    """The figures are those that the project, with dinov2 and siglip, gave on the day of the export.

    A change of the detectors' formulas that fails this needs another `model_file.LATEST`, with the old ones kept.
    """
    cache = FeatureCache(tmp_path)
    seed_with_sample_vectors(cache)
    seed_from(KEPT.with_suffix(".siglip.npz"), cache)
    model = load_model(KEPT)
    expected = json.loads(KEPT.with_suffix(".json").read_text())
    found = model.from_cache(cache, [content_id(SAMPLE_PHOTOS[NAMES.index(name)]) for name in expected])
    assert found == pytest.approx(np.array(list(expected.values())), abs=1e-3)
    assert model.groups == {"Kind": ["animal", "building"]} and list(model.encoders) == ["dinov2", "siglip"]


def test_a_file_of_the_second_format_gives_what_it_gave(tmp_path):
    """The figures are those that the project, with dinov2 and siglip2, gave on the day of the export."""
    file = KEPT.with_name("keywords-2.model")
    cache = FeatureCache(tmp_path)
    seed_with_sample_vectors(cache, ["dinov2", "siglip2"])
    model = load_model(file)
    expected = json.loads(file.with_suffix(".json").read_text())
    found = model.from_cache(cache, [content_id(SAMPLE_PHOTOS[NAMES.index(name)]) for name in expected])
    assert found == pytest.approx(np.array(list(expected.values())), abs=2e-3)
    assert model.groups == {"Kind": ["animal", "building"]} and "grass" not in model.keywords


def test_a_least_probability_replaces_the_thresholds_and_a_table_is_printed(cli, project, tmp_path):
    prepared("dinov2")
    label_from_reference(project, NAMES[:8])
    export(cli, project, tmp_path / "m")
    [sure] = load_model(tmp_path / "m").predict(SAMPLE_PHOTOS[9], min_probability=0.3)
    assert sure.keywords == [name for name, chance in sure.probabilities.items() if chance >= 0.3] != []
    table = cli("predict", tmp_path / "m", SAMPLE_PHOTOS[9], "--min-probability", 0.3).stdout
    assert "animal" in table.splitlines()[1].partition(",")[2]
    assert "no photo that can be read" in cli.error("predict", tmp_path / "m", tmp_path / "gone")


def test_a_precision_replaces_the_projects_own(cli, taught, tmp_path):
    prepared("dinov2")
    photos = [taught.folder / name for name in add_mirrored(taught, SAMPLE_PHOTOS[1::72])]
    export(cli, taught, tmp_path / "m")
    counts = []
    for precision in (0.7, 0.95):
        rows = cli.json("predict", tmp_path / "m", *photos, "--precision", precision)
        table = cli("export", taught.folder, "--auto", "--format", "jsonl", "--precision", precision).stdout
        inside = {row["file_name"]: list(row.get("probabilities", ())) for row in map(json.loads, table.splitlines())}
        assert [set(row["keywords"]) for row in rows] == [set(inside.get(photo.name, ())) for photo in photos]
        counts.append(sum(len(row["keywords"]) for row in rows))
    assert counts[0] > counts[1]
    assert "only one" in cli.error("predict", tmp_path / "m", photos[0], "--precision", 0.9, "--min-probability", 0.9)
    with pytest.raises(AnnotatorError, match="Export the model again"):
        load_model(KEPT).predict([], precision=0.9)


def test_the_quality_is_that_of_the_check_photos_each_left_out(cli, make_project, tmp_path):
    project = make_project(SPREAD)
    checks = [photo.name for photo in SPREAD[::2]]
    label_from_reference(project, [photo.name for photo in SPREAD[1::2]])
    assert "not drawn at random" in export(cli, project, tmp_path / "m")["notices"][0]
    for name in checks:
        label(project, name, *REFERENCE[name], reason="check")
    export(cli, project, tmp_path / "m")
    model = load_model(tmp_path / "m")
    snapshot = Workspace(project).snapshot()
    photos = [ids(project)[name] for name in checks]
    scores = model_chances(snapshot, snapshot.collection.rows(photos), model.keywords)
    is_guess = scores > list(model.thresholds.values())
    answers = np.array([[snapshot.ledger.answer(photo, name) for name in model.keywords] for photo in photos])
    right, wrong = (np.sum(is_guess & (answers == answer)) for answer in (True, False))
    assert (model.quality.photos, model.quality.drawn_at_random) == (20, True)
    assert model.quality.precision == pytest.approx(right / (right + wrong))
    assert model.quality.recall == pytest.approx(right / np.sum(answers == 1))


def test_the_export_says_what_the_file_lacks(cli, make_project, tmp_path):
    project = make_project(120)
    photos = np.random.default_rng(0).permutation(list(ids(project).values())).tolist()
    project.catalogue.keep_dates({photo: 1e9 + 60 * at + 1e7 * (at // 20) for at, photo in enumerate(photos)})
    with project.history.change("import", "owner") as change:
        change.add(
            Entry(photo, keywords=frozenset([["Spain", "Peru"][at // 20 % 2]])) for at, photo in enumerate(photos)
        )
    project.settings.update(model="clmfl")
    _, checked, other_model, dated = export(cli, project, tmp_path / "m")["notices"]
    assert "not clmfl" in other_model and "Spain" in dated
    assert load_model(tmp_path / "m").notes == [checked, other_model, dated]
    assert "Every photo is fully answered" in checked


def test_a_model_that_could_not_keyword_other_photos_is_not_written(cli, make_project, tmp_path):
    project = make_project(3)
    command = ["export", project.folder, "--format", "model", "--output", tmp_path / "m"]
    assert "no model yet" in cli.error(*command)
    label_from_reference(project, NAMES[:2])
    assert "needs --output" in cli.error(*command[:-2])
    assert "named like a photo" in cli.error(*command[:-1], project.folder / NAMES[0])
    cli("export", project.folder, "--format", "vectors", "--output", tmp_path / "own.npz")
    cli("index", project.folder, "--features", tmp_path / "own.npz")
    assert "your own vectors" in cli.error(*command)
    project.settings.update(features=["blobs"])
    with pytest.raises(AnnotatorError, match="on blobs"):
        FORMATS["model"].build(project, Workspace(project).snapshot())
    assert not (tmp_path / "m").exists()


def test_a_cut_damaged_or_foreign_file_is_refused(cli, tmp_path):
    whole = KEPT.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (200, len(whole) // 2)]
    np.savez(tmp_path / "foreign.npz", names=["a"])
    for content in (b"", whole[:-30], *flipped, (tmp_path / "foreign.npz").read_bytes(), SAMPLE_PHOTOS[0].read_bytes()):
        (tmp_path / "m").write_bytes(content)
        assert "damaged, cut short, or no model" in cli.error("predict", tmp_path / "m", SAMPLE_PHOTOS[0])
    assert "Cannot read" in cli.error("predict", tmp_path / "gone", SAMPLE_PHOTOS[0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": LATEST + 1}, f"version {LATEST + 1} and this release reads up to {LATEST}"),
        ({"version": 2}, "damaged"),
        ({"encoders": {"dinov2": "other-2"}}, f"other-2, and this release has {ENCODERS['dinov2'].version}"),
        ({"encoders": {"later": "later-1"}}, "no such encoder"),
        ({"keywords": ["animal", "building"]}, "damaged"),
        ({"thresholds": None}, "damaged"),
    ],
)
def test_a_file_that_this_release_cannot_follow_is_refused(tmp_path, change, message):
    with zipfile.ZipFile(KEPT) as kept, zipfile.ZipFile(tmp_path / "m", "w") as changed:
        changed.writestr("model.json", json.dumps(json.loads(kept.read("model.json")) | change))
        changed.writestr("arrays.safetensors", kept.read("arrays.safetensors"))
    with pytest.raises(AnnotatorError, match=message):
        load_model(tmp_path / "m")
