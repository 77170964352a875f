import contextlib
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


def _flip(path, at, bit):
    data = bytearray(path.read_bytes())
    data[at] ^= bit
    path.write_bytes(data)


def _place_in(project, table_or_index, text):
    """Where a text stands in the first page of a table or an index."""
    [(page,)] = project.database.query("SELECT rootpage FROM sqlite_master WHERE name = ?", table_or_index)
    [(size,)] = project.database.query("PRAGMA page_size")
    return project.database.path.read_bytes().index(text, (page - 1) * size, page * size)


@pytest.mark.parametrize(("text", "bit"), [(b"diverse", 0x80), (b'"diverse', 0x01)], ids=["not UTF-8", "not JSON"])
def test_a_flipped_bit_in_a_text_is_restored(project, cli, caplog, text, bit):
    project.settings.update(strategy="diverse")
    label(project, NAMES[0], "sky")
    _flip(project.database.path, _place_in(project, "settings", text), bit)
    with contextlib.suppress(AnnotatorError):  # which asks to try again
        Project(project.folder).close()
    assert "restored from its backup" in caplog.text
    assert cli.json("status", project.folder)["labelled"] == 1


def test_a_flipped_bit_in_an_index_is_restored(project):
    project.settings.update(strategy="diverse")
    label(project, NAMES[0], "sky")
    _flip(project.database.path, _place_in(project, "sqlite_autoindex_settings_1", b"strategy"), 0x01)
    assert backups.is_sound(project.database.path, is_quick=True)
    with Project(project.folder) as opened, pytest.raises(AnnotatorError, match="restored from its backup"):
        opened.database.query("DELETE FROM settings WHERE value = '\"diverse\"'")
    assert backups.is_sound(project.database.path)
    with Project(project.folder) as opened:
        assert opened.labels() == {NAMES[0]: ["sky"]}


def test_a_new_backup_does_not_take_over_a_damaged_index(project, monkeypatch):
    project.settings.update(strategy="diverse")
    _flip(project.database.path, _place_in(project, "sqlite_autoindex_settings_1", b"strategy"), 0x01)
    monkeypatch.setattr(backups, "RENEWED_AFTER_SECONDS", -10)
    with Project(project.folder) as opened:
        assert "was damaged" in opened.restored
    assert all(map(backups.is_sound, Backups(project.database.path).kept()))
