"""The project file while it is open."""

import contextlib
import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from annotator import Project
from annotator.project.backups import Backups
from annotator.project.database import ProjectError
from annotator.project.offers import Offer
from annotator.ui.server.single import AppLock
from annotator.workflow.indexing.scan import index
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.driving import free_port
from tests.support.helpers import label

VERSION_1 = Path(__file__).parents[1] / "data" / "project-1.sqlite"
MISHAPS = {
    "was deleted": lambda path, older: path.unlink(),
    "it was empty": lambda path, older: os.truncate(path, 0),
    "cut short": lambda path, older: os.truncate(path, path.stat().st_size - 100),
    "replaced by another file": lambda path, older: shutil.copy(older, path),
    "replaced by another": lambda path, older: older.replace(path),
}


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def is_mirrored(project):
    return dump(Backups(project.database.path).kept()[0]) == dump(project.database.path)


def test_the_backup_equals_the_project_after_every_kind_of_write(project):
    offers = [Offer(1, photo, "check", []) for photo in (1, 2, 3)]
    writes = [
        lambda: project.history.undo(label(project, NAMES[0], "sky"), "owner"),
        lambda: project.settings.update(round_size=7, seed=1),
        lambda: project.settings.update(round_size=8),
        lambda: project.offers.add(offers),
        lambda: project.offers.withdraw(project.offers.all()[:1]),
        project.offers.clear,
        lambda: project.offers.add(offers[1:]),
        lambda: project.catalogue.stand_in(NAMES[1], "twin.dng"),
        lambda: (project.folder / NAMES[2]).rename(project.folder / "moved.jpg"),
        lambda: shutil.copy(SAMPLE_PHOTOS[50], project.folder / NAMES[3]),
        lambda: (project.folder / NAMES[4]).write_bytes(SAMPLE_PHOTOS[4].read_bytes() + b"edited"),
        lambda: index(project, []),
    ]
    for write in writes:
        write()
        assert is_mirrored(project)


@pytest.mark.parametrize("cause", MISHAPS)
def test_an_open_project_restores_itself_and_names_the_cause(project, tmp_path, cause):
    shutil.copy(project.database.path, tmp_path / "older")
    label(project, NAMES[0], "sky")
    MISHAPS[cause](project.database.path, tmp_path / "older")
    label(project, NAMES[1], "sea")
    assert cause in project.restored
    assert is_mirrored(project)
    with Project(project.folder) as reopened:
        assert reopened.labels() == {NAMES[0]: ["sky"], NAMES[1]: ["sea"]}


def test_what_is_in_memory_follows_a_restore_to_an_earlier_state(project, tmp_path):
    workspace = Workspace(project)
    backup = Backups(project.database.path).kept()[0]
    shutil.copy(backup, tmp_path / "earlier")
    label(project, NAMES[0], "sky")
    project.offers.add([Offer(1, 1, "check", [])])
    before = workspace.snapshot()
    shutil.copy(tmp_path / "earlier", backup)
    project.database.path.unlink()
    after = workspace.snapshot()
    assert (after.ledger.labels, after.offers) == ({}, ())
    assert after.results is not before.results


def test_with_no_backup_a_deleted_file_is_named_and_not_made_anew(project):
    shutil.rmtree(project.directory / "backups")
    project.database.path.unlink()
    with pytest.raises(ProjectError, match="was deleted"):
        label(project, 1, "sky")
    assert not project.database.path.exists()


def test_a_write_to_a_file_that_vanishes_meanwhile_is_not_reported_as_saved(project):
    with pytest.raises(ProjectError), project.database.transaction():
        label(project, 1, "sky")
        project.database.path.unlink()
    assert project.labels() == {}


def test_a_first_version_project_is_migrated_also_from_its_backup(make_folder):
    folder = make_folder(6)
    (folder / ".annotator/backups").mkdir()
    shutil.copy(VERSION_1, folder / ".annotator/backups/9000000000.sqlite")
    with Project(folder) as project:
        label(project, NAMES[2], "sky")
        assert len(project.labels()) == 3
        assert is_mirrored(project)


def test_a_first_version_project_that_cannot_be_written_is_still_exported(make_folder, cli, tmp_path, monkeypatch):
    folder = make_folder(6)
    path = shutil.copy(VERSION_1, folder / ".annotator/project.sqlite")
    monkeypatch.setattr(os, "access", lambda file, mode: file != path)  # permissions do not bind the root user
    cli("export", folder, "--format", "csv", "--output", tmp_path / "labels.csv")
    assert "beast" in (tmp_path / "labels.csv").read_text(encoding="utf-8")
    with Project(folder) as project, pytest.raises(ProjectError, match="cannot be written"):
        label(project, 1, "sky")
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_a_second_app_says_where_the_first_runs_and_commands_still_work(project, cli):
    with contextlib.closing(AppLock(project.directory)) as first:
        first.take()
        first.publish("http://127.0.0.1:8600/?secret=hidden")
        assert "already open at http://127.0.0.1:8600/?secret=hidden\n" in cli.error(
            "open", project.folder, "--port", free_port()
        )
        assert cli.json("status", project.folder)["photos"] == 12
