import pytest

from annotator import AnnotatorError
from annotator.workflow.gallery.search import Query, search
from annotator.workflow.workspace import Workspace
from tests.support.helpers import label

PASTED = "sky and sea " * 10_000


@pytest.mark.parametrize("field", ["text", "without"])
def test_a_very_long_search_is_refused_in_a_line(project, field):
    label(project, 1, "sky")
    with pytest.raises(AnnotatorError, match="has 119,999 characters; the limit is 1,000") as refusal:
        search(Workspace(project).snapshot(), Query(**{field: PASTED}))
    assert len(str(refusal.value)) < 150


def test_the_command_refuses_it_before_it_opens_the_project(tmp_path, cli):
    assert "the limit is 1,000" in cli.error("search", tmp_path, PASTED)
    assert not list(tmp_path.iterdir())


def test_any_error_keeps_its_start_and_its_end_around_a_long_quotation():
    message = str(AnnotatorError(f"Nobody is called {PASTED!r}. Check the spelling."))
    assert message.startswith("Nobody is called 'sky and sea")
    assert message.endswith("sea '. Check the spelling.")
    assert len(message) == 800
