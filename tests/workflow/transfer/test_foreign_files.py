"""Other programs' files and layouts cost no label, and come to no harm."""

import json

import pytest
from PIL import Image

from annotator import Project
from annotator.formats.xmp_fields import EMPTY
from annotator.images.decode import UnreadablePhoto, decode
from annotator.images.layouts import telling_folders
from annotator.workflow.indexing.edits import waiting
from annotator.workflow.indexing.scan import index
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.exiftool import exiftool
from tests.support.helpers import ids, label

A, B, C = NAMES[:3]
RATING = {"result": [{"type": "rating", "value": {"rating": 3}}]}


@pytest.fixture
def project(make_project):
    return make_project(3)


def keywords(project, path):
    return project.history.ledger().keywords_of(ids(project)[path])


def test_an_import_by_chosen_columns_says_what_it_takes_away(cli, project, tmp_path):
    label(project, A, "elk", "snow")
    (file := tmp_path / "in.csv").write_text(f"Bild,Tier\n{A},fox\n{B},elk")
    tried = cli("import", project.folder, file, "--image-column", "Bild", "--keyword-column", "Tier", "--dry-run")
    assert "takes 2 keywords away from 1 photo" in tried.stderr
    with Project(project.folder) as public:
        assert public.import_labels(file, image_column="Bild", keyword_column="Tier")["keywords_removed"] == 2
    assert project.labels() == {A: ["fox"], B: ["elk"]}


@pytest.mark.parametrize(
    "text",
    [
        f"image,keywords,source\n{A},,human",
        f"image,elk,fox\n{A},0,0",
        json.dumps([{"data": {"image": A}, "annotations": [RATING]}]),
    ],
)
def test_a_file_that_gives_no_keyword_changes_nothing(cli, project, tmp_path, text):
    label(project, A, "elk")
    (file := tmp_path / "in").write_text(text)
    assert "changes nothing" in cli("import", project.folder, file).stderr
    assert project.labels() == {A: ["elk"]}


def test_a_blank_cell_in_a_foreign_table_keeps_a_label(cli, project, tmp_path):
    label(project, A, "elk")
    (file := tmp_path / "in.csv").write_text(f"file,label\n{A},\n{B},elk")
    cli("import", project.folder, file)
    assert project.labels() == {A: ["elk"], B: ["elk"]}


@pytest.mark.parametrize(("column", "left"), [("keywords", {"elk"}), ("class", {"elk", "snow"})])
def test_only_a_list_of_all_keywords_strikes_out_a_tag(cli, project, tmp_path, column, left):
    exiftool("-Subject=elk", "-Subject=snow", project.folder / f"{A}.xmp")
    cli("import", project.folder)
    (file := tmp_path / "in.csv").write_text(f"image,{column}\n{A},elk")
    cli("import", project.folder, file)
    assert keywords(project, A) == left


def test_a_folder_of_pascal_voc_files_gives_their_classes(cli, project, tmp_path):
    (folder := tmp_path / "Annotations").mkdir()
    for name, animal in [(A, "elk"), (B, "fox")]:
        found = f"<object><name>{animal}</name><part><name>head</name></part></object>"
        text = f"<annotation><folder>VOC</folder><filename>{name}</filename>{found}</annotation>"
        (folder / f"{animal}.xml").write_text(text)
    cli("import", project.folder, folder)
    assert project.labels() == {A: ["elk"], B: ["fox"]}


@pytest.mark.parametrize("data", ["0 0.5 0.48 0.4 0.61\n", "Car 0.00 0 -1.58 587.01 173.33\n", '{"boxes": []}'])
def test_data_beside_the_photos_is_neither_read_as_captions_nor_written_over(cli, project, data):
    files = [(project.folder / name).with_suffix(".txt") for name in (A, B, C)]
    files[0].write_text(data)
    files[1].write_text("")
    assert cli.json("import", project.folder, "--from", "captions")["imported"] == 0
    for name in (A, B, C):
        label(project, name, "elk")
    cli("export", project.folder, "--format", "captions")
    assert (files[0].read_text(), files[1].read_text(), files[2].exists()) == (data, "", False)
    assert [file.with_suffix(".caption").read_text() for file in files] == ["elk\n"] * 3


@pytest.mark.parametrize("mark", ["-SidecarForExtension=MOV", "-XMP-dc:Format=video/mp4"])
def test_a_videos_sidecar_is_neither_read_nor_written_over(cli, project, mark):
    (sidecar := (project.folder / A).with_suffix(".xmp")).write_bytes(EMPTY)
    exiftool("-overwrite_original", mark, "-Subject=fireworks", sidecar)
    before = sidecar.read_bytes()
    assert cli.json("import", project.folder)["imported"] == 0
    label(project, A, "elk")
    cli("export", project.folder, "--format", "xmp", "--sidecar-name", "stem")
    assert sidecar.read_bytes() == before
    assert ">elk<" in (project.folder / f"{A}.xmp").read_text()


@pytest.mark.parametrize(
    "fields",
    [
        ["-Subject=Animals/Elk", "-LastKeywordXMP=Animals/Elk", "-LastKeywordXMP=Stale/Word"],
        [
            '-XMP-acdsee:Categories=<Categories><Category Assigned="0">Animals'
            '<Category Assigned="1">Elk</Category></Category></Categories>'
        ],
    ],
    ids=["Windows", "ACDSee"],
)
def test_a_hierarchy_is_read_and_leaves_the_file_when_it_is_removed(cli, project, fields):
    exiftool(*fields, "-Subject=AC/DC", sidecar := project.folder / f"{A}.xmp")
    cli("import", project.folder)
    assert keywords(project, A) == {"Animals|Elk", "AC/DC"}
    label(project, A, "AC/DC")
    cli("export", project.folder, "--format", "xmp")
    assert "Elk" not in sidecar.read_text()
    assert cli.json("import", project.folder)["imported"] == 0


@pytest.mark.parametrize(
    "expected",
    [
        {"train/elk/a.jpg": ("elk",), "Valid/elk/b.jpg": ("elk",), "test/Unlabeled/c.jpg": ()},
        {"elk/train2017/a.jpg": ("elk",), "elk/val2017/b.jpg": ("elk",)},
        {"train/bus/a.jpg": ("bus",), "train/train/b.jpg": ("train",)},
        {"bus/a.jpg": ("bus",), "train/b.jpg": ("train",)},
    ],
)
def test_a_split_is_no_keyword_but_a_train_is(expected):
    assert telling_folders(expected) == expected


def test_a_pattern_leaves_out_files_which_keep_their_answers(cli, project):
    label(project, A, "elk")
    counts = cli.json("index", project.folder, "--exclude", f"*{A[2:]}")
    assert (counts["photos"], counts["missing"], counts["labelled"]) == (2, 0, 0)
    assert cli.json("index", project.folder, "--clear-excludes")["labelled"] == 1


@pytest.mark.parametrize(("brightening", "kept"), [(0, {"elk"}), (9, set())], ids=["clock set", "another frame"])
def test_a_later_frame_of_a_fixed_camera_does_not_inherit_the_label(project, brightening, kept):
    def shoot(date, brighter):
        frame = Image.open(SAMPLE_PHOTOS[5]).point(lambda value: value + brighter)
        frame.save(project.folder / "IMG_0001.JPG")
        exiftool("-overwrite_original", f"-DateTimeOriginal={date} 06:00:00", project.folder / "IMG_0001.JPG")
        index(project, [])

    shoot("2024:04:03", 0)
    label(project, "IMG_0001.JPG", "elk")
    shoot("2024:06:19", brightening)
    assert keywords(project, "IMG_0001.JPG") == kept
    assert len(waiting(project, project.history.ledger())) == (not kept)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixels(tmp_path, options):
    Image.open(SAMPLE_PHOTOS[0]).save(file := tmp_path / "a.jpg", **options)
    data = file.read_bytes()
    whole = decode(file, 64).tobytes()
    file.write_bytes(data[:-2])
    assert decode(file, 64).tobytes() == whole
    at_restart = [data.rindex(b"\xff\xd3")] if "restart_marker_rows" in options else []
    for end in [len(data) // 2, -12, *at_restart]:
        file.write_bytes(data[:end])
        with pytest.raises(UnreadablePhoto, match="cut short"):
            decode(file, 64)
