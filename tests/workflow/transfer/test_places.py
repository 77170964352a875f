import pytest

from annotator import Project
from annotator.formats.positions import Position
from annotator.workflow.gallery.search import Query, search
from annotator.workflow.jobs import JobKind
from annotator.workflow.live import first_run
from annotator.workflow.transfer.importing.gazetteer import gazetteer
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.exiftool import exiftool
from tests.support.helpers import REFERENCE, ids

PARIS = "Places|France|Île-de-France|Paris"
SYDNEY = "Places|Australia|New South Wales|Sydney"


def locate(file, latitude, longitude, group="EXIF"):
    tags = [f"-{group}:GPSLatitude={latitude}", f"-{group}:GPSLongitude={longitude}"]
    if group == "EXIF":
        tags += [f"-GPSLatitudeRef={latitude}", f"-GPSLongitudeRef={longitude}"]
    exiftool("-overwrite_original", *tags, file)


@pytest.fixture
def located(make_folder):
    folder = make_folder(8)
    positions = [(48.8584, 2.2945), (48.8606, 2.3376), (-33.8568, 151.2153), (0, 0), (30, -40), (48.85, 2.35)]
    for name, position in zip(NAMES, positions, strict=False):
        locate(folder / name, *position)
    locate(folder / f"{NAMES[5]}.xmp", -33.86, 151.21, "XMP")
    with Project(folder) as project:
        yield project


def places(project):
    ledger = project.history.ledger()
    return [sorted(ledger.keywords_of(ids(project)[name])) for name in NAMES[:7]]


@pytest.mark.parametrize(
    ("position", "place"),
    [
        ((40.744, -74.032), "Places|United States|New Jersey|Hoboken"),
        ((69.65, 18.96), "Places|Norway|Troms|Tromsø"),
        ((-75, 100), None),
    ],
)
def test_a_position_gives_its_town_and_not_the_city_across_a_border(position, place):
    assert gazetteer().place(Position(*position)) == place


def test_places_are_imported_once_and_can_be_undone(located, cli):
    cli("import", located.folder, "--from", "places")
    assert places(located) == [[PARIS], [PARIS], [SYDNEY], [], [], [SYDNEY], []]
    version = located.history.ledger().version
    cli("import", located.folder, "--from", "places")
    assert located.history.ledger().version == version
    cli("import", located.folder, "--undo")
    assert not any(places(located))


def test_places_are_found_and_kept_but_never_guessed_or_asked_about(located, tmp_path):
    located.index()
    located.import_labels(source="places")
    located.add_keywords(["animal"])
    step = located.next_step()
    assert step.keywords == ["animal"]
    located.answer(step, {photo: {"animal"} & set(REFERENCE[photo]) for photo in step.photos if photo != NAMES[6]})
    assert located.labels()[NAMES[0]] == [PARIS, "animal"]
    table = located.export("answers", auto=True, min_probability=0)
    assert {row["keyword"] for row in table if row["source"] == "model"} == {"animal"}
    located.export("dataset", tmp_path / "set")
    assert not any(b"Paris" in file.read_bytes() for file in (tmp_path / "set").rglob("*.*"))
    found = search(Workspace(located).snapshot(), Query(PARIS))
    assert found.photos[: found.matching] == [ids(located)[name] for name in NAMES[:2]]


def test_the_first_screen_offers_places_where_photos_have_positions(located, make_folder):
    with Project(make_folder(2, "plain")) as plain:
        assert not first_run.findings(plain).has_positions
    assert first_run.findings(located).has_positions
    workspace = Workspace(located)
    first_run.set_up(workspace, "owner", first_run.Setup(imports_places=True))
    workspace.jobs.newest(JobKind.INDEXING).wait()
    assert places(located)[0] == [PARIS]
