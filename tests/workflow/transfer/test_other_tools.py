"""Captions, exports and names as other tools write them."""

import json

import pytest
from click.testing import CliRunner

from annotator import AnnotatorError
from annotator.cli import main
from annotator.formats import captions
from annotator.formats.reading import read_records
from annotator.images.matching import Matcher
from tests.conftest import NAMES
from tests.support.exiftool import exiftool
from tests.support.helpers import label, read_keywords

A, B, C = NAMES[:3]


@pytest.mark.parametrize("tag", [":|", "|_|", "<|>_<|>", "{red | blue} hat", "name ||| stage", "Places|Spain", "a¦b"])
def test_a_captions_bars_come_back_as_they_were(tag):
    assert captions.write(captions.from_text(f"sky, {tag}")).decode() == f"sky, {tag}\n"


@pytest.mark.parametrize("suffix", captions.EXTENSIONS)
def test_a_caption_keeps_its_order_and_extension_in_any_folder(cli, project, tmp_path, suffix):
    (caption := (project.folder / A).with_suffix(f".{suffix}")).write_text("zxq, red hat, gone, outdoors")
    cli("import", project.folder, "--from", "captions")
    label(project, A, "bench", "outdoors", "red hat", "zxq")
    cli("export", project.folder, "--format", "captions", "--output", tmp_path / "out")
    cli("export", project.folder, "--format", "captions")
    assert caption.read_text() == (tmp_path / "out" / caption.name).read_text() == "zxq, red hat, outdoors, bench\n"


def test_a_renamed_trigger_word_stays_first(cli, project):
    (caption := (project.folder / A).with_suffix(".txt")).write_text("zxq, red hat")
    cli("import", project.folder, "--from", "captions")
    cli("keywords", "rename", project.folder, "zxq", "zxq style")
    cli("export", project.folder, "--format", "captions")
    assert caption.read_text() == "zxq style, red hat\n"


def test_a_photo_that_a_coco_file_says_nothing_about_keeps_its_label(cli, project, tmp_path):
    label(project, A, "harbour")
    document = {
        "images": [{"id": number, "file_name": name} for number, name in enumerate([A, B, C])],
        "categories": [{"id": 1, "name": "gull"}],
        "annotations": [{"image_id": 1, "category_id": 1}],
    }
    (file := tmp_path / "coco.json").write_text(json.dumps(document))
    cli("import", project.folder, file)
    assert project.labels() == {A: ["harbour"], B: ["gull"], C: []}
    file.write_text(json.dumps(document | {"annotations": []}))
    assert "no annotations" in cli.error("import", project.folder, file)


@pytest.mark.parametrize("options", ["-json", "-json -G", "-json -G1", "-json -g"])
def test_exiftools_json_is_read_in_each_of_its_forms(make_folder, options):
    folder = make_folder(3, cached=False)
    fields = ["-Subject=true", "-Subject=1.50", "-Subject=Lyon", "-HierarchicalSubject=Places|Lyon", "-Keywords=quay"]
    exiftool("-overwrite_original", *fields, folder / A, "-execute", "-Subject=black, white", "-Label=Red", folder / B)
    records = read_records("tags.json", exiftool(*options.split(), *(folder / name for name in (A, B, C))).encode())
    assert [set(record.keywords) for record in records] == [
        {"true", "1.50", "Places|Lyon", "quay"},
        {"black, white"},
        set(),
    ]
    assert [record.partial for record in records] == [False, False, True]


def test_exiftools_json_without_any_keywords_is_refused():
    with pytest.raises(AnnotatorError, match="no photo in it has any of Subject"):
        read_records("tags.json", b'[{"SourceFile": "a.jpg", "Label": "Red"}]')


def test_exiftools_table_may_name_the_groups():
    records = read_records("tags.csv", b"SourceFile,XMP:Subject,IPTC:Keywords\na.jpg,gull,quay\nb.jpg,,")
    assert [(record.keywords, record.partial) for record in records] == [(("gull", "quay"), False), ((), True)]


@pytest.mark.parametrize(
    "header", ["image,keywords", "image;sky;sea\r\n;;", "image", "id,image,annotator,annotation_id"]
)
def test_a_table_with_only_a_header_is_reported_as_empty(header):
    with pytest.raises(AnnotatorError, match="It is empty"):
        read_records("labels.csv", header.encode())


@pytest.mark.parametrize("header", [b"keyword,meaning", b"image,keywords"])
def test_a_table_of_keywords_with_only_a_header_is_reported_as_empty(header):
    with pytest.raises(AnnotatorError, match="It is empty"):
        read_keywords("keywords.csv", header)


@pytest.mark.parametrize(
    ("name", "photo"),
    [
        ("low_tide_2.jpg", 0),
        ("images/1f2e3d4c-low_tide_2.jpg", 0),
        ("low_tide_2_aB3dE9z.jpg", 0),
        ("low%20tide%20(2).jpg", 0),
        ("low-tide-2-_jpg.rf.0123456789abcdef0123456789abcdef.jpg", 0),
        ("Zoës_café__bar.JPG", 1),
        ("low_tide_2_cropped.jpg", None),
        ("low_tide.jpg", None),
        ("a_1.jpg", None),
    ],
)
def test_an_uploads_name_finds_its_photo_if_only_one_fits(name, photo):
    paths = ["2024/low tide (2).jpg", "Zoë's café & bar.JPG", "a (1).jpg", "a [1].jpg"]
    assert Matcher({path: number for number, path in enumerate(paths)}).match(name).photo == photo


def test_an_upload_that_two_photos_could_have_become_is_not_guessed():
    task = {"data": {"image": "/data/upload/3/1f2e3d4c-low_tide.jpg"}, "annotations": [{"result": []}]}
    [record] = read_records("tasks.json", json.dumps([task]).encode())
    matches = Matcher({"low tide.jpg": 0, "low_tide.jpg": 1}).match_all([record.image])
    assert "several photos" in matches[record.image].problem


def test_a_windows_console_gets_every_keyword(project):
    label(project, A, "Łódź")

    def output(*arguments):
        result = CliRunner(charset="cp1252").invoke(main, [*arguments, str(project.folder)], catch_exceptions=False)
        return result.stdout_bytes

    assert rb"\u0141" in output("keywords", "list")
    assert "Łódź" in output("export").decode()
    assert json.loads(output("export", "--json"))[0]["keywords"] == ["Łódź"]
