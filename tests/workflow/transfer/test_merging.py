"""Other programs edit the sidecars between our imports and exports. exiftool stands in for them."""

import sqlite3

import pytest

from annotator.formats import xmp
from annotator.formats.lossy_copies import is_copy
from annotator.formats.xmp_fields import EMPTY
from annotator.project.version_2 import note_exported_fields
from annotator.workflow.indexing.scan import index
from annotator.workflow.transfer.exporting.exports import ProjectKeywords
from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.importing.file_import import plan_photo_files
from annotator.workflow.transfer.importing.imports import apply, undo_latest
from annotator.workflow.transfer.photo_files import PhotoFiles
from tests.conftest import SAMPLE_PHOTOS
from tests.support.exiftool import exiftool, fields
from tests.support.helpers import label

A = SAMPLE_PHOTOS[0].name
DARKTABLE = ' xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"'
LISTS = {
    "dc": ("subject", "http://purl.org/dc/elements/1.1/"),
    "lr": ("hierarchicalSubject", "http://ns.adobe.com/lightroom/1.0/"),
    "digiKam": ("TagsList", "http://www.digikam.org/ns/1.0/"),
}


def packet(attributes="", **lists):
    body = ""
    for prefix, names in lists.items():
        name, namespace = LISTS[prefix]
        items = "".join(f"<rdf:li>{each}</rdf:li>" for each in names)
        if items:
            body += f'<{prefix}:{name} xmlns:{prefix}="{namespace}"><rdf:Bag>{items}</rdf:Bag></{prefix}:{name}>'
    return EMPTY.replace(b'about=""/>', f'about=""{attributes}>{body}</rdf:Description>'.encode())


class Trip:
    """One photo, its sidecar and its project."""

    def __init__(self, project):
        self.project = project
        self.sidecar = project.folder / f"{A}.xmp"

    def write(self, attributes="", **lists):
        self.sidecar.write_bytes(packet(attributes, **lists))

    def embed(self, *arguments):
        exiftool("-overwrite_original", *arguments, self.project.folder / A)
        index(self.project, [])

    def held(self):
        return sorted(xmp.read(self.sidecar.read_bytes()).keywords())

    def bring_in(self):
        ledger = self.project.history.ledger()
        plan = plan_photo_files(self.project, ledger, PhotoFiles.of(self.project), "metadata", "labels")
        apply(self.project, plan, "owner")
        return sorted(self.project.history.ledger().keywords_of(self.project.catalogue.paths()[A]))

    def send_out(self, *guesses, branch=None):
        automatic = {self.project.catalogue.paths()[A]: dict.fromkeys(guesses, 0.9)} if guesses else {}
        keywords = ProjectKeywords(self.project, self.project.history.ledger(), automatic)
        outcome = export_files(keywords, FileExport(FORMATS["xmp"], branch=branch), "owner")
        return " ".join([*outcome.problems, *outcome.notices])


@pytest.fixture
def trip(project):
    return Trip(project)


@pytest.mark.parametrize("exports_first", [False, True])
@pytest.mark.parametrize("left", [[], ["harbour"]])
@pytest.mark.parametrize("edited", [("dc", "lr"), ("digiKam",), ("dc",)])
def test_a_keyword_removed_from_any_field_is_removed_everywhere(trip, edited, left, exports_first):
    both = [*left, "gull"]
    label(trip.project, A, *both)
    assert "Read from sidecar files" in trip.send_out()
    trip.write(**{prefix: left if prefix in edited else both for prefix in LISTS})
    if exports_first:
        assert "not written back" in trip.send_out()
        trip.send_out()
        assert trip.held() == left
    assert trip.bring_in() == trip.bring_in() == left
    trip.send_out()
    assert trip.held() == left
    trip.write(dc=both)
    assert trip.bring_in() == sorted(both)


def test_a_deleted_sidecar_or_a_program_that_knows_one_field_removes_nothing(trip):
    label(trip.project, A, "Places|Spain", "gull")
    trip.send_out()
    trip.write(dc=["Spain", "gull", "sea"])
    assert trip.bring_in() == ["Places|Spain", "gull", "sea"]
    trip.sidecar.unlink()
    assert trip.bring_in() == ["Places|Spain", "gull", "sea"]


def as_from_version_1(trip):
    """Forget the fields, and take the migration's step that makes up for them."""
    with sqlite3.connect(next((trip.project.folder / ".annotator").glob("*.sqlite"))) as database:
        assert database.execute("DELETE FROM exchanges WHERE channel = 'fields'").rowcount
        note_exported_fields(database)
    database.close()


def test_a_project_that_remembers_no_fields_knows_what_its_export_wrote(trip):
    label(trip.project, A, "gull", "Places|Spain")
    trip.send_out()
    as_from_version_1(trip)
    trip.write(dc=["Places", "Spain"], lr=["Places|Spain"], digiKam=["gull", "Places/Spain"])
    assert trip.bring_in() == ["Places|Spain"]


def test_a_project_that_remembers_no_fields_still_merges(trip):
    trip.write(dc=["gull", "harbour", "sea"])
    trip.bring_in()
    as_from_version_1(trip)
    label(trip.project, A, "gull", "harbour")
    trip.write(dc=["harbour", "sea", "boat"])
    assert trip.bring_in() == ["boat", "harbour"]


def test_an_undo_never_deletes_what_the_files_had_first(trip):
    trip.write(dc=["harbour"])
    trip.bring_in()
    trip.send_out()
    undo_latest(trip.project, "owner")
    trip.send_out("harbour", "sky")
    trip.send_out()
    assert trip.held() == trip.bring_in() == ["harbour"]


def test_an_undone_label_takes_back_only_what_it_brought(trip):
    trip.write(dc=["harbour"])
    uid = label(trip.project, A, "harbour", "gull")
    trip.send_out()
    trip.project.history.undo(uid, "owner")
    trip.send_out()
    assert trip.held() == trip.bring_in() == ["harbour"]


def test_a_sidecar_hides_the_only_keyword_inside_a_photo(trip):
    trip.embed("-XMP-dc:Subject=gull")
    trip.bring_in()
    label(trip.project, A)
    assert "The sidecars hide them" in trip.send_out()
    assert xmp.read(trip.sidecar.read_bytes()).says_none
    assert trip.bring_in() == []


def test_a_new_sidecar_says_all_that_its_photo_does(trip):
    face = "-RegionInfo={RegionList=[{Name=Ada,Type=Face}]}"
    trip.embed("-XMP:Label=Red", face, "-IPTC:ObjectName=Low tide", "-IPTC:Keywords=sea", "-EXIF:Rating=4")
    trip.embed("-EXIF:ImageDescription=Łódź")
    label(trip.project, A, "gull")
    trip.send_out()
    found = fields(trip.sidecar)
    names = ("XMP-xmp:Label", "XMP-dc:Title", "XMP-xmp:Rating", "XMP-dc:Description")
    assert [found[name] for name in names] == ["Red", "Low tide", "4", "Łódź"]
    assert found["XMP-mwg-rs:RegionInfo"]["RegionList"][0]["Name"] == "Ada"
    assert trip.held() == ["gull", "sea"]


@pytest.mark.parametrize("imports_first", [False, True])
def test_keywords_that_darktable_never_read_are_written_again(trip, imports_first):
    trip.write(DARKTABLE, dc=["harbour"], lr=["harbour"])
    trip.bring_in()
    label(trip.project, A, "harbour", "gull")
    trip.send_out()
    trip.write(DARKTABLE, dc=["harbour"], lr=["harbour"], digiKam=["harbour", "gull"])
    if imports_first:
        assert trip.bring_in() == ["gull", "harbour"]
    assert "without reading them" in trip.send_out()
    assert "gull" in xmp.read(trip.sidecar.read_bytes()).flat


def test_the_pieces_of_a_keyword_that_darktable_cut_are_no_keywords(trip):
    label(trip.project, A, "Places|Paris, France")
    assert "at the comma" in trip.send_out()
    trip.write(DARKTABLE, dc=["Places", "Paris", "France"], lr=["Places|Paris", "France"])
    assert trip.bring_in() == ["Places|Paris, France"]
    trip.send_out()
    assert trip.held() == ["Places|Paris, France"]


def test_darktables_duplicates_are_read_and_written(trip):
    duplicate = trip.project.folder / A.replace(".jpg", "_01.jpg.xmp")
    duplicate.write_bytes(packet(DARKTABLE, dc=["gull"]))
    assert trip.bring_in() == ["gull"]
    label(trip.project, A, "sea")
    trip.send_out()
    assert list(xmp.read(duplicate.read_bytes()).keywords()) == trip.held() == ["sea"]


def test_guesses_under_a_branch_are_nobodys_and_leave_with_an_answer(trip):
    trip.send_out("sky", "sea", "gull", branch="Auto")
    assert trip.held() == ["Auto|gull", "Auto|sea", "Auto|sky"]
    trip.write(dc=["Auto", "sky", "sea"], lr=["Auto|sky", "Auto|sea"])
    assert trip.bring_in() == []
    trip.send_out("sky", "sea", "gull", branch="Auto")
    assert trip.held() == ["Auto|sea", "Auto|sky"]
    label(trip.project, A, "sky")
    trip.send_out()
    assert trip.held() == ["sky"]
    assert b"Auto" not in trip.sidecar.read_bytes()


def test_a_removed_keyword_leaves_acdsees_fields(trip):
    tree = '<Category Assigned="0">Birds<Category Assigned="1">gull</Category></Category>'
    kept = '<Category Assigned="1">sea</Category>'
    trip.write(lr=["Birds|gull", "sea"])
    categories = f"-XMP-acdsee:Categories=<Categories>{tree}{kept}</Categories>"
    exiftool(categories, "-XMP-acdsee:Keywords=gull", "-LastKeywordXMP=Birds/gull", trip.sidecar)
    trip.bring_in()
    label(trip.project, A, "sea")
    trip.send_out()
    assert b"gull" not in trip.sidecar.read_bytes()
    assert fields(trip.sidecar)["XMP-acdsee:Categories"] == f"<Categories>{kept}</Categories>"


def test_a_spoilt_copy_is_told_from_another_keyword():
    assert all(is_copy(copy, "Łódź") for copy in ("?ód?", "Lodz", "??d?"))
    assert is_copy("Muenchen", "München")
    assert not is_copy("sea", "seagull")
    assert not is_copy("sky", "東京")
