import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from annotator import Project
from annotator.features.dinov2 import Dinov2
from annotator.locations import SAMPLE_DATA
from annotator.workflow.indexing import encoding
from annotator.workflow.indexing.scan import index, status, without_features
from tests.conftest import SAMPLE_PHOTOS
from tests.support.driving import free_port
from tests.support.helpers import label

A, B, C = (photo.name for photo in SAMPLE_PHOTOS[:3])


def edit(path):
    Image.open(path).rotate(90).save(path)


def test_sub_folders_copies_and_unreadable_files_are_counted(cli, make_folder):
    folder = make_folder(3, cached=False)
    (folder / "trip").mkdir()
    shutil.copy(SAMPLE_PHOTOS[5], folder / "trip/new.JPG")
    shutil.copy(folder / A, folder / "trip/copy.jpg")
    (folder / "cut.jpg").write_bytes(SAMPLE_PHOTOS[6].read_bytes()[:4000])
    (folder / "empty.png").touch()
    before = {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}
    result = cli.json("index", folder)
    assert (result["photos"], result["duplicates"]) == (4, 1)
    reasons = {file["path"]: file["reason"] for file in result["unreadable"]}
    assert "cut short" in reasons.pop("cut.jpg")
    assert reasons == {"empty.png": "The file is empty."}
    assert cli.json("status", folder) == result
    assert before == {path: path.read_bytes() for path in before}


def test_an_interrupted_run_goes_on_where_it_stopped(make_folder, monkeypatch):
    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(encoding, "_SAVE_EVERY_SECONDS", 0)
    totals = []
    with Project(make_folder(10, cached=False), create=True) as project:
        with pytest.raises(KeyboardInterrupt):
            index(project, ["dinov2"], interrupt)
        index(project, ["dinov2"], lambda done, total: totals.append(total))
        assert set(totals) == {6}
        assert (status(project)["photos"], without_features(project)) == (10, [])


def test_labels_follow_a_photo_that_moves_without_encoding_it_again(project, monkeypatch):
    label(project, A, "sky")
    (project.folder / "trip").mkdir()
    (project.folder / A).rename(project.folder / "trip/renamed.jpg")
    monkeypatch.setattr(Dinov2, "encode", None)
    index(project, ["dinov2"])
    assert project.labels() == {"trip/renamed.jpg": ["sky"]}


def test_labels_follow_photos_that_swap_names_or_give_theirs_to_a_newcomer(project):
    for name in (A, B, C):
        label(project, name, name)
    for old, new in [(A, "spare.jpg"), (B, A), ("spare.jpg", B), (C, "moved.jpg")]:
        (project.folder / old).rename(project.folder / new)
    shutil.copy(SAMPLE_PHOTOS[50], project.folder / C)
    index(project, [])
    assert project.labels() == {A: [B], B: [A], "moved.jpg": [C]}


def test_a_photo_edited_in_place_keeps_its_label_even_if_it_had_a_copy(project):
    shutil.copy(project.folder / B, project.folder / "copy.jpg")
    index(project, [])
    for name in (A, B):
        label(project, name, name)
        edit(project.folder / name)
    index(project, ["dinov2"])
    assert project.labels() == {A: [A], B: [B], "copy.jpg": [B]}
    assert without_features(project) == []


def test_a_missing_photo_keeps_its_label_until_it_is_back(project, tmp_path):
    label(project, A, "sky")
    (project.folder / A).rename(tmp_path / A)
    index(project, [])
    assert (status(project)["photos"], status(project)["missing"]) == (11, 1)
    (tmp_path / A).rename(project.folder / "back.jpg")
    index(project, [])
    assert project.labels() == {"back.jpg": ["sky"]}


def test_a_users_own_vectors_serve_as_features(cli, make_folder, tmp_path):
    folder = make_folder(5, cached=False)
    cli("index", folder, "--features", SAMPLE_DATA / "dinov2.npz", "--project", tmp_path / "elsewhere")
    with Project(folder, tmp_path / "elsewhere") as project:
        assert without_features(project) == []
    assert not (folder / ".annotator").exists()


@pytest.mark.parametrize("command", ["index", "open"])
def test_an_empty_folder_gets_a_plain_message_and_stays_empty(cli, tmp_path, command):
    assert "There are no photos in" in cli.error(command, tmp_path, *(["--port", free_port()] * (command == "open")))
    assert not list(tmp_path.iterdir())


def test_the_hubs_offline_mode_gets_a_plain_message(make_folder, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub"), "ANNOTATOR_CACHE": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "annotator", "index", make_folder(2, cached=False)]
    result = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Error: Could not download the encoder facebook/dinov2-small: downloads are")
    assert len(result.stderr.splitlines()) == 1


def test_a_photo_that_is_copied_and_then_edited_keeps_its_label(project):
    label(project, A, "sky")
    shutil.copy(project.folder / A, project.folder / "original.jpg")
    Image.open(project.folder / A).point(lambda value: 0.8 * value).save(project.folder / A)
    index(project, [])
    assert project.labels() == {A: ["sky"], "original.jpg": ["sky"]}
