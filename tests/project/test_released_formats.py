"""A real project file of each format version. They are never rewritten: every later release must open them whole."""

import shutil
from pathlib import Path

import pytest

from annotator import Project
from annotator.project.schema import MIGRATIONS
from tests.conftest import SAMPLE_PHOTOS

DATA = Path(__file__).parents[1] / "data"
NAMES = [path.name for path in SAMPLE_PHOTOS[:6]]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_project_of_each_format_version_opens_whole(make_folder, cli, version):
    folder = make_folder(6)
    shutil.copy(DATA / f"project-{version}.sqlite", folder / ".annotator" / "project.sqlite")
    assert cli.json("index", folder)["missing"] == 0
    with Project(folder) as project:
        ledger, photo = project.history.ledger(), project.catalogue.paths()
        assert project.labels() == {NAMES[0]: ["Places|España", "beast"], NAMES[1]: []}
        assert ledger.partial == {photo[NAMES[2]]: {"beast": True, "black, white": False}}
        assert (ledger.skipped, ledger.test_photos) == ({photo[NAMES[3]]}, {photo[NAMES[5]]})
        assert ledger.vocabulary.listed()["beast"] == "Any animal"
        assert ledger.vocabulary.find("animal", former_too=True) == "beast"
        assert [(entry.who, entry.round, entry.seconds) for entry in ledger.answers[photo[NAMES[0]]]] == [
            ("guest", 1, 2.5)
        ]
        assert (project.settings.read().round_size, project.offers.all()[0].reason) == (7, "check")
        assert project.history.last_seen("model") == {photo[NAMES[4]]: ("beast",)}
