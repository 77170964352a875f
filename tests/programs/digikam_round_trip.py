"""Run by `make test-digikam`. The file's name keeps it out of `make test`."""

from tests.programs.digikam import Digikam
from tests.programs.program import Shown


def test_keywords_go_out_are_edited_in_digikam_come_in_and_go_out_again(collection, tmp_path):
    digikam = Digikam(tmp_path / "digikam", collection.folder)
    exported = {"own", "boat", "black, white", "Places|France|Sète", "Animals|gull"}
    collection.label("harbour.jpg", *exported)
    collection.export()
    assert digikam.scan("harbour.jpg", until_tag="boat") == Shown(4, "Morning", "Before the ferry", True, exported)

    sidecar = collection.sidecar("harbour.jpg")
    digikam.retag(sidecar, add="mist, light", remove="gull")
    collection.import_()
    edited = exported - {"Animals|gull"} | {"mist, light"}
    assert collection.keywords("harbour.jpg") == edited

    # digiKam has repeated "boat" in the fields of other programs, and would read it back from those.
    final = edited - {"boat", "own"} | {"quay"}
    collection.label("harbour.jpg", *final)
    collection.export()
    assert "gull" not in sidecar.read_text(encoding="utf-8")
    assert "boat" not in sidecar.read_text(encoding="utf-8")
    rescanned = digikam.scan("harbour.jpg", until_tag="quay")
    assert rescanned == Shown(4, "Morning", "Before the ferry", True, final | edited), "a rescan only adds tags"
    fresh = Digikam(tmp_path / "fresh", collection.folder)
    assert fresh.scan("harbour.jpg", until_tag="quay") == Shown(4, "Morning", "Before the ferry", True, final)
