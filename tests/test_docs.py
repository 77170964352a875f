import re
import shlex
from pathlib import Path

import click
import pytest

import annotator
from scripts.options_reference import commands_of

DOCS = Path(__file__).parents[1] / "docs"
PAGES = {page: page.read_text(encoding="utf-8") for page in [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]}
PYTHON_PAGE = PAGES[DOCS / "reference/python.md"]
EXAMPLES = re.findall(r"```python\n(?!# \w+\.py)(.*?)```", PYTHON_PAGE, re.DOTALL)  # test_plugins, test_api: those


COMMANDS = dict(commands_of())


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


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_has_help_and_every_command_is_documented(name):
    command = COMMANDS[name]
    page = PAGES[DOCS / "reference/commands.md"]
    assert command.help
    assert f"| `{name}" in page
    for option in (each for each in command.params if isinstance(each, click.Option)):
        assert option.help


@pytest.mark.parametrize("line", re.findall(r"^annotator (.*)", "".join(PAGES.values()), re.MULTILINE))
def test_every_command_line_in_the_docs_parses(line):
    [name] = [name for name in COMMANDS if f"{line} ".startswith(f"{name} ")]
    arguments = shlex.split(line.removeprefix(name), comments=True)
    assert COMMANDS[name].make_context(name, arguments).params


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(DOCS.parent)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", re.sub(r"(?s)`+.*?`+", "", PAGES[page])):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [heading.replace(" ", "-") for heading in headings]
