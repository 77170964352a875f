from pathlib import Path

import pytest

from annotator.formats.reading import READERS
from annotator.workflow.transfer.exporting.formats import FORMATS

PAGE = (Path(__file__).parents[3] / "docs/reference/formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", FORMATS)
def test_every_export_format_has_a_row_in_the_docs(name):
    assert f" | `{name}` " in PAGE.partition("## In\n")[0]


@pytest.mark.parametrize("name", READERS)
def test_every_reader_has_a_row_in_the_docs(name):
    assert f"\n| {name} " in PAGE.partition("## In\n")[2]
