import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import AnnotatorError, Project
from annotator.project import backups
from annotator.project.backups import Backups
from annotator.workflow.indexing.scan import index
from annotator.workflow.vocabulary import upkeep
from tests.conftest import SAMPLE_PHOTOS
from tests.support.helpers import label, label_from_reference

NAMES = [path.name for path in SAMPLE_PHOTOS]
DAMAGES = {
    "header": lambda path: path.write_bytes(b"junk" + path.read_bytes()[4:]),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": Path.unlink,
    "one page": lambda path: path.write_bytes(path.read_bytes()[:4096] + bytes(4096) + path.read_bytes()[8192:]),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_project_is_restored_with_every_label(project, cli, caplog, damage):
    label_from_reference(project, NAMES[:8])
    project.history.undo(label(project, NAMES[9], "a slip"), "owner")
    upkeep.rename(project, "owner", "animal", "beast")
    project.settings.update(round_size=7)
    (project.folder / NAMES[0]).write_bytes(SAMPLE_PHOTOS[0].read_bytes() + b"edited")
    index(project, [])
    before = (project.labels(), project.settings.read(), project.catalogue.photos())
    DAMAGES[damage](project.database.path)
    assert cli.json("status", project.folder)["labelled"] == 8
    assert "restored from its backup" in caplog.text
    with Project(project.folder) as restored:
        assert (restored.labels(), restored.settings.read(), restored.catalogue.photos()) == before
        assert not restored.restored
    assert len([*project.directory.glob("project.damaged-*")]) == (damage != "deleted")


def test_where_an_older_backup_has_to_serve_the_missing_labels_are_named(project, monkeypatch):
    label(project, NAMES[0], "sky")
    monkeypatch.setattr(backups, "RENEWED_AFTER_SECONDS", -10)
    Project(project.folder).close()
    label(project, NAMES[1], "sea")
    DAMAGES["header"](Backups(project.database.path).kept()[0])
    DAMAGES["one page"](project.database.path)
    with Project(project.folder) as restored:
        assert f"is missing: the answers for 1 photo ({NAMES[1]})" in restored.restored
        assert restored.labels() == {NAMES[0]: ["sky"]}


def test_three_backups_are_kept(project, monkeypatch):
    monkeypatch.setattr(backups, "RENEWED_AFTER_SECONDS", -10)
    for _ in range(5):
        Project(project.folder).close()
    assert len([*(project.directory / "backups").iterdir()]) == 3


def test_a_file_that_the_user_has_put_back_gets_a_backup_of_its_own(project, tmp_path):
    shutil.copy(project.database.path, tmp_path / "older")
    label(project, NAMES[0], "sky")
    shutil.copy(tmp_path / "older", project.database.path)
    with Project(project.folder) as older:
        label(older, NAMES[1], "sea")
    project.database.path.unlink()
    with Project(project.folder) as restored:
        assert restored.labels() == {NAMES[1]: ["sea"]}


def test_with_no_sound_backup_the_damaged_file_is_left_alone(project, cli):
    shutil.rmtree(project.directory / "backups")
    DAMAGES["header"](project.database.path)
    before = project.database.path.read_bytes()
    assert "no sound backup" in cli.error("status", project.folder)
    assert project.database.path.read_bytes() == before


def test_whichever_sector_is_overwritten_the_labels_come_back_or_the_cause_is_named(project):
    label_from_reference(project, NAMES[:12])
    before, sound = project.labels(), project.database.path.read_bytes()

    @given(st.integers(0, len(sound) // 512 - 1), st.sampled_from([b"\0", b"\xff", b"x"]))
    def overwrite(sector, filler):
        project.database.path.write_bytes(sound[: 512 * sector] + 512 * filler + sound[512 * (sector + 1) :])
        try:
            with Project(project.folder) as opened:
                assert opened.labels() == before
        except AnnotatorError as error:
            assert "damaged" in str(error)

    overwrite()
