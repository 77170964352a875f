import shutil

import pytest

from tests.conftest import SAMPLE_PHOTOS
from tests.support.helpers import label

A, B, C = (path.name for path in SAMPLE_PHOTOS[:3])


@pytest.fixture
def run_import(cli, project, tmp_path):
    def run(text, *options):
        (tmp_path / "in.csv").write_text(text)
        return cli.json("import", project.folder, tmp_path / "in.csv", *options)

    return run


def test_photos_match_by_any_path_and_the_rest_is_reported_with_its_row(project, run_import):
    for folder, photo in (("x", 20), ("y", 21)):
        (project.folder / folder).mkdir()
        shutil.copy(SAMPLE_PHOTOS[photo], project.folder / folder / "same.jpg")
    rows = [
        f"{project.folder / A},one",
        f"D:\\Photos\\{B.upper()},two",
        "x/same.jpg,three",
        "same.jpg,four",
        "gone.jpg,five",
    ]
    result = run_import("\n".join(["image,keywords", *rows]))
    assert project.labels() == {A: ["one"], B: ["two"], "x/same.jpg": ["three"]}
    assert [(row["row"], "several" in row["reason"]) for row in result["unmatched"]] == [(5, True), (6, False)]


def test_an_import_is_previewed_stored_once_and_undone(cli, project, run_import):
    label(project, A, "mine")
    text = f"image,keywords\n{A},theirs\n{B},"
    assert run_import(text, "--dry-run")["imported"] == 2
    assert project.labels() == {A: ["mine"]}
    run_import(text)
    version = project.history.ledger().version
    assert run_import(text)["imported"] == 0
    assert (project.labels(), project.history.ledger().version) == ({A: ["theirs"], B: []}, version)
    cli("import", project.folder, "--undo")
    assert project.labels() == {A: ["mine"]}


def test_a_failed_import_leaves_keywords_unchanged(cli, project, tmp_path):
    (tmp_path / "in.csv").write_text(f"image,keywords\n{A},fine\n{B},bell\a")
    assert "Row 3" in cli.error("import", project.folder, tmp_path / "in.csv")
    assert project.labels() == {}


def test_folder_names_and_captions_add_up(cli, project):
    (project.folder / "Trips/Spain").mkdir(parents=True)
    (project.folder / A).rename(project.folder / "Trips/Spain" / A)
    (project.folder / "Trips/Spain" / A).with_suffix(".TXT").write_bytes("café, grass\r\n".encode("cp1252"))
    cli("import", project.folder, "--from", "folders")
    cli("import", project.folder, "--from", "captions", "--complete")
    assert project.labels() == {f"Trips/Spain/{A}": ["Spain", "Trips", "café", "grass"]}


def test_a_dry_run_says_what_it_would_replace_and_creates_nothing(cli, project, make_folder, tmp_path):
    label(project, A, "sea")
    (file := tmp_path / "in.csv").write_text(f"image,keywords\n{A},sky\n{B},sky")
    assert "2 photos from in.csv, replacing 1 label." in cli("import", project.folder, file, "--dry-run").stdout
    assert cli.json("import", fresh := make_folder(2, "fresh", cached=False), file, "--dry-run")["imported"] == 2
    assert not (fresh / ".annotator").exists()


@pytest.mark.parametrize("is_caption", [False, True], ids=["table", "caption"])
def test_text_read_as_windows_1252_says_so_and_a_named_encoding_mends_it(cli, project, tmp_path, is_caption):
    file = (project.folder / A).with_suffix(".txt") if is_caption else tmp_path / "in.csv"
    start = "" if is_caption else f"image,keywords\n{A},"
    command = ["import", project.folder, *(["--from", "captions"] if is_caption else [file])]
    for keyword, encoding in [("sea", "cp1252"), ("море", "utf-8"), ("море", "utf-16")]:
        file.write_bytes((start + keyword).encode(encoding))
        assert not cli(*command, "--dry-run").stderr

    file.write_bytes(f"{start}море".encode("cp1251"))
    notice = cli(*command).stderr
    assert f"{file.name} is not Unicode, so the text was read as Windows-1252" in notice
    assert "--encoding" in notice
    assert "Unicode" not in cli(*command, "--encoding", "cp1251", "--complete").stderr
    assert project.labels() == {A: ["море"]}
