"""Small inputs after the bug reports of other tools, each with its right result (../shared/field-cases)."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from annotator import Project
from annotator.cli import main
from tests.conftest import SHARED

CASES = sorted(path.parent.name for path in SHARED.glob("field-cases/*/case.json"))


def copy_writable(source, target):
    for file in source.rglob("*"):
        if file.is_file():
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def run(step):
    """A step may refuse its input, but never with a traceback."""
    if step == "later":
        copy_writable(Path("later"), Path("photos"))
        return
    arguments = shlex.split(step)
    if arguments[0] == "index":
        arguments += ["--features", "blobs"]
    print(CliRunner().invoke(main, arguments, catch_exceptions=False).output)


# Without the folder, one case remains, so that the `shared` fixture can say what is missing.
@pytest.mark.parametrize("name", CASES or ["none-found"])
def test_a_case_from_the_field_gives_its_right_result(name, shared, tmp_path, monkeypatch):
    copy_writable(shared / "field-cases" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    case = json.loads(Path("case.json").read_bytes())
    assert case.keys() & {"keywords", "photos", "holds", "lacks"}

    for step in ["index photos", *case["steps"]]:
        run(step)

    with Project("photos") as project:
        if "photos" in case:
            assert len(project.catalogue.paths(missing_too=False)) == case["photos"]
        for photo, keywords in case.get("keywords", {}).items():
            assert sorted(project.history.ledger().keywords_of(project.catalogue.paths()[photo])) == keywords
    for file, texts in case.get("holds", {}).items():
        assert [text for text in texts if text not in Path(file).read_text("utf-8")] == []
    for file, texts in case.get("lacks", {}).items():
        assert [text for text in texts if text in Path(file).read_text("utf-8")] == []
