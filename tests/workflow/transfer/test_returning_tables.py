"""Tables that come back after the project has moved on, or after somebody has edited them."""

import csv
import json
import os
import shutil
import time

import pytest

from annotator import Project
from annotator.workflow.history.conflicts import sides
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import ids, label, label_from_reference

A, B, C = NAMES[:3]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows, without=()):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [name for name in rows[0] if name not in without], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def answers(project):
    ledger = project.history.ledger()
    return ledger.labels, ledger.partial


@pytest.fixture
def table(tmp_path):
    return tmp_path / "table.csv"


@pytest.fixture
def guessing(make_project):
    project = make_project(60)
    label_from_reference(project, NAMES[:60:2])
    return project


@pytest.mark.parametrize("is_exported_again", [False, True])
def test_an_old_export_waits_in_review_where_it_clashes_and_counts_elsewhere(cli, project, table, is_exported_again):
    for name in (A, B, C):
        label(project, name, "cat")
    cli("export", project.folder, "--output", table)
    label(project, A, "dog")
    if is_exported_again:
        cli("export", project.folder)
    rows = rows_of(table)
    rows[1]["keywords"] = "fox"
    save(table, rows)
    result = cli("import", project.folder, table)
    assert "waits in Review" in result.stderr
    assert project.labels() == {A: ["dog"], B: ["fox"], C: ["cat"]}
    ledger = project.history.ledger()
    assert list(ledger.conflicts) == [ids(project)[A]]
    assert [side.keywords for side in sides(ledger, ids(project)[A])] == [["dog"], ["cat"]]
    assert cli.json("import", project.folder, table)["imported"] == 0


@pytest.mark.parametrize(("age", "stands", "in_review"), [(60, "dog", 1), (-60, "cat", 0)])
def test_another_programs_table_is_as_old_as_its_file(cli, project, table, age, stands, in_review):
    label(project, A, "dog", "cat")
    label(project, A, "dog")
    table.write_text(f"image,keywords\n{A},cat\n{B},dog\n")
    os.utime(table, (time.time() - age,) * 2)
    summary = cli.json("import", project.folder, table)
    assert (summary["in_review"], summary["keywords_removed"]) == (in_review, 1 - in_review)
    assert project.labels() == {A: [stands], B: ["dog"]}


def test_an_old_table_leaves_a_newer_keyword_that_it_never_heard_of(cli, project, table):
    label(project, A, "cat")
    cli("export", project.folder, "--output", table)
    label(project, A, "cat", "sofa")
    assert cli.json("import", project.folder, table)["imported"] == 0
    assert project.labels() == {A: ["cat", "sofa"]}


def test_a_table_can_be_edited_and_imported_again_and_again(cli, project, table):
    for name in (A, B):
        label(project, name, "cat")
    cli("export", project.folder, "--output", table)
    rows = rows_of(table)
    for keyword in ("dog", "fox"):
        rows[0]["keywords"] = keyword
        save(table, rows)
        cli("import", project.folder, table)
        assert project.labels()[A] == [keyword]


@pytest.mark.parametrize("name", ["csv", "answers"])
def test_guesses_that_lost_their_source_stay_the_models(cli, guessing, table, name):
    cli("export", guessing.folder, "--auto", "--min-probability", 0.3, "--format", name, "--output", table)
    before = guessing.labels()
    save(table, rows_of(table), without=["source", "probability", "who", "at", "taken"])
    assert "Taken as the model's" in cli("import", guessing.folder, table).stderr
    assert (guessing.labels(), answers(guessing)[1]) == (before, {})


@pytest.mark.parametrize("without", [[], ["source"]], ids=str)
def test_a_corrected_guess_is_a_persons_label(cli, guessing, table, without):
    cli("export", guessing.folder, "--auto", "--min-probability", 0.3, "--output", table)
    before = guessing.labels()
    rows = rows_of(table)
    row = next(row for row in rows if row["source"] == "model" and row["keywords"])
    row["keywords"] = "unicorn"
    save(table, rows, without)
    summary = cli.json("import", guessing.folder, table)
    assert guessing.labels() == before | {row["image"]: ["unicorn"]}
    assert summary["corrected"] == (0 if without else 1)


def test_another_models_rows_are_no_corrections(cli, project, table):
    label(project, A, "cat")
    cli("export", project.folder, "--output", table)
    table.write_text(f"image,keywords,source\n{A},dog,model\n{B},dog,model\n")
    assert cli.json("import", project.folder, table)["from_model"] == 2
    assert project.labels() == {A: ["cat"]}


def test_another_models_rows_correct_no_exported_guesses_and_no_export_writes_over_them(cli, guessing, table):
    cli("export", guessing.folder, "--auto", "--min-probability", 0.3, "--output", table)
    before = answers(guessing)
    rows = [row for row in rows_of(table) if row["source"] == "model"]
    rows[0]["keywords"] = "unicorn"
    save(table, rows)
    assert "write human under source" in cli("import", guessing.folder, table).stderr
    assert answers(guessing) == before
    assert "kept in" in cli("export", guessing.folder, "--output", table).stderr


@pytest.mark.parametrize("without", [[], ["source"]], ids=str)
def test_each_row_of_a_sheet_that_was_cut_down_is_judged_by_itself(cli, guessing, table, without):
    cli("export", guessing.folder, "--auto", "--min-probability", 0.3, "--output", table)
    rows = [row for row in rows_of(table) if row["source"] == "model" and row["keywords"]][:5]
    _, overtaken, *corrected = rows
    for row in rows[1:]:
        row["keywords"] = "unicorn"
    label(guessing, overtaken["image"], "dragon")
    label(guessing, A, "unicorn")
    label(guessing, overtaken["image"], "unicorn", kind="no")
    before = guessing.labels()
    by_people = [row for row in rows_of(table) if row["source"] != "model" and row["image"] != A]
    save(table, [*rows, by_people[0]], without)
    summary = cli.json("import", guessing.folder, table)
    assert (summary["from_model"], summary["in_review"]) == (1, 1)
    assert guessing.labels() == before | {row["image"]: ["unicorn"] for row in corrected}


@pytest.mark.parametrize("without", [[], ["source"]], ids=str)
@pytest.mark.parametrize("is_exported_between", [False, True])
def test_a_second_copy_of_an_export_leaves_the_firsts_correction(cli, project, table, without, is_exported_between):
    for name in (A, B, C):
        label(project, name, "cat")
    cli("export", project.folder, "--output", table)
    rows = rows_of(table)
    save(table, [rows[0] | {"keywords": "dog"}, *rows[1:]], without)
    assert cli.json("import", project.folder, table)["imported"] == 1
    if is_exported_between:
        cli("export", project.folder)
    save(table, [*rows[:2], rows[2] | {"keywords": "fox"}], without)
    summary = cli.json("import", project.folder, table)
    assert (summary["in_review"], summary["imported"]) == (is_exported_between, 1 + is_exported_between)
    assert project.labels() == {A: ["dog"], B: ["cat"], C: ["fox"]}


def test_an_export_brings_back_labels_that_were_undone(cli, project, table):
    table.write_text(f"image,keywords,source\n{A},cat,human\n")
    cli("import", project.folder, table)
    cli("export", project.folder, "--output", table)
    cli("import", project.folder, "--undo")
    cli("import", project.folder, table)
    assert project.labels() == {A: ["cat"]}


@pytest.mark.parametrize("header", ["image,keywords", "image,keywords,source,notes"])
def test_an_export_replaces_no_table_with_other_columns(cli, project, table, header):
    table.write_text(text := f"{header}\n{A},cat\n")
    assert "Choose another name" in cli.error("export", project.folder, "--output", table)
    assert table.read_text() == text


@pytest.mark.parametrize("name", ["csv", "answers", "jsonl", "label-studio"])
def test_an_export_keeps_a_copy_only_of_edits_that_were_never_imported(cli, guessing, table, name):
    def export(*options):
        told = cli("export", guessing.folder, "--auto", "--format", name, "--output", table, *options).stderr
        return told, list(table.parent.glob("table.before-*.csv"))

    for keyword in ("dragon", "griffin", "unicorn"):
        label(guessing, A, keyword)
        assert export()[1] == []
    table.write_bytes(edited := table.read_bytes().replace(b"unicorn", b"phoenix"))
    assert export("--dry-run")[1] == []
    told, [copy] = export()
    assert copy.name in told
    assert copy.read_bytes() == edited
    cli("import", guessing.folder, copy.replace(table))
    assert export()[1] == []


def test_an_output_that_cannot_be_what_it_is_named_is_refused(cli, project, tmp_path):
    label(project, A, "cat")
    (tmp_path / "notes.txt").write_text("notes")
    for name, output, cause in [
        ("csv", tmp_path / "new.xlsx", "workbook"),
        ("xmp", project.folder / ".annotator", "project's own folder"),
        ("captions", tmp_path / "notes.txt", "is no folder"),
    ]:
        assert cli.error("export", project.folder, "--format", name, "--output", output).count(cause) == 1


def test_metadata_for_hugging_face_is_said_to_belong_among_the_photos(cli, project, tmp_path):
    for output, is_astray in [(tmp_path / "elsewhere", True), (project.folder, False)]:
        told = cli("export", project.folder, "--format", "huggingface", "--output", output).stderr
        assert ("must lie among the photos" in told) == is_astray
        assert f"{project.folder.as_posix()}/**" in told


def test_guesses_in_captions_that_were_copied_elsewhere_stay_the_models(cli, guessing, tmp_path):
    options = ["--auto", "--min-probability", 0.3, "--format", "captions", "--output", tmp_path / "out"]
    assert "cannot tell a guess" in cli("export", guessing.folder, *options).stderr
    before = answers(guessing)
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    assert cli.json("import", guessing.folder, tmp_path / "copy", "--from", "captions")["from_model"]
    assert answers(guessing) == before


def test_a_photo_whose_class_is_not_filled_in_gets_no_row(cli, project, table):
    table.write_text(f"image,class\n{A},cat\n{B},\n")
    cli("import", project.folder, table)
    assert [row["file_name"] for row in cli.json("export", project.folder)] == [A]
    cli("import", project.folder, table, "--complete")
    assert project.labels() == {A: ["cat"], B: []}


def test_a_lone_no_becomes_no_empty_label_when_the_source_is_lost(cli, project, table):
    label(project, A, "cat", "dog")
    label(project, B, "cat", kind="no")
    cli("export", project.folder, "--output", table)
    save(table, rows_of(table), without=["source"])
    assert cli.json("import", project.folder, table)["imported"] == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
@pytest.mark.parametrize("name", ["csv", "jsonl", "answers", "label-studio"])
def test_odd_file_names_survive_a_round_trip(cli, tmp_path, name):
    odd = [
        "a\n```\nb.jpg",
        "a\n\nb.jpg",
        "x..\\y.jpg",
        "z\\..\\y.jpg",
        "y.jpg",
        "z\\y.jpg",
        "z/y.jpg",
        'a" ,b.jpg',
        " y.jpg",
    ]
    folder = tmp_path / "photos"
    (folder / "z").mkdir(parents=True)
    for path, photo in zip(odd, SAMPLE_PHOTOS, strict=False):
        shutil.copy(photo, folder / path)
    given = tmp_path / "given.jsonl"
    labels = {path: [f"k{number}"] for number, path in enumerate(odd)}
    given.write_text("\n".join(json.dumps({"file_name": path, "keywords": labels[path]}) for path in odd))
    cli("import", folder, given)
    cli("export", folder, "--format", name, "--output", tmp_path / "out")
    assert not cli.json("import", folder, tmp_path / "out", "--project", tmp_path / "second")["unmatched"]
    with Project(folder, tmp_path / "second") as second:
        ledger = second.history.ledger()
        assert {path: sorted(ledger.keywords_of(photo)) for path, photo in ids(second).items()} == labels


def test_an_output_replaces_only_a_file_of_its_own_format(cli, guessing, tmp_path):
    names = ["csv", "answers", "jsonl", "label-studio", "model", "vectors"]
    files = {name: tmp_path / f"{name}.out" for name in names}
    for name in names * 2:
        cli("export", guessing.folder, "--format", name, "--output", files[name])
    files["photo"] = shutil.copy(SAMPLE_PHOTOS[0], tmp_path / "photo.out")
    files["accounts"] = tmp_path / "accounts.csv"
    files["accounts"].write_text("date,amount\n")
    files["the project's"] = shutil.copy(files["csv"], guessing.cache / "kept.csv")
    for name in names:
        for path in (files[other] for other in files if other != name):
            before = path.read_bytes()
            assert "Choose another name" in cli.error("export", guessing.folder, "--format", name, "--output", path)
            assert path.read_bytes() == before
