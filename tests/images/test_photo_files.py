"""Files as cameras and other programs write them: every entry of photo-files/expected.json."""

import io
import json
import shutil
import struct
import unicodedata
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

from annotator import AnnotatorError, Project
from annotator.formats import embedded, xmp
from annotator.formats.reading import read_records
from annotator.images.decode import decode
from annotator.keywords import key
from annotator.workflow.indexing.scan import index
from annotator.workflow.transfer.photo_files import PhotoFiles
from tests.conftest import SAMPLE_PHOTOS, SHARED
from tests.support.helpers import label

EXPECTED = SHARED / "photo-files/expected.json"
ENTRIES = json.loads(EXPECTED.read_text(encoding="utf-8")) if EXPECTED.exists() else [{"file": "", "expect": ""}]


@pytest.fixture(scope="module")
def indexed(shared, tmp_path_factory):
    with Project(shared / "photo-files", tmp_path_factory.mktemp("project"), create=True) as project:
        index(project, [])
        yield project


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_the_entry_holds(indexed, entry):
    name, path, photos = entry["file"], indexed.folder / entry["file"], indexed.catalogue.paths()
    assert (name in photos) == (entry["expect"] in ("image", "duplicate"))
    assert (name in indexed.catalogue.unreadable()) == (entry["expect"] == "unreadable")
    if name in photos:
        check_picture(np.asarray(decode(path)), entry)
        check_tags(embedded.read(path), entry)
        assert photos[name] == photos[entry.get("duplicate_of", name)]
        assert sorted(PhotoFiles.of(indexed).beside(name, "xmp")) == sorted(entry.get("sidecars", []))
    elif entry["expect"] == "sidecar":
        check_tags(xmp.read(path.read_bytes()), entry)
    elif entry["expect"] == "labels":
        check_labels(path, entry)


def check_picture(pixels, entry):
    height, width, _ = pixels.shape
    assert [width, height] == entry["size"]
    for part, colour in ((pixels, "mean_rgb"), (pixels[: max(1, height // 2), : max(1, width // 2)], "top_left_rgb")):
        if entry[colour]:
            assert part.mean(axis=(0, 1)) == pytest.approx(entry[colour], abs=entry.get("tolerance", 6))


def check_tags(tags, entry):
    assert set(map(key, filter(None, tags.flat))) == set(map(key, entry.get("keywords_intended", entry["keywords"])))
    assert list(tags.paths) == entry.get("hierarchical", []) + entry.get("digikam_tags", [])


def check_labels(path, entry):
    if path.name == "coco_torchvision.json":
        with pytest.raises(AnnotatorError, match="no list of categories"):
            read_records(path.name, path.read_bytes())
        return
    found = {
        record.image.rpartition("/")[2]: sorted(record.keywords)
        for record in read_records(path.name, path.read_bytes())
    }
    if "labels" in entry:
        assert found == {name.rpartition("/")[2]: sorted(names) for name, names in entry["labels"].items()}
    assert {"Planet", "parasites", "bird", "plant"} & {name for names in found.values() for name in names}


def test_a_library_with_keywords_can_start_with_labels(cli, shared, tmp_path):
    cli("import", shared / "photo-files", "--project", tmp_path, "--complete")
    with Project(shared / "photo-files", tmp_path) as project:
        labels = project.labels()
    assert labels["keywords/hierarchical.jpg"] == ["Animals|Birds|Owl", "Places|France|Lyon"]
    assert labels["keywords/disagree.jpg"] == ["Dog", "leash", "park", "walk"]
    assert labels["sidecars/darktable.jpg"] == ["Folk"]
    assert labels["sidecars/both.jpg"] == ["from full name", "from stem", "shared"]
    assert "sidecars/lightroom.jpg" not in labels
    assert cli.json("import", shared / "photo-files", "--project", tmp_path)["imported"] == 0


def test_a_photo_past_the_pixel_limit_is_refused_from_its_header(cli, make_folder):
    folder, small = make_folder(1), io.BytesIO()
    Image.new("L", (1, 1)).save(small, "PNG")
    header = b"IHDR" + struct.pack(">II", 18_000, 18_000) + small.getvalue()[24:29]
    (folder / "huge.png").write_bytes(
        small.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + small.getvalue()[33:]
    )
    assert "300 megapixels" in cli.json("index", folder)["unreadable"][0]["reason"]


def test_a_link_loop_ends(cli, make_folder):
    folder = make_folder(2)
    (folder / "again").symlink_to(folder)
    counts = cli.json("index", folder)
    assert (counts["photos"], counts["duplicates"]) == (2, 0)


@pytest.mark.parametrize(("on_disk", "in_file"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accented_paths_match_in_both_forms(cli, make_folder, tmp_path, on_disk, in_file):
    folder = make_folder(0)
    shutil.copy(SAMPLE_PHOTOS[0], folder / unicodedata.normalize(on_disk, "été.jpg"))
    (tmp_path / "in.csv").write_text(unicodedata.normalize(in_file, "image,keywords\nété.jpg,sun"), encoding="utf-8")
    assert cli.json("import", folder, tmp_path / "in.csv")["imported"] == 1


def write_dng(path, photo):
    """A black sensor image under a preview, taken with the camera on its side."""
    with tifffile.TiffWriter(path) as file:
        packet = xmp.updated(None, ["from the negative"], [], [])
        tags = [(50706, "B", 4, (1, 4, 0, 0), True), (274, "H", 1, 6, True), (700, "B", len(packet), packet, True)]
        file.write(
            np.asarray(Image.open(photo).resize((160, 120))),
            photometric="rgb",
            subfiletype=1,
            subifds=1,
            extratags=tags,
        )
        pattern = [(33421, "H", 2, (2, 2), True), (33422, "B", 4, (0, 1, 1, 2), True)]
        file.write(np.zeros((120, 160), np.uint16), photometric="cfa", extratags=pattern)


def test_raw_shows_its_preview_upright(tmp_path):
    write_dng(tmp_path / "a.DNG", SAMPLE_PHOTOS[0])
    upright = Image.open(SAMPLE_PHOTOS[0]).resize((160, 120)).rotate(-90, expand=True)
    assert np.array_equal(decode(tmp_path / "a.DNG"), upright)


def test_a_raw_file_and_its_jpeg_are_one_photo(cli, make_folder, tmp_path):
    write_dng((folder := make_folder(0)) / "a.DNG", SAMPLE_PHOTOS[0])
    cli("import", folder, "--complete")
    shutil.copy(SAMPLE_PHOTOS[0], folder / "a.jpg")
    assert cli.json("index", folder)["photos"] == 1
    with Project(folder) as project:
        assert project.labels() == {"a.jpg": ["from the negative"]}
        label(project, "a.jpg", "bison")
    cli("export", folder, "--format", "xmp")
    assert sorted(path.name for path in folder.glob("*.xmp")) == ["a.DNG.xmp", "a.jpg.xmp"]
    (tmp_path / "in.csv").write_text("image,keywords\nC:\\Photos\\a.DNG,buffalo")
    assert cli.json("import", folder, tmp_path / "in.csv")["imported"] == 1
