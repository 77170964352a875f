"""Photos of many pixels, and too little memory for them."""

import io
import json
import os
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import ExifTags, Image

from annotator.images import pixels, webp
from annotator.images.budget import Budget
from annotator.images.decode import decode
from tests.conftest import SAMPLE_PHOTOS
from tests.support.large_photos import write_plain_png

PHOTO = Image.open(SAMPLE_PHOTOS[0]).convert("RGB").resize((1203, 901))
SCANS_WITH_LITTLE_ROOM = """
import json, resource, sys
import psutil
from annotator import Project
from annotator.images import budget
from annotator.workflow.indexing.scan import index

budget._BUDGET = budget.Budget(50 * 10**6)
project = Project(sys.argv[1], create=True)
used = psutil.Process().memory_info().vms
for megabytes in (130, 350):
    resource.setrlimit(resource.RLIMIT_AS, (used + megabytes * 10**6, resource.getrlimit(resource.RLIMIT_AS)[1]))
    index(project, [])
    print(json.dumps(project.catalogue.unreadable()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on the address space")
def test_a_lack_of_memory_is_not_called_damage_and_photos_that_fit_one_by_one_are_read_next_time(make_folder):
    folder = make_folder(0)
    for shade in (0, 1):
        write_plain_png(folder / f"{shade}.png", 6300, [shade, 0, 0])  # 160 MB each, once decoded
    Image.new("L", (9000, 9000)).save(folder / "2.jpg", progressive=True)  # its decoder would report damage
    two_lean_threads = os.environ | {"MALLOC_ARENA_MAX": "1", "LOKY_MAX_CPU_COUNT": "2"}
    printed = subprocess.check_output([sys.executable, "-c", SCANS_WITH_LITTLE_ROOM, folder], env=two_lean_threads)
    with_too_little, with_room_for_one = map(json.loads, printed.splitlines())
    assert sorted(with_too_little) == ["0.png", "1.png", "2.jpg"]
    assert all(reason.startswith("There was not enough memory") for reason in with_too_little.values())
    assert with_room_for_one == {}


@pytest.mark.parametrize(("first", "second", "waits"), [(6, 4, False), (6, 5, True), (11, 10, False), (11, 11, True)])
def test_a_photo_waits_only_while_others_hold_the_memory_that_it_needs(first, second, waits):
    budget = Budget(10)
    has_begun = threading.Event()

    def begin():
        with budget.turn(second):
            has_begun.set()

    with ThreadPoolExecutor() as threads, budget.turn(first):
        threads.submit(begin)
        assert has_begun.wait(0.1 if waits else 30) != waits
    assert has_begun.is_set()


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P", "1"])
def test_a_picture_reduced_in_bands_equals_one_reduced_whole(monkeypatch, mode):
    monkeypatch.setattr(pixels, "_BAND_PIXELS", 50_000)
    image = PHOTO.convert(mode)
    whole = image.convert("RGB") if mode in ("P", "1") else image
    assert np.array_equal(pixels.reduced(image, 7), whole.reduce(7))


@pytest.mark.parametrize("options", [{"lossless": False}, {"lossless": True}, {"xmp": b"<x/>"}])
def test_the_size_of_each_kind_of_webp_is_read_from_its_header(tmp_path, options):
    PHOTO.resize((301, 17)).save(tmp_path / "a.webp", **options)
    assert webp.pixels(tmp_path / "a.webp") == 301 * 17


def write_with_preview(path, size, kind=b"\2\0\1\0"):
    """A camera's file, taken on its side, in which a red picture follows the photo. `kind` is that of a preview."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    file = io.BytesIO()
    PHOTO.save(file, "MPO", exif=exif, save_all=True, append_images=[Image.new("RGB", size, "red")])
    entry = Image.open(file).mpinfo[0xB002][1]
    place = struct.pack("<II", entry["Size"], entry["DataOffset"])
    path.write_bytes(file.getvalue().replace(bytes(4) + place, kind + place))
    return path


def is_red(image):
    return np.asarray(image).mean(axis=(0, 1)) == pytest.approx((255, 0, 0), abs=3)


def test_a_cameras_preview_serves_upright_for_small_sizes_only(tmp_path):
    path = write_with_preview(tmp_path / "a.jpg", (640, 480))
    assert is_red(decode(path, 448))
    assert decode(path, 448).size == (336, 448)
    assert not is_red(decode(path, 600))


def test_a_second_picture_that_cannot_stand_for_the_photo_is_passed_over(tmp_path):
    cut_off = write_with_preview(tmp_path / "cut.jpg", (640, 480))
    cut_off.write_bytes(cut_off.read_bytes()[:-2000])
    too_small = write_with_preview(tmp_path / "small.jpg", (320, 240))
    letterboxed = write_with_preview(tmp_path / "wide.jpg", (640, 360))
    other_eye = write_with_preview(tmp_path / "stereo.jpg", (640, 480), kind=b"\2\0\2\0")
    for path in (cut_off, too_small, letterboxed, other_eye):
        assert not is_red(decode(path, 448))
