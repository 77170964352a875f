"""Answers from sweeps and the Gallery, in every export."""

import csv
import json

import pytest

from annotator import Project
from annotator.formats import xmp
from annotator.workflow.transfer.exporting.exports import ProjectKeywords, as_bytes
from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
from annotator.workflow.transfer.exporting.formats import FORMATS
from tests.conftest import NAMES
from tests.support.helpers import ids, label

LABELLED, SWEPT, ANSWERED, GUESSED = NAMES[:4]


@pytest.fixture
def keywords(project):
    label(project, LABELLED, "sky", "sea", "=a;b")
    label(project, SWEPT, "sky", kind="yes")
    label(project, SWEPT, "=a;b", kind="no")
    label(project, ANSWERED, "sea", kind="yes")
    label(project, ANSWERED, "sky", "=a;b", kind="no")
    automatic = {ids(project)[name]: {"sea": 0.8} for name in (SWEPT, GUESSED)}
    return ProjectKeywords(project, project.history.ledger(), automatic)


def answers(project):
    ledger = project.history.ledger()
    return {
        path: [ledger.answer(photo, name) for name in ("sky", "sea", "=a;b")] for path, photo in ids(project).items()
    }


@pytest.mark.parametrize("name", ["csv", "jsonl", "huggingface", "label-studio"])
def test_a_table_brings_back_each_yes_and_no_and_leaves_the_rest_open(cli, project, keywords, tmp_path, name):
    file = tmp_path / FORMATS[name].file_name
    file.write_bytes(as_bytes(keywords, FORMATS[name]))
    cli("import", project.folder, file, "--project", tmp_path / "fresh")
    with Project(project.folder, tmp_path / "fresh") as fresh:
        assert answers(fresh) == answers(project)
        assert answers(fresh)[SWEPT] == [True, None, False]


def test_a_spreadsheet_has_one_row_a_photo_and_keeps_guesses_apart_from_peoples_keywords(keywords):
    assert list(csv.reader(as_bytes(keywords, FORMATS["csv"]).decode().splitlines())) == [
        ["image", "keywords", "source", "guesses", "partial", "absent"],
        [LABELLED, "'=a\\;b; sea; sky", "human", "", "", ""],
        [SWEPT, "sky", "human", "sea", "yes", "'=a\\;b"],
        [ANSWERED, "sea", "human", "", "", ""],
        [GUESSED, "sea", "model", "", "", ""],
    ]


def test_hugging_face_gets_one_row_a_photo_each_with_the_same_keys(keywords):
    rows = [json.loads(line) for line in as_bytes(keywords, FORMATS["huggingface"]).splitlines()]
    assert [row["file_name"] for row in rows] == NAMES[:4]
    assert {tuple(sorted(row)) for row in rows} == {("absent", "file_name", "guesses", "keywords", "partial", "source")}


def test_label_studio_gets_peoples_keywords_as_an_annotation_and_guesses_as_a_prediction(keywords):
    task = json.loads(as_bytes(keywords, FORMATS["label-studio"]))[1]
    assert [task[kind][0]["result"][0]["value"]["choices"] for kind in ("annotations", "predictions")] == [
        ["sky"],
        ["sea"],
    ]


@pytest.mark.parametrize("name", ["csv", "huggingface", "label-studio"])
def test_a_swept_photo_is_exported_without_auto(cli, project, keywords, name):
    rows = {row["file_name"]: row for row in cli.json("export", project.folder, "--format", name)}
    assert (rows[SWEPT]["keywords"], rows[SWEPT]["source"]) == (["sky"], "human")


def test_sidecars_and_captions_credit_a_sweep_to_people_and_leave_the_rest_open(cli, project, keywords):
    before = answers(project)
    export_files(keywords, FileExport(FORMATS["xmp"]), "owner")
    sidecar = xmp.read((project.folder / f"{SWEPT}.xmp").read_bytes())
    assert (set(sidecar.keywords()), sidecar.from_model) == ({"sky", "sea"}, ("sea",))
    cli("export", project.folder, "--format", "captions")
    assert (project.folder / SWEPT).with_suffix(".txt").read_text() == "sky\n"
    cli("import", project.folder)
    cli("import", project.folder, "--from", "captions")
    assert answers(project) == before


def test_a_partial_cell_that_is_neither_yes_nor_no_is_refused(cli, project, tmp_path):
    table = tmp_path / "keywords.csv"
    table.write_text(f"image,keywords,source,partial\n{SWEPT},sky,human,perhaps\n")
    assert "Row 2: partial must be" in cli.error("import", project.folder, table)
