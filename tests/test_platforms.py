"""What differs on Windows and macOS, as far as it can be played on any system."""

import gc
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

import pytest

from annotator import AnnotatorError, Project
from annotator.cli.wildcards import expanded
from annotator.file_names import escaped
from annotator.files import write_file
from annotator.project.database import ProjectError, existing
from tests.conftest import NAMES
from tests.support.helpers import label, label_from_reference
from tests.support.windows import refuse_open_files


@pytest.mark.parametrize(
    "keyword", ["con", "NUL", "Aux.cable", "com1", "LPT² .x", "etc.", "a:b", "Places|Spain", "50%"]
)
def test_a_class_folder_has_a_name_that_windows_takes(keyword):
    name = escaped(keyword)
    assert name.partition(".")[0].strip().upper() not in {"CON", "NUL", "AUX", "COM1", "LPT²"}
    assert not set(name) & set('<>:"/\\|?*')
    assert not name.endswith((".", " "))
    assert unquote(name) == keyword


def test_ordinary_names_stay_and_long_ones_fit_and_differ(tmp_path):
    assert [escaped(name) for name in ("console", "com10", "café")] == ["console", "com10", "café"]
    for ending in "ab":
        (tmp_path / escaped("猫" * 199 + ending)).mkdir()


def test_a_file_that_is_held_open_is_replaced_once_it_is_free_or_else_left_whole(tmp_path, monkeypatch):
    path = tmp_path / "labels.csv"
    path.write_bytes(b"old")
    refuse_open_files(monkeypatch)
    with path.open("rb") as held:
        with pytest.raises(AnnotatorError, match="another program has it open"):
            write_file(path, b"new")
        assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
        monkeypatch.setattr("time.sleep", lambda seconds: held.close())
        write_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_project_that_met_damage_lets_go_of_its_file_before_it_is_restored(project, monkeypatch, request):
    gc.disable()  # or else it may close a forgotten connection by chance
    request.addfinalizer(gc.enable)
    label(project, NAMES[0], "sky")
    path = project.database.path
    before = path.stat()
    path.write_bytes(bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # so that SQLite is the first to notice
    refuse_open_files(monkeypatch)
    with pytest.raises(ProjectError, match="damaged") as caught:
        project.catalogue.paths()
    assert project.labels() == {NAMES[0]: ["sky"]}
    assert isinstance(caught.value.__cause__, sqlite3.Error), "its traceback still refers to the old connection"


@pytest.mark.parametrize("path", [r"C:\Fotos #1\50% é?\project.sqlite", r"\\nas\photos\project.sqlite"])
def test_sqlite_is_given_a_windows_path_unchanged(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(path).touch()  # here it is one odd name
    sqlite3.connect(existing(PureWindowsPath(path)), uri=True).close()


@pytest.mark.parametrize("export_format", ["embedded", "dataset"])
def test_the_photo_folder_is_known_under_another_spelling(project, cli, monkeypatch, export_format):
    label(project, NAMES[0], "sky")
    original = (project.folder / NAMES[0]).read_bytes()
    capitals = project.folder.with_name("PHOTOS")
    capitals.symlink_to(project.folder)
    monkeypatch.setattr(Path, "resolve", Path.absolute)  # as on macOS, where it keeps the case that was typed
    output = capitals / "set" if export_format == "dataset" else capitals
    message = cli.error("export", project.folder, "--format", export_format, "--output", output)
    assert "Originals are never modified" in message or "among the photos" in message
    assert (project.folder / NAMES[0]).read_bytes() == original


def test_on_windows_only_the_files_of_predict_are_patterns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/ann")
    for name in ("2019 [a].jpg", "2020.jpg"):
        Path(name).touch()
    assert expanded(["index", "~/photos", "--exclude", "20*"]) == ["index", "/home/ann/photos", "--exclude", "20*"]
    assert expanded(["predict", "m", "*[a].jpg", "*0.jpg"]) == ["predict", "m", "2019 [a].jpg", "2020.jpg"]


def test_a_project_moves_between_systems_that_store_accents_differently(make_folder, cli):
    folder = make_folder(2)
    (folder / NAMES[0]).rename(folder / "caf\u00e9.jpg")
    cli("index", folder)
    with Project(folder) as project:
        label(project, "caf\u00e9.jpg", "sky")
    (folder / "caf\u00e9.jpg").rename(folder / "cafe\u0301.jpg")
    assert "cafe\u0301.jpg,sky" in cli("export", folder).stdout


def test_predictions_are_utf_8_whatever_the_code_page(project, cli, tmp_path):
    label_from_reference(project, NAMES[:12])
    cli("export", project.folder, "--format", "model", "--output", tmp_path / "keywords.model")
    photo = shutil.copy(project.folder / NAMES[0], tmp_path / "море.jpg")
    command = [sys.executable, "-m", "annotator", "predict", tmp_path / "keywords.model", photo]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "море.jpg" in printed.decode()
