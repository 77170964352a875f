from datetime import UTC, datetime

import numpy as np
import pytest
from PIL import ExifTags, Image

from annotator.formats.dates import taken
from annotator.formats.sidecar_seed import seed
from annotator.locations import SAMPLE_DATA
from annotator.project import Project
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index
from tests.support.exiftool import exiftool

NOON = datetime(2021, 6, 5, 12, 0, 7, tzinfo=UTC).timestamp()
PHOTOS = sorted(SAMPLE_DATA.rglob("*.jpg"))
PACKET = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:p="http://ns.adobe.com/photoshop/1.0/" p:DateCreated="2021-06-05T12:00:07+02:00"/>
</rdf:RDF></x:xmpmeta>"""


def save(path, original=None, photo=0, **options):
    exif = Image.Exif()
    if original:
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: original}
    with Image.open(PHOTOS[photo]) as image:
        image.reduce(4).save(path, exif=exif.tobytes(), **options)
    return path


def dates_of(project):
    index(project, ["blobs"])
    collection = Collection(project, ["blobs"])
    return dict(zip(collection.paths, collection.taken, strict=True))


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "heic"])
def test_the_date_comes_from_exif(tmp_path, extension):
    assert taken(save(tmp_path / f"a.{extension}", "2021:06:05 12:00:07")) == NOON


@pytest.mark.parametrize("junk", [None, "0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 00:00:00", "May"])
def test_a_junk_date_is_unknown_unless_xmp_has_one(tmp_path, junk):
    assert taken(save(tmp_path / "a.jpg", junk)) is None
    assert taken(save(tmp_path / "b.jpg", junk, xmp=PACKET)) == NOON


def test_dates_are_caught_up_with_follow_a_correction_and_outlast_being_stripped(tmp_path):
    save(tmp_path / "a.jpg", "2021:06:05 12:00:07")
    save(tmp_path / "b.jpg", photo=1, xmp=b"<broken")
    project = Project(tmp_path, create=True)
    assert np.isnan(dates_of(project)["b.jpg"])
    project.database.query("DELETE FROM dates")
    assert dates_of(project)["a.jpg"] == NOON
    save(tmp_path / "a.jpg", "2021:06:05 13:00:07")
    assert dates_of(project)["a.jpg"] == NOON + 3600
    save(tmp_path / "a.jpg")
    assert dates_of(project)["a.jpg"] == NOON + 3600


def test_a_sidecar_corrects_the_date_and_takeout_supplies_a_missing_one(tmp_path):
    save(tmp_path / "corrected.jpg", "2001:01:02 03:04:05")
    exiftool("-XMP:DateTimeOriginal=2021:06:05 12:00:07+02:00", tmp_path / "corrected.xmp")
    save(tmp_path / "own.jpg", "2021:06:05 12:00:07", photo=1)
    exiftool("-XMP:CreateDate=2024:01:01 10:00:00", tmp_path / "own.jpg.xmp")
    save(tmp_path / "scan.jpg", photo=2)
    (tmp_path / "scan.jpg.xmp").write_bytes(PACKET)
    save(tmp_path / "IMG_1-editado.jpg", photo=3)
    takeout = f'{{"title": "IMG_1.jpg", "photoTakenTime": {{"timestamp": "{NOON:.0f}"}}}}'
    (tmp_path / "IMG_1.jpg.supplemental-metadata.json").write_text(takeout)
    with Project(tmp_path, create=True) as project:
        assert list(dates_of(project).values()) == [NOON] * 4


def test_a_sidecar_dates_only_the_photo_that_it_belongs_to(tmp_path):
    save(tmp_path / "clip.jpg", "2021:06:05 12:00:07")
    exiftool("-XMP:DateTimeOriginal=2024:01:01 10:00:00", "-XMP-dc:Format=video/mp4", tmp_path / "clip.xmp")
    save(tmp_path / "scan.jpg", photo=1)
    (tmp_path / "SCAN.XMP").write_bytes(PACKET)
    with Project(tmp_path, create=True) as project:
        assert dates_of(project) == {"clip.jpg": NOON, "scan.jpg": NOON}


def test_a_new_sidecar_has_the_original_date_with_its_offset_and_no_stale_orientation(tmp_path):
    photo = save(tmp_path / "a.jpg", "2021:06:05 12:00:07")
    stale = ["-XMP-tiff:Orientation#=6", "-XMP:CreateDate=2024:01:01 10:00:00"]
    exiftool("-overwrite_original", "-EXIF:OffsetTimeOriginal=+02:00", "-EXIF:Orientation#=1", *stale, photo)
    (tmp_path / "a.xmp").write_bytes(seed(photo))
    assert exiftool("-s3", "-DateTimeOriginal", "-Orientation", tmp_path / "a.xmp") == "2021:06:05 12:00:07+02:00\n"
