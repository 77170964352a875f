"""An export passes by the photos that an earlier one left as they should be, and no others."""

import os
import shutil
from pathlib import Path

import pytest

from annotator import Project
from annotator.formats import xmp
from annotator.formats.belongings import Belongings
from annotator.workflow.indexing.scan import index
from annotator.workflow.transfer.exporting.exports import ProjectKeywords
from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.vocabulary import upkeep
from tests.conftest import SAMPLE_PHOTOS
from tests.support.helpers import ids, label

A, B = (path.name for path in SAMPLE_PHOTOS[:2])


@pytest.fixture
def labelled(make_folder):
    with Project(make_folder(2), create=True) as project:
        index(project, [])
        label(project, A, "gull", "AC/DC")
        label(project, B, "sky")
        yield project


def export(project, name="xmp", guesses=(), **options):
    automatic = {ids(project)[A]: dict.fromkeys(guesses)}
    keywords = ProjectKeywords(project, project.history.ledger(), automatic)
    return export_files(keywords, FileExport(FORMATS[name], **options), "owner")


def held(path):
    return set(xmp.read(path.read_bytes()).keywords())


@pytest.mark.parametrize(("name", "elsewhere"), [("xmp", False), ("xmp", True), ("captions", False)])
def test_a_second_export_reads_no_file_and_says_the_same_as_one_without_the_cache(
    labelled, tmp_path, monkeypatch, name, elsewhere
):
    output = tmp_path / "out" if elsewhere else None
    assert len(export(labelled, name, output=output).written) == 2
    with monkeypatch.context() as patch:
        patch.delattr(Belongings, "beside")  # every reader and writer finds its files through this
        quick = export(labelled, name, output=output)
    assert quick.unchanged == 2
    [stamps] = (labelled.cache / "exports").iterdir()
    stamps.write_text('{"cut": ')
    assert export(labelled, name, output=output) == quick
    shutil.rmtree(stamps.parent)
    assert export(labelled, name, output=output) == quick


def test_an_edit_that_keeps_a_sidecars_size_and_time_is_noticed_each_time(labelled):
    export(labelled)
    sidecar = labelled.folder / f"{A}.xmp"
    status = sidecar.stat()
    sidecar.write_bytes(sidecar.read_bytes().replace(b"gull", b"tern"))
    os.utime(sidecar, ns=(status.st_atime_ns, status.st_mtime_ns))
    for _ in range(2):
        assert "not written back" in " ".join(export(labelled).notices)
    assert held(sidecar) == {"tern", "AC/DC"}


def test_each_change_here_or_on_the_disk_reaches_the_files(labelled):
    def written(**options):
        return [Path(path).name for path in export(labelled, **options).written]

    stem = A.rpartition(".")[0]
    export(labelled)
    answer = label(labelled, B, "sea")
    assert written() == [f"{B}.xmp"]
    labelled.history.undo(answer, "owner")
    assert written() == [f"{B}.xmp"]
    upkeep.rename(labelled, "owner", "gull", "tern")
    assert written() == [f"{A}.xmp"]
    assert written(guesses=["bird"]) == [f"{A}.xmp"]
    assert written(guesses=["bird"], branch="Auto") == [f"{A}.xmp"]
    assert written() == [f"{A}.xmp"]
    (labelled.folder / f"{B}.xmp").unlink()
    assert written() == [f"{B}.xmp"]
    (labelled.folder / f"{stem}.cr2").write_bytes(b"a twin")
    assert written() == [f"{stem}.cr2.xmp"]
    (labelled.folder / f"{stem}.cr2.xmp").unlink()
    assert written() == [f"{stem}.cr2.xmp"]
    assert f"{stem}.xmp" in written(sidecar_name=SidecarName.STEM)


def test_a_sidecar_that_cannot_be_read_is_reported_each_time(labelled):
    (labelled.folder / f"{B}.xmp").write_text("<cut")
    for _ in range(2):
        assert "was left alone" in export(labelled).problems[0]
