import pytest
from PIL import Image

from annotator import Project
from annotator.workflow.indexing.scan import index
from tests.support.exiftool import exiftool
from tests.support.helpers import label

OWN_FIELDS = {"Rating": "4", "Title": "Morning", "Description": "Before the ferry", "Label": "Green"}


class Collection:
    """Two tiny photos, each with a rating, title, caption, colour label and the keyword "own" inside, imported."""

    def __init__(self, folder, cli):
        self.folder = folder
        self.cli = cli
        folder.mkdir()
        Image.new("RGB", (64, 48), "navy").save(folder / "harbour.jpg")
        Image.new("RGB", (64, 48), "grey").save(folder / "street.jpg")
        assignments = [f"-XMP:{name}={value}" for name, value in OWN_FIELDS.items()]
        exiftool("-overwrite_original", *assignments, "-XMP:Subject=own", folder)
        self.project = Project(folder, create=True)
        index(self.project, [])
        self.import_()

    def label(self, photo, *keywords):
        label(self.project, photo, *keywords)

    def keywords(self, photo):
        return set(self.project.history.ledger().keywords_of(self.project.catalogue.paths()[photo]))

    def export(self):
        return self.cli.json("export", self.folder, "--format", "xmp")

    def import_(self):
        return self.cli.json("import", self.folder)

    def sidecar(self, photo):
        return self.folder / f"{photo}.xmp"

    def originals(self):
        return {path: path.read_bytes() for path in self.folder.glob("*.jpg")}


@pytest.fixture
def collection(tmp_path, cli):
    """It fails the test if a photo is modified."""
    collection = Collection(tmp_path / "photos", cli)
    originals = collection.originals()
    with collection.project:
        yield collection
    assert collection.originals() == originals
