import re
from pathlib import Path

import pytest

import annotator

DOCS = Path(__file__).parents[1] / "docs"
PYTHON_PAGE = (DOCS / "python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PYTHON_PAGE, re.DOTALL)


@pytest.mark.parametrize(
    ("example", "printed"),
    [(0, r"farthest\s+random\n(?s:.*)100\s+0\.\d+\s+0\.\d+"), (1, r"True False\]\n \[False  True")],
)
def test_the_python_examples_run(example, printed, capsys):
    exec(EXAMPLES[example], {})
    assert re.search(printed, capsys.readouterr().out)


@pytest.mark.parametrize("name", annotator.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(annotator, name)
    assert f"| `{name}" in PYTHON_PAGE
