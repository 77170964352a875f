import pytest

from tests.programs.darktable import Darktable
from tests.programs.program import Shown
from tests.support.exiftool import fields

KEYWORD_FIELDS = {"XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList"}


@pytest.fixture
def darktable(tmp_path):
    return Darktable(tmp_path / "darktable", tmp_path / "photos")


def other_fields(sidecar):
    found = fields(sidecar)
    return {name: found[name] for name in found.keys() - KEYWORD_FIELDS if not name.startswith("XMP-annotator:")}


def test_keywords_go_out_are_edited_in_darktable_come_in_and_go_out_again(darktable, collection):
    collection.label("harbour.jpg", "own", "boat", "Places|France|Sète", "Animals|gull")
    collection.export()
    darktable.develop("harbour.jpg")
    shown = darktable.run(
        """
        local photo = remembered("harbour.jpg")
        show(photo)
        attach(photo, "Weather|fog")
        detach(photo, "Animals|gull")
        rate(photo, 5)
        """
    )
    exported = {"own", "boat", "Places|France|Sète", "Animals|gull"}
    assert shown["harbour.jpg"] == Shown(4, "Morning", "Before the ferry", True, exported)

    collection.import_()
    edited = {"own", "boat", "Places|France|Sète", "Weather|fog"}
    assert collection.keywords("harbour.jpg") == edited

    sidecar = collection.sidecar("harbour.jpg")
    darktables_own = other_fields(sidecar)
    assert darktables_own["XMP-darktable:History"]
    assert darktables_own["XMP-xmp:Rating"] == "5"
    final = edited - {"own"} | {"quay"}
    collection.label("harbour.jpg", *final)
    collection.export()
    assert "gull" not in sidecar.read_text(encoding="utf-8")
    assert other_fields(sidecar) == darktables_own
    shown = darktable.run('show(read("harbour.jpg"))')
    assert shown["harbour.jpg"] == Shown(5, "Morning", "Before the ferry", True, final)


def test_a_keyword_that_darktable_cuts_at_its_comma_is_warned_of_and_stays_whole_here(darktable, collection):
    collection.label("street.jpg", "own", "car", "black, white", "Places|Paris, Texas")
    assert "darktable cuts 'black, white'" in " ".join(collection.export()["problems"])
    shown = darktable.run('local photo = read("street.jpg"); show(photo); attach(photo, "wet, cold"); rate(photo, 5)')
    assert shown["street.jpg"].tags == {"own", "car", "black", "Places|Paris"}
    collection.import_()
    whole = {"own", "car", "black, white", "Places|Paris, Texas", "wet, cold"}
    assert collection.keywords("street.jpg") == whole
    collection.export()
    assert set(fields(collection.sidecar("street.jpg"))["XMP-lr:HierarchicalSubject"]) == whole


def test_keywords_that_darktable_overwrites_unread_are_noticed_and_written_again(darktable, collection):
    darktable.run('rate(read("harbour.jpg"), 3)')
    collection.label("harbour.jpg", "own", "boat")
    collection.export()
    darktable.run('rate(remembered("harbour.jpg"), 5)')
    sidecar = collection.sidecar("harbour.jpg")
    assert fields(sidecar)["XMP-dc:Subject"] == ["own"]

    assert "darktable seems to have dropped" in " ".join(collection.export()["notices"])
    assert set(fields(sidecar)["XMP-dc:Subject"]) == {"own", "boat"}
