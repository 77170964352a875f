import ast
import re
from pathlib import Path

import annotator

PACKAGE = Path(annotator.__file__).parent
FLAG_OR_COMMAND = re.compile(r"(?<![\w-])--[a-z]{2}|`annotator ")


def texts_in(node):
    """The strings of some code, without its docstrings and what it says only in a terminal."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or (isinstance(node, ast.keyword) and node.arg == "in_terminal"):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from texts_in(child)


def test_no_message_that_can_reach_a_page_names_a_flag_or_a_command():
    below_both = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in ("cli", "ui")]
    texts = [text for path in below_both for text in texts_in(ast.parse(path.read_text(encoding="utf-8")))]
    assert not list(filter(FLAG_OR_COMMAND.search, texts))


def test_the_terminal_adds_its_own_way_out(cli, project):
    assert "`annotator history` lists" in cli.error("undo", project.folder, 99)
