"""Sidecars and captions stay behind when pictures move, and an export may stop anywhere. No answer changes by it."""

import contextlib
import shutil
import unicodedata
from pathlib import Path

import pytest

from annotator import Project
from annotator.files import Draft
from annotator.formats import captions, xmp
from annotator.images.matching import Matcher
from annotator.workflow.live.operations import Operations
from annotator.workflow.transfer import cores
from annotator.workflow.transfer.importing.dispatch import ImportRequest
from annotator.workflow.vocabulary import upkeep
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import label
from tests.support.moving import keywords_by_picture, stopped_after, swap

A, B, C = NAMES[:3]


class Files:
    """One kind of file beside the photos of a project."""

    def __init__(self, project, format):
        self.project = project
        self.format = format

    def of(self, photo):
        path = self.project.folder / photo
        return path.with_name(f"{path.name}.xmp") if self.format == "xmp" else path.with_suffix(".txt")

    def held(self, photo):
        data = self.of(photo).read_bytes()
        return sorted(xmp.read(data).keywords() if self.format == "xmp" else captions.read(data))

    def edit(self, photo, *keywords):
        """As another program would."""
        file = self.of(photo)
        if self.format == "xmp":
            file.write_bytes(xmp.updated(file.read_bytes(), keywords, [], set(self.held(photo)) - set(keywords)))
        else:
            file.write_bytes(captions.write(keywords))

    def export(self):
        return self.project.export(self.format)

    def bring_in(self, **options):
        return self.project.import_labels(source="metadata" if self.format == "xmp" else "captions", **options)

    def import_changes_nothing(self, **options):
        before = keywords_by_picture(self.project)
        self.bring_in(**options)
        return keywords_by_picture(self.project) == before


@pytest.fixture(params=["xmp", "captions"])
def files(request, make_project):
    project = make_project(3)
    label(project, A, "dog", "sky")
    label(project, B, "cat", "sky")
    label(project, C, "dog")
    files = Files(project, request.param)
    files.export()
    return files


@pytest.mark.parametrize("imports_first", [False, True])
def test_swapped_photos_keep_their_labels_and_get_their_own_files_back(files, imports_first):
    swap(files.project.folder / A, files.project.folder / B)
    if imports_first:
        assert files.import_changes_nothing()
    outcome = files.export()
    assert not outcome["problems"]
    assert not any("another program" in notice for notice in outcome["notices"])
    assert (files.held(A), files.held(B)) == (["cat", "sky"], ["dog", "sky"])
    assert files.import_changes_nothing()
    files.edit(A, "cat", "dog")
    files.bring_in()
    assert files.project.labels()[A] == ["cat", "dog"]


def test_files_that_move_with_their_photos_bring_their_edits_along(files):
    files.edit(A, "dog", "sky", "cat", "tree")
    files.edit(C)
    swap(files.project.folder / B, files.project.folder / C)
    swap(files.of(B), files.of(C))
    files.bring_in()
    assert files.project.labels() == {A: ["cat", "dog", "sky", "tree"], B: [], C: ["cat", "sky"]}


@pytest.mark.parametrize("complete", [False, True])
def test_a_new_picture_does_not_inherit_the_file_under_its_name(files, complete):
    shutil.copy(SAMPLE_PHOTOS[200], files.project.folder / A)
    for _ in range(2):
        assert files.import_changes_nothing(complete=complete)
        assert A not in files.project.labels()


def test_a_photo_that_returns_does_not_take_its_outdated_file_for_an_edit(files):
    folder = files.project.folder
    (folder / A).rename(folder / "away.jpg")
    files.export()
    label(files.project, "away.jpg", "wolf")
    files.export()
    (folder / "away.jpg").rename(folder / A)
    assert files.import_changes_nothing()
    files.export()
    assert files.held(A) == ["wolf"]


@pytest.mark.parametrize("imports_first", [False, True])
def test_what_a_stopped_export_wrote_is_not_taken_for_another_programs(files, imports_first):
    project = files.project
    upkeep.rename(project, "owner", "dog", "hound")
    with stopped_after(1):
        files.export()
    assert sorted([files.held(A)[0], files.held(C)[0]]) == ["dog", "hound"]
    project.history.undo(project.history.latest(upkeep.KIND, 1)[0].uid, "owner")
    if imports_first:
        assert files.import_changes_nothing()
    assert not files.export()["problems"]
    assert (files.held(A), files.held(C)) == (["dog", "sky"], ["dog"])
    assert files.import_changes_nothing()
    files.edit(C)
    files.bring_in()
    assert files.project.labels()[C] == []


def test_a_deleted_keyword_does_not_come_back_from_a_stopped_export(files):
    label(files.project, A, "dog", "tpyo")
    label(files.project, B, "cat", "tpyo")
    with stopped_after(1):
        files.export()
    upkeep.delete(files.project, "owner", "tpyo")
    files.bring_in()
    assert "tpyo" not in files.project.history.ledger().counts


def test_the_next_export_clears_away_the_draft_of_a_killed_one(files):
    draft, foreign = files.project.folder / ".0123456789ab.part", files.project.folder / ".film.part"
    for path in (draft, foreign):
        path.write_text("half")
    label(files.project, A, "wolf")
    files.export()
    assert (draft.exists(), foreign.exists()) == (False, True)


def test_a_name_that_leaves_no_room_for_a_sidecars_is_reported_and_the_rest_written(project):
    label(project, A, "dog")
    label(project, B, "cat")
    longest = "a" * 251 + ".jpg"
    try:
        (project.folder / A).rename(project.folder / longest)
    except OSError:
        pytest.skip("this system has no such long paths")
    outcome = project.export("xmp")
    assert outcome["written"] == [str(project.folder / f"{B}.xmp")]
    assert [longest in problem for problem in outcome["problems"]] == [True]


SPELLINGS = [("IMG_1.JPG", "img_1.jpg"), ("café.jpg", unicodedata.normalize("NFD", "café.jpg"))]


@pytest.mark.parametrize("names", SPELLINGS)
def test_photos_whose_names_differ_only_in_spelling_keep_their_own_files(files, names):
    folder = files.project.folder
    (folder / A).rename(folder / names[0])
    if (folder / names[1]).exists():
        pytest.skip("this file system takes the two for one name")
    (folder / B).rename(folder / names[1])
    files.of(A).rename(files.of(names[0]))
    assert not files.export()["problems"]
    assert files.import_changes_nothing()
    with Project(folder, folder.parent / "afresh") as fresh:
        Files(fresh, files.format).bring_in()
        assert keywords_by_picture(fresh) == keywords_by_picture(files.project)


@pytest.mark.parametrize("names", SPELLINGS)
@pytest.mark.parametrize("start", ["", "./", "C:\\photos\\"])
def test_a_row_means_the_photo_with_just_its_spelling(names, start):
    matcher = Matcher({name: photo for photo, name in enumerate(names)})
    assert [matcher.match(start + name).photo for name in names] == [0, 1]


def test_of_two_identical_imports_at_once_only_one_is_stored(project, tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text(f"image,keywords\n{A},dog\n")
    rivals = [table]

    @contextlib.contextmanager
    def overtaken(title):
        yield lambda done, total: None
        if title == "Reading" and rivals:
            with Project(project.folder) as other:
                other.import_labels(rivals.pop())

    assert not Operations(project, overtaken).import_labels(ImportRequest(file=table)).has_changes
    assert project.labels() == {A: ["dog"]}
    project.import_labels(undo=True)
    assert not project.labels()


def test_what_another_program_writes_while_a_sidecar_is_drafted_stays(project, monkeypatch):
    label(project, A, "dog")
    sidecar = project.folder / f"{A}.xmp"
    flush = Draft.flush

    def flush_and_be_overtaken(draft):
        flush(draft)
        if not sidecar.exists():
            sidecar.write_bytes(xmp.updated(None, ["theirs"], [], ()))

    monkeypatch.setattr(Draft, "flush", flush_and_be_overtaken)
    with Project(project.folder) as public:
        assert public.export("xmp")["written"] == [str(sidecar)]
    assert set(xmp.read(sidecar.read_bytes()).keywords()) == {"dog", "theirs"}
    assert not list(project.folder.rglob("*.part"))


@pytest.mark.parametrize("format", ["xmp", "captions", "embedded"])
def test_several_processes_write_the_files_that_one_does(project, tmp_path, monkeypatch, format):
    for name in (A, B, C):
        label(project, name, "dog", name)

    def exported(folder):
        with Project(project.folder) as public:
            written = public.export(format, folder)["written"]
        return [(Path(path).relative_to(folder), Path(path).read_bytes()) for path in written]

    alone = exported(tmp_path / "alone")
    monkeypatch.setattr(cores, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(cores, "_BATCH", 1)
    assert len(alone) == 3
    assert exported(tmp_path / "shared") == alone
