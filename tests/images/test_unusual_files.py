"""Photos that are made here as other programs make them, with exiftool writing their keywords."""

import io
import os
import struct
import subprocess
import sys

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, PngImagePlugin

from annotator.files import write_file
from annotator.formats import embedded, jpeg, xmp
from annotator.images import decode as decoding
from annotator.images.decode import UnreadablePhoto, decode
from tests.conftest import SAMPLE_PHOTOS
from tests.images.test_photo_files import write_dng
from tests.support.exiftool import exiftool

PHOTO = Image.open(SAMPLE_PHOTOS[0]).convert("RGB").resize((48, 32))
PIXELS = np.asarray(PHOTO)
PACKET = xmp.updated(None, ["Łódź"], [], [])


def error_of(path, expected=PIXELS):
    return np.abs(np.asarray(decode(path), int) - expected).max()


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        ((PIXELS / 255).astype("f2"), {}),
        ((PIXELS / 255).astype(">f4"), {"compression": "zlib"}),
        (np.moveaxis(PIXELS / 255, -1, 0), {"planarconfig": "separate"}),
        (np.dstack([PIXELS / 255, np.ones((32, 48))]), {"extrasamples": ["unassalpha"], "bigtiff": True}),
    ],
    ids=["half", "packed", "planes", "alpha"],
)
def test_a_colour_tiff_in_floats_shows_upright_with_its_keywords(tmp_path, samples, options):
    tags = [(274, "H", 1, 6, True), (700, "B", len(PACKET), PACKET, True)]
    tifffile.imwrite(tmp_path / "a.tif", samples, photometric="rgb", extratags=tags, **options)
    assert error_of(tmp_path / "a.tif", np.rot90(PIXELS, -1)) <= 1
    assert embedded.read(tmp_path / "a.tif").keywords() == ("Łódź",)


@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_a_microscopes_counts_are_not_all_white(tmp_path, kind):
    tifffile.imwrite(tmp_path / "a.tif", np.array([[np.nan, 1000, 4000]], kind))
    assert np.asarray(decode(tmp_path / "a.tif"))[0, :, 0].tolist() == [0, 64, 255]


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("a.png", "IPTC:Keywords"),
        ("a.dng", "IPTC:Keywords"),
        ("a.tif", "IPTC:Keywords"),
        ("a.dng", "XPKeywords"),
        ("a.gif", "XMP:Subject"),
        ("a.jxl", "XMP:Subject"),
    ],
)
def test_keywords_are_read_wherever_exiftool_puts_them(tmp_path, name, field):
    path = tmp_path / name
    write_dng(path, SAMPLE_PHOTOS[0]) if name == "a.dng" else PHOTO.save(path)
    exiftool("-m", "-overwrite_original", "-XMP:all=", path)
    exiftool("-m", "-overwrite_original", f"-{field}=café", path)
    assert embedded.read(path).keywords() == ("café",)


@pytest.mark.parametrize(
    ("kind", "block"),
    [("xmp", PACKET), ("APP1", embedded.XMP_IN_JPEG + PACKET), ("iptc", b"\x1c\x02\x19\0\x07" + "Łódź".encode())],
    ids=["xmp", "app1", "iptc"],
)
def test_a_raw_profile_is_read_even_after_the_pixels_of_a_png(tmp_path, kind, block):
    PHOTO.save(file := io.BytesIO(), "PNG")
    end = file.getvalue()[-12:]
    file.seek(-12, os.SEEK_END)
    PngImagePlugin.putchunk(
        file, b"tEXt", f"Raw profile type {kind}\0\n{kind}\n{len(block):8}\n{block.hex()}\n".encode()
    )
    (tmp_path / "a.png").write_bytes(file.getvalue() + end)
    assert embedded.read(tmp_path / "a.png").keywords() == ("Łódź",)


def test_long_text_in_a_png_is_taken_up_to_a_stated_limit(tmp_path, monkeypatch):
    (texts := PngImagePlugin.PngInfo()).add_itxt("workflow", "x" * 3 * 10**6, zip=True)
    PHOTO.save(tmp_path / "a.png", pnginfo=texts)
    assert error_of(tmp_path / "a.png") == 0
    monkeypatch.setattr(PngImagePlugin, "MAX_TEXT_CHUNK", 10**6)
    with pytest.raises(UnreadablePhoto, match="longer than the limit"):
        decode(tmp_path / "a.png")


def test_a_dng_with_no_preview_is_developed_upright(tmp_path):
    sensor = np.zeros((120, 160), np.uint16)
    sensor[:, :80] = 40_000
    tags = [(50706, "B", 4, (1, 4, 0, 0), True), (274, "H", 1, 6, True)]
    pattern = [(33421, "H", 2, (2, 2), True), (33422, "B", 4, (0, 1, 1, 2), True)]
    tifffile.imwrite(tmp_path / "a.dng", sensor, photometric="cfa", extratags=tags + pattern)
    pixels = np.asarray(decode(tmp_path / "a.dng"))
    assert pixels.shape == (80, 60, 3)
    assert pixels[:35].min() > 200 and pixels[45:].max() < 20


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L"])
def test_jpeg_xl_is_read(tmp_path, mode):
    PHOTO.convert(mode).save(tmp_path / "a.jxl", lossless=True)
    assert error_of(tmp_path / "a.jxl", np.asarray(PHOTO.convert(mode).convert("RGB"))) <= 1


def test_compressed_keywords_in_jpeg_xl_are_read_and_a_cut_file_says_so(tmp_path):
    PHOTO.save(path := tmp_path / "a.jxl", xmp=PACKET, compress_metadata=True)
    assert b"brob" in path.read_bytes()
    assert embedded.read(path).keywords() == ("Łódź",)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UnreadablePhoto, match=r"cut short \(its JPEG XL data"):
        decode(path)


def test_a_jpeg_packed_as_jpeg_xl_is_upright_and_keeps_its_keywords(tmp_path):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    PHOTO.save(tmp_path / "a.jpg", exif=exif, xmp=PACKET)
    Image.open(tmp_path / "a.jpg").save(tmp_path / "a.jxl", lossless_jpeg=True)
    assert error_of(tmp_path / "a.jxl", np.asarray(decode(tmp_path / "a.jpg"))) == 0
    assert embedded.read(tmp_path / "a.jxl").keywords() == ("Łódź",)


@pytest.mark.parametrize(("size", "boxed"), [((48, 32), False), ((601, 33), True), ((64, 24), False)])
def test_jpeg_xl_past_the_pixel_limit_is_refused_from_its_header(tmp_path, monkeypatch, size, boxed):
    PHOTO.resize(size).save(tmp_path / "a.jxl", use_container=boxed, effort=1)
    monkeypatch.setattr(decoding, "MAX_PIXELS", size[0] * size[1])
    assert decode(tmp_path / "a.jxl").size == size
    monkeypatch.setattr(decoding, "MAX_PIXELS", size[0] * size[1] - 1)
    with pytest.raises(UnreadablePhoto, match="larger than the limit"):
        decode(tmp_path / "a.jxl")


@pytest.mark.parametrize("has_later_xmp", [False, True])
def test_a_copy_with_keywords_keeps_its_second_picture(tmp_path, has_later_xmp):
    PHOTO.save(file := io.BytesIO(), "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8), "red")])
    data = file.getvalue()
    second = data[data.rindex(b"\xff\xd8\xff") :]
    if has_later_xmp:  # after the index, so that rewriting it moves the second picture away from there
        _, picture = jpeg.split(data)
        later = bytes(jpeg.Segment(0xE1, embedded.XMP_IN_JPEG + PACKET))
        entries = Image.open(file).mpinfo[0xB002]
        data = data.removesuffix(picture) + later + picture
        for number in (entries[0]["Size"], entries[1]["DataOffset"]):
            data = data.replace(struct.pack("<I", number), struct.pack("<I", number + len(later)), 1)
    (copy := tmp_path / "copy.jpg").write_bytes(jpeg.with_keywords(data, ["harbour"], [], []))
    with Image.open(copy) as image:
        assert image.mpinfo[0xB002][0]["Size"] == copy.stat().st_size - len(second)
        image.seek(1)
        assert image.getpixel((0, 0)) == pytest.approx((255, 0, 0), abs=3)
    exiftool("-b", "-MPImage2", "-W", tmp_path / "second.jpg", copy)
    assert (tmp_path / "second.jpg").read_bytes() == second


def test_a_rewritten_file_keeps_its_owner_group_and_mode_but_not_its_time(tmp_path):
    (path := tmp_path / "a.xmp").write_bytes(b"old")
    owner, group = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max(os.getgroups(), default=os.getegid()))
    os.chown(path, owner, group)
    os.utime(path, (1, 1))
    path.chmod(0o640)
    write_file(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (owner, group, 0o640)
    assert status.st_mtime > 1


def test_a_gpl_plug_in_is_loaded_only_for_a_file_of_its_format(tmp_path):
    paths = [tmp_path / f"a.{extension}" for extension in ("jpg", "avif", "heic", "jxl")]
    for path in paths:
        PHOTO.save(path)
    program = """
import pathlib, sys, annotator.cli, annotator.workflow.live.scheduling
from annotator.images.decode import decode
for path in sys.argv[1:]:
    decode(pathlib.Path(path))
    print(*sorted({"pillow_heif", "pillow_jxl"} & set(sys.modules)))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program, *paths], text=True)
    assert loaded.splitlines() == ["", "", "pillow_heif", "pillow_heif pillow_jxl"]


def test_a_plug_in_that_was_left_out_is_named(tmp_path, monkeypatch):
    PHOTO.save(tmp_path / "a.heic")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnreadablePhoto, match="needs pillow_heif, which is not installed"):
        decode(tmp_path / "a.heic")
