import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from streamlit.testing.v1 import AppTest

from annotator import AnnotatorError, load_model
from annotator.workflow.indexing.scan import index
from annotator.workflow.transfer.exporting.formats.base import Layout
from annotator.workflow.transfer.exporting.training_export import export_folder
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.features.preparing import prepared
from tests.support.exiftool import exiftool
from tests.support.helpers import label, label_from_reference


def export(cli, project, output, *options):
    """Each photo's row, with its split, by the path of its original."""
    cli("export", project.folder, "--format", "dataset", "--output", output, *options)
    rows = {}
    for file in output.glob("*/metadata.jsonl"):
        for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            rows[row["original"]] = row | {"split": file.parent.name}
    return rows


def test_it_holds_peoples_answers_and_keeps_unknown_apart_from_no(cli, project, tmp_path):
    label(project, NAMES[0], "bird")
    label(project, NAMES[1], "sky", kind="yes")
    label(project, NAMES[2], "bird", kind="no")
    output = tmp_path / "set"
    rows = export(cli, project, output, "--keep-metadata")
    assert (output / "keywords.txt").read_text() == "bird\nsky\n"
    assert [rows[name]["labels"] for name in sorted(rows)] == [[1, -1], [-1, 1], [0, -1]]
    for name, row in rows.items():
        assert (output / row["split"] / row["file_name"]).read_bytes() == (project.folder / name).read_bytes()
    card = (output / "README.md").read_text()
    assert "There is no test split" in card and "| bird | 1 | 1 | 1 |" in card


def test_only_check_photos_are_tested_and_near_duplicates_are_never_parted(cli, project, tmp_path):
    prepared("dinov2")
    for name in NAMES[:2]:
        Image.open(project.folder / name).save(project.folder / f"again-{name}", quality=80)
    index(project, ["dinov2"])
    label(project, NAMES[0], "animal", reason="check")
    for name in [*NAMES[1:5], f"again-{NAMES[0]}", f"again-{NAMES[1]}"]:
        label(project, name, "animal")
    draws = [export(cli, project, tmp_path / str(seed), "--seed", seed) for seed in range(8)]
    for rows in draws:
        assert [name for name, row in rows.items() if row["split"] == "test"] == [NAMES[0]]
        assert f"again-{NAMES[0]}" not in rows
        assert rows[NAMES[1]]["split"] == rows[f"again-{NAMES[1]}"]["split"]
    assert {rows[NAMES[1]]["split"] for rows in draws} == {"train", "validation"}
    assert export(cli, project, tmp_path / "again", "--seed", 3) == draws[3]
    card = (tmp_path / "0/README.md").read_text()
    assert "too few to measure" in card and "nearly the same as a test photo" in card


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
def test_copies_keep_their_pixels_and_orientation_and_nothing_private(cli, project, tmp_path, suffix):
    original = project.folder / "Clinic visit" / f"a.{suffix}"
    original.parent.mkdir()
    Image.open(project.folder / NAMES[0]).crop((0, 0, 90, 60)).save(original, progressive=True)
    secrets = ["-Artist=SECRET", "-SerialNumber=SECRET", "-XMP:Subject=SECRET", "-GPSLatitude=48", "-Orientation#=6"]
    exiftool("-overwrite_original", *secrets, "-Comment=SECRET", original)
    if suffix == "jpg":
        original.write_bytes(original.read_bytes() + b"a motion photo's video, with SECRET")
    index(project, ["dinov2"])
    label(project, f"Clinic visit/a.{suffix}", "bird")
    export(cli, project, tmp_path / "set")
    [copy] = tmp_path.glob(f"set/*/*.{suffix}")
    assert "GPS" not in exiftool(copy)
    for file in filter(Path.is_file, (tmp_path / "set").rglob("*")):
        assert not re.search(b"SECRET|Clinic", file.read_bytes())
    before, after = (np.asarray(ImageOps.exif_transpose(Image.open(file))) for file in (original, copy))
    assert after.shape[:2] == (90, 60)
    assert np.array_equal(before, after)


def test_every_class_is_in_validation_and_shots_of_one_minute_stay_together(cli, make_project, tmp_path):
    project = make_project(40)
    classes = ["fox"] * 4 + ["lynx"] * 4 + ["empty"] * 32
    for name, keyword in zip(NAMES, classes, strict=False):
        label(project, name, keyword)
    photos = project.catalogue.paths()
    project.catalogue.keep_dates(
        {photos[name]: 1.6e9 + at // 2 * 3600 + at % 2 * 20 for at, name in enumerate(NAMES[:40])}
    )
    for seed in range(5):
        rows = export(cli, project, tmp_path / str(seed), "--seed", seed)
        splits = [rows[name]["split"] for name in NAMES[:40]]
        assert splits[::2] == splits[1::2]
        assert set(zip(classes, splits, strict=True)) == set(product(classes, ["train", "validation"]))


def test_a_group_becomes_class_folders_whatever_its_members_are_called(cli, project, tmp_path):
    for name, keyword in zip(NAMES, ["../up", "AC/DC", "other"], strict=False):
        label(project, name, keyword)
    cli("keywords", "group", project.folder, "Kind", "../up", "AC/DC")
    export(cli, project, tmp_path / "set", "--group", "kind")
    assert {file.parent.name for file in tmp_path.glob("set/train/*/*.jpg")} == {"%2E.%2Fup", "AC%2FDC"}
    assert "not in exactly one class: 1 photo" in (tmp_path / "set/README.md").read_text()
    command = ["export", project.folder, "--format", "dataset", "--output", tmp_path / "other"]
    assert "The project has: Kind" in cli.error(*command, "--group", "Season")


def test_nothing_is_written_among_other_things_or_in_a_dry_run(cli, project, tmp_path):
    command = ["export", project.folder, "--format", "dataset", "--output"]
    assert "No photo has answers" in cli.error(*command, tmp_path / "set")
    label(project, NAMES[0], "sky")
    before = set(tmp_path.glob("*")) | set(project.folder.glob("*"))
    assert "not an empty folder" in cli.error(*command, tmp_path)
    assert "among the photos" in cli.error(*command, project.folder / "set")
    assert "no --auto" in cli.error(*command, tmp_path / "set", "--auto")
    assert "README.md" in cli(*command, tmp_path / "set", "--dry-run").stdout
    assert set(tmp_path.glob("*")) | set(project.folder.glob("*")) == before


def test_a_rare_format_becomes_a_jpeg_and_a_failure_leaves_the_folder_empty(project, tmp_path):
    Image.open(project.folder / NAMES[0]).save(tmp_path / "a.gif")
    photos = {"train/a.gif.jpg": tmp_path / "a.gif"}
    export_folder(project, Layout(photos, {}, []), tmp_path / "whole", dry_run=False)
    assert Image.open(tmp_path / "whole/train/a.gif.jpg").format == "JPEG"
    photos["test/gone.jpg"] = tmp_path / "gone.jpg"
    with pytest.raises(AnnotatorError, match=r"gone\.jpg"):
        export_folder(project, Layout(photos, {"README.md": ""}, []), tmp_path / "half", dry_run=False)
    assert not list((tmp_path / "half").iterdir())


def test_exported_vectors_give_the_same_features_again(cli, project, tmp_path):
    before = Workspace(project).snapshot().collection.features.vectors
    command = ["export", project.folder, "--format", "vectors", "--output", tmp_path]
    cli(*command)
    assert np.load(tmp_path / "vectors.npz")["names"].tolist() == NAMES[:12]
    cli("index", project.folder, "--features", tmp_path / "vectors.npz")
    collection = Workspace(project).snapshot().collection
    assert collection.kinds != ["dinov2"]
    assert collection.features.vectors == pytest.approx(before)
    assert "this project reads" in cli.error(*command)


def test_the_export_page_makes_the_files_and_writes_the_folder(project, tmp_path, monkeypatch):
    label_from_reference(project, NAMES[:11])
    workspace = Workspace(project)
    downloads = {}
    monkeypatch.setattr("annotator.ui.state.workspace", lambda: workspace)
    monkeypatch.setattr("streamlit.download_button", lambda _, data, name, **options: downloads.update({name: data}))
    script = "from annotator.ui import state\nfrom annotator.ui.panels import exporting\n"
    panel = AppTest.from_string(f"{script}exporting.show(state.workspace().snapshot(), None)", default_timeout=60).run()
    for name in ("vectors", "model"):
        panel.selectbox[0].set_value(name).run().button[0].click().run()
    assert "On 11 labelled photos" in panel.info[0].value
    (tmp_path / "m").write_bytes(downloads["keywords.model"])
    assert "animal" in load_model(tmp_path / "m").keywords and downloads["vectors.npz"]
    panel.selectbox[0].set_value("dataset").run().text_input[0].set_value(str(tmp_path / "set")).run()
    assert panel.button[0].click().run().success and len(list(tmp_path.glob("set/*/*.jpg"))) == 11
    monkeypatch.setattr("annotator.ui.panels.exporting._DOUBLE_CLICK_SECONDS", 0)
    assert "not an empty folder" in panel.button[0].click().run().error[0].value
