"""An import answers only for the keywords that it knows."""

import shutil

import pytest

from annotator import Project
from annotator.formats.xmp_fields import EMPTY
from annotator.workflow.indexing.scan import index
from annotator.workflow.transfer.importing.first_imports import import_indexed
from tests.conftest import NAMES
from tests.support.helpers import ids, label

A, B, C = NAMES[:3]
LISTED = ["cat", "dog", "sky"]
SIDECAR = '<dc:subject xmlns:dc="http://purl.org/dc/elements/1.1/"><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></dc:subject>'


@pytest.fixture
def project(make_project):
    project = make_project(3)
    with project.history.change("keywords", "owner") as change:
        for keyword in LISTED:
            change.describe(keyword)
    return project


def answers(project, path, keywords=LISTED):
    return [project.history.ledger().answer(ids(project)[path], keyword) for keyword in keywords]


def tag(project, source, path, keyword):
    """Give a photo a keyword in one kind of file, and return its path."""
    if source == "folders":
        (project.folder / keyword).mkdir()
        shutil.move(project.folder / path, project.folder / keyword)
        return f"{keyword}/{path}"
    if source == "captions":
        (project.folder / f"{path}.txt").write_text(keyword)
    else:
        body = f'about="">{SIDECAR.format(keyword)}</rdf:Description>'.encode()
        (project.folder / f"{path}.xmp").write_bytes(EMPTY.replace(b'about=""/>', body))
    return path


@pytest.fixture
def read_table(cli, project, tmp_path):
    def read(text, *options):
        (tmp_path / "table.csv").write_text(text)
        return cli.json("import", project.folder, tmp_path / "table.csv", *options)["imported"]

    return read


@pytest.mark.parametrize("source", ["metadata", "captions", "folders"])
def test_tags_are_only_yeses_until_they_are_called_complete(cli, project, source):
    path = tag(project, source, A, "cat")
    tag(project, source, B, "dog")
    cli("import", project.folder, "--from", source)
    assert (answers(project, path), project.labels()) == ([True, None, None], {})
    assert not project.history.ledger().is_complete(ids(project)[path])
    imported = [cli.json("import", project.folder, "--from", source, "--complete")["imported"] for _ in range(2)]
    assert (imported, answers(project, path), answers(project, C)) == ([2, 0], [True, False, False], [None] * 3)


def test_a_row_is_a_label_about_the_keywords_that_its_table_uses(project, read_table):
    table = f"image,keywords\n{A},cat\n{B},\nlost.jpg,dog; emu\n"
    assert [read_table(table), read_table(table)] == [2, 0]
    assert project.labels() == {A: ["cat"], B: []}
    assert (answers(project, A), answers(project, B)) == ([True, False, None], [False, False, None])
    assert "emu" not in project.history.ledger().counts
    assert [read_table(table, "--complete"), read_table(table, "--complete")] == [2, 0]
    assert answers(project, A) == [True, False, False]


def test_a_column_of_zeros_is_a_no(project, read_table):
    read_table(f"image,cat,Dog\n{A},1,0\n{B},0,0\n")
    assert answers(project, A) == [True, False, None]


def test_a_row_replaces_a_label_and_leaves_single_answers_about_other_keywords(project, read_table):
    label(project, A, "dog")
    label(project, A, "sky", kind="yes")
    table = f"image,keywords\n{A},cat\n"
    assert [read_table(table), read_table(table)] == [1, 0]
    assert answers(project, A) == [True, None, True]


def test_a_file_that_exiftool_lists_with_no_keywords_gets_no_answer(project, read_table):
    read_table(f"SourceFile,Subject\n{A},cat\n{B},\n")
    assert (project.labels(), answers(project, B)) == ({A: ["cat"]}, [None] * 3)


def test_a_class_folder_answers_its_group_and_a_tag_outside_it_answers_none(project):
    with project.history.change("keywords", "owner") as change:
        change.group("pet", ["cat", "dog"])
    path = tag(project, "folders", A, "cat")
    tag(project, "metadata", B, "sky")
    index(project, [])
    project.settings.update(first_imports=["class-folders", "metadata"])
    import_indexed(project)
    assert (answers(project, path), answers(project, B)) == ([True, False, None], [None, None, True])
    assert project.labels() == {}


def test_a_spreadsheet_stays_plain_until_a_row_would_be_misread(cli, project, tmp_path):
    label(project, A, "cat")
    with project.history.change("keywords", "owner") as change:
        change.describe("late")
    assert cli("export", project.folder).stdout.splitlines()[0] == "image,keywords,source"
    label(project, B, "late")
    cli("export", project.folder, "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == f"{A},cat,human,,,,late"
    cli("import", project.folder, tmp_path / "out.csv", "--project", tmp_path / "fresh", "--complete")
    with Project(project.folder, tmp_path / "fresh") as fresh:
        assert [answers(fresh, path, ["cat", "late"]) for path in (A, B)] == [[True, None], [False, True]]


def test_an_edited_copy_leaves_open_what_its_original_does(project, read_table):
    read_table(f"image,keywords\n{A},cat\n{B},dog\n")
    shutil.copy(project.folder / A, project.folder / "original.jpg")
    (project.folder / A).write_bytes((project.folder / A).read_bytes() + b"metadata")
    index(project, [])
    assert ids(project)[A] != ids(project)["original.jpg"]
    assert answers(project, A) == answers(project, "original.jpg") == [True, False, None]


def test_unknown_is_heeded_in_a_table_that_has_lost_its_source_column(project, read_table):
    read_table(f"image,keywords,unknown\n{A},cat,Dog\n{B},dog,\n")
    assert (answers(project, A), answers(project, B)) == ([True, None, None], [False, True, None])
