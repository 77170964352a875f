import json
import shutil
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator import Project
from annotator.formats import jpeg, xmp
from annotator.keywords import distinct
from annotator.workflow.indexing.scan import index
from annotator.workflow.transfer.exporting.exports import ProjectKeywords
from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.exporting.formats.base import PhotoFileFormat, TableFormat
from tests.conftest import SAMPLE_PHOTOS
from tests.support.exiftool import exiftool, fields
from tests.support.helpers import label, label_from_reference

IMPORTABLE = [name for name, each in FORMATS.items() if isinstance(each, TableFormat | PhotoFileFormat)]
A, B, C = (path.name for path in SAMPLE_PHOTOS[:3])
ODD = ["=1+1", "'=x", "a;b\\", "black, white", "R&D <draft>", "Places|Spain", "Spain", "東京", "007", "AC/DC", '"']
KEYWORD_FIELDS = {"XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList"}
letters = st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufffe\uffff") | st.sampled_from(
    ";,\\|/'\"=- aA"
)
labels = st.lists(st.text(letters, max_size=6), max_size=4).map(distinct)


def export_and_import(cli, folder, name, scratch, *options, into=None):
    """Returns the export's problems. It is read back into the project `into`, or else into the folder's own."""
    output = scratch / "out"
    output.mkdir()
    result = cli.json("export", folder, "--format", name, "--output", output, *options)
    place = ["--project", into] if into else []
    export_format = FORMATS[name]
    if isinstance(export_format, TableFormat):
        if Path(result["written"][0]).stat().st_size:
            cli("import", folder, result["written"][0], *place)
    elif not export_format.copies_photos:
        cli("import", folder, output, "--from", export_format.channel, "--complete", *place)
    elif result["written"]:
        cli("import", output, "--complete", *(place or ["--project", folder / ".annotator"]))
    return result["problems"]


@pytest.mark.parametrize("name", IMPORTABLE)
@settings(max_examples=20)
@given(keywords=labels.filter(bool))
@example(keywords=ODD)
@example(keywords=["darktable|mine"])
def test_any_keywords_come_back_exactly_or_the_format_says_why_not(cli, tmp_path_factory, name, keywords):
    scratch = tmp_path_factory.mktemp("trip")
    (folder := scratch / "photos").mkdir()
    shutil.copy(SAMPLE_PHOTOS[0], folder / "=é #1%20.jpg")
    with Project(folder, create=True) as project:
        index(project, [])
        label(project, "=é #1%20.jpg", *keywords)
        problems = export_and_import(cli, folder, name, scratch, into=scratch / "fresh")
        with Project(folder, scratch / "fresh", create=True) as fresh:
            cannot_hold = [
                problem for problem in problems if "cannot hold the keyword" in problem or "bookkeeping" in problem
            ]
            assert (fresh.labels() == project.labels()) != bool(cannot_hold)


def test_partial_and_empty_labels_come_back_from_json_lines(cli, project, tmp_path):
    label(project, A)
    label(project, B, "sky", kind="yes")
    label(project, B, "sea", kind="no")
    export_and_import(cli, project.folder, "jsonl", tmp_path, into=tmp_path / "fresh")
    assert (
        cli("export", project.folder, "--format", "jsonl", "--project", tmp_path / "fresh").stdout
        == (tmp_path / "out/keywords.jsonl").read_text()
    )
    assert '"absent": ["sea"]' in (tmp_path / "out/keywords.jsonl").read_text()


UNSURE = ("--auto", "--min-probability", 0.1)
"""So few labels make no guess sure."""


@pytest.fixture
def taught(project):
    label_from_reference(project, [path.name for path in SAMPLE_PHOTOS[:6]])
    return project


@pytest.mark.parametrize("name", IMPORTABLE)
def test_the_models_keywords_never_come_back_as_a_persons(cli, taught, tmp_path, name):
    before = taught.history.ledger().entries
    export_and_import(cli, taught.folder, name, tmp_path, *UNSURE)
    expected = 1 + len(FORMATS[name].extra_files) if isinstance(FORMATS[name], TableFormat) else 12
    assert len(list((tmp_path / "out").iterdir())) == expected
    assert taught.history.ledger().entries == before


def test_another_project_also_knows_the_models_keywords_in_a_sidecar(cli, taught, tmp_path):
    export_and_import(cli, taught.folder, "xmp", tmp_path, *UNSURE, into=tmp_path / "fresh")
    with Project(taught.folder, tmp_path / "fresh") as fresh:
        assert fresh.labels() == taught.labels()


def test_a_least_probability_keeps_only_keywords_that_sure(cli, taught):
    def guesses(*options):
        result = cli("export", taught.folder, "--auto", "--format", "jsonl", *options)
        rows = map(json.loads, result.stdout.splitlines())
        return [chance for row in rows for chance in row.get("probabilities", {}).values()], result.stderr

    every, (sure, message) = guesses("--min-probability", 0)[0], guesses("--min-probability", 0.3)
    assert sure == [chance for chance in every if chance >= 0.3]
    assert 0 < len(sure) < len(every)
    assert f"gives {len(sure)} keywords" in message
    assert "needs --auto" in cli.error("export", taught.folder, "--min-probability", 0.9)


def test_the_label_studio_configuration_lists_every_keyword(cli, project, tmp_path):
    label(project, A, *ODD)
    cli("export", project.folder, "--format", "label-studio", "--output", tmp_path / "tasks.json")
    assert etree.parse(tmp_path / "tasks.config.xml").xpath("//Choice/@value") == sorted(ODD)


@pytest.fixture
def library(shared, tmp_path):
    shutil.copytree(shared / "photo-files/sidecars", tmp_path / "library", copy_function=shutil.copyfile)
    (tmp_path / "library").chmod(0o755)
    with Project(tmp_path / "library", create=True) as project:
        index(project, [])
        yield project


def test_exiftool_reads_our_keywords_and_finds_every_other_field_unchanged(cli, library):
    before = {path: fields(path) for path in library.folder.glob("*.xmp") if path.stem != "orphan"}
    for photo in library.catalogue.paths():
        label(library, photo, *ODD)
    assert len(cli.json("export", library.folder, "--format", "xmp", "--dry-run")["written"]) == len(before) == 7
    assert before == {path: fields(path) for path in before}
    cli("export", library.folder, "--format", "xmp")
    for path, old in before.items():
        new = fields(path)
        assert {name: new[name] for name in new.keys() - KEYWORD_FIELDS} == {
            name: old[name] for name in old.keys() - KEYWORD_FIELDS
        }
        assert all(set(old[name]) <= set(new[name]) for name in KEYWORD_FIELDS & old.keys())
        assert set(ODD) <= set(new["XMP-lr:HierarchicalSubject"])
        assert set(ODD) - {"Places|Spain"} <= set(new["XMP-dc:Subject"])
        assert "Places/Spain" in new["XMP-digiKam:TagsList"]
    assert cli.json("export", library.folder, "--format", "xmp")["written"] == []


def test_a_keyword_removed_here_leaves_the_sidecar_and_stays_away(cli, library):
    cli("import", library.folder)
    label(library, "apple.jpg", "Blume")
    label(library, "cameraraw.jpg", "other")  # "embedded too" stays inside that photo
    exiftool("-overwrite_original", "-XMP-dc:Subject+=added elsewhere", library.folder / "apple.xmp")
    cli("export", library.folder, "--format", "xmp")
    assert fields(library.folder / "apple.xmp")["XMP-dc:Subject"] == ["Blume", "added elsewhere"]
    cli("import", library.folder)
    assert library.labels()["apple.jpg"] == ["Blume", "added elsewhere"]
    assert library.labels()["cameraraw.jpg"] == ["other"]


def test_a_later_export_takes_the_models_old_keywords_out(cli, taught):
    cli("export", taught.folder, "--format", "xmp", *UNSURE, "--sidecar-name", "stem")
    label(taught, SAMPLE_PHOTOS[9].name, "mine")
    cli("export", taught.folder, "--format", "xmp")
    assert fields((taught.folder / SAMPLE_PHOTOS[9].name).with_suffix(".xmp"))["XMP-dc:Subject"] == ["mine"]
    assert "XMP-dc:Subject" not in fields((taught.folder / SAMPLE_PHOTOS[10].name).with_suffix(".xmp"))


ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))


@pytest.mark.parametrize(
    "content", ["<x:xmpmeta", "", "<html/>", f'<!DOCTYPE x [<!ENTITY e0 "a">{ENTITIES}]><x>&e9;</x>'], ids=range(4)
)
def test_a_sidecar_that_does_not_parse_is_left_alone_and_reported(cli, project, content):
    (sidecar := project.folder / f"{A}.xmp").write_text(content)
    label(project, A, "sky")
    label(project, B, "sky")
    result = cli.json("export", project.folder, "--format", "xmp")
    assert sidecar.read_text() == content
    assert (len(result["written"]), sidecar.name in result["problems"][0]) == (1, True)
    assert sidecar.name in cli.json("import", project.folder)["problems"][0]


def test_a_caption_that_was_never_imported_is_not_overwritten(cli, project):
    (caption := (project.folder / A).with_suffix(".txt")).write_text("A bison in the grass.")
    label(project, A, "bison")
    assert "never imported" in cli("export", project.folder, "--format", "captions").stderr
    assert caption.read_text() == "A bison in the grass."


def test_copies_carry_the_keywords_and_the_same_picture(cli, shared, tmp_path):
    folder, place = shared / "photo-files/keywords", ["--project", tmp_path / "project"]
    cli("import", folder, *place)
    with Project(folder, place[1]) as project:
        label(project, "disagree.jpg", "leash", "東京")
    assert "never modified" in cli.error("export", folder, "--format", "embedded", "--output", folder, *place)
    result = cli.json("export", folder, "--format", "embedded", "--output", tmp_path / "copies", *place)
    assert all("Only JPEG" in problem for problem in result["problems"])
    for copy in map(Path, result["written"]):
        assert jpeg.split(copy.read_bytes())[1] == jpeg.split((folder / copy.name).read_bytes())[1]
        old, new = fields(folder / copy.name), fields(copy)
        changed = {name for name in old if new.get(name) != old[name]}
        assert changed <= KEYWORD_FIELDS | {
            "IPTC:Keywords",
            "IFD1:ThumbnailOffset",  # from the start of the file
            "IFD0:XPKeywords",
            "File:CurrentIPTCDigest",
            "Photoshop:IPTCDigest",
        }
    assert exiftool("-s3", "-Subject", "-Keywords", "-XPKeywords", tmp_path / "copies/disagree.jpg").split() == [
        "leash,",
        "東京",
        "leash",
    ]


def export_sidecars(project, automatic):
    keywords = ProjectKeywords(project, project.history.ledger(), automatic)
    return export_files(keywords, FileExport(FORMATS["xmp"]), "owner")


def test_a_guess_that_a_person_wrote_first_stays_theirs(project):
    (sidecar := project.folder / f"{A}.xmp").write_bytes(xmp.updated(None, ["animal"], [], []))
    export_sidecars(project, {project.catalogue.paths()[A]: {"animal": 0.9, "grass": 0.8}})
    assert xmp.read(sidecar.read_bytes()).from_model == ("grass",)
    export_sidecars(project, {})
    assert xmp.read(sidecar.read_bytes()).keywords() == ("animal",)


def test_keywords_never_go_to_the_photo_that_has_taken_a_name(cli, project):
    label(project, A, "bison")
    (project.folder / A).rename(project.folder / "moved.jpg")
    (project.folder / B).rename(project.folder / A)
    outcome = export_sidecars(project, {})
    assert not outcome.written
    assert "has moved or changed" in outcome.problems[0]
    assert cli.json("export", project.folder, "--format", "xmp")["written"] == [str(project.folder / "moved.jpg.xmp")]


def test_a_table_goes_into_a_new_folder_through_a_link_or_to_stdout(cli, project, tmp_path):
    label(project, A, "sky")
    cli("export", project.folder, "--format", "huggingface", "--output", tmp_path / "set")
    assert json.loads((tmp_path / "set/metadata.jsonl").read_text())["keywords"] == ["sky"]
    cli("export", project.folder, "--output", f"{tmp_path}/new/")
    (link := tmp_path / "link.csv").symlink_to(table := tmp_path / "new/keywords.csv")
    label(project, A, "sea")
    cli("export", project.folder, "--output", link)
    assert table.read_text() == cli("export", project.folder, "--output", "-").stdout


def test_an_interrupted_export_says_what_is_kept(cli, taught, monkeypatch):
    replace = Path.replace

    def interrupt_the_third(draft, path):
        if len(list(taught.folder.glob("*.xmp"))) == 2:
            raise KeyboardInterrupt
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupt_the_third)
        assert "are kept. Run the same command" in cli("export", taught.folder, "--format", "xmp", status=1).stderr
    assert cli.json("export", taught.folder, "--format", "xmp")["unchanged"] >= 2
