import pytest

from annotator.workflow.gallery import editing
from annotator.workflow.rounds import sweep
from annotator.workflow.vocabulary.naming import Names
from annotator.workflow.workspace import Workspace
from tests.support.helpers import OWNER, found, label


@pytest.fixture
def named(project):
    label(project, 1, "pet", "Places|Spain", "Places|Paris", "People|Paris", "sky", "Weather|sky", "Bath, Somerset")
    with project.history.change("keywords", "owner") as change:
        change.rename({"pet": "animal"})
    return project


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        (" SKY ", [("sky",)]),
        ("pet", [("animal",)]),
        ("spain", [("Places|Spain",)]),
        ("Paris", [("Paris",)]),
        ("bath, somerset", [("Bath, Somerset",)]),
        ("pet, tree", [("animal", "tree"), ("pet, tree",)]),
        ("pet, animal,", [("animal",)]),
        (" , ", []),
    ],
)
def test_a_typed_text_is_read_by_todays_name_a_former_one_or_a_unique_leaf(named, typed, readings):
    assert Names(named.history.ledger()).readings(typed) == readings


@pytest.mark.parametrize(("typed", "keyword"), [("pet", "animal"), ("spain", "Places|Spain")])
def test_an_edit_a_search_and_a_sweep_take_a_name_for_the_same_keyword(named, typed, keyword):
    editing.store(named, OWNER, editing.Edit("id", "gallery", [typed], yes=[2]))
    assert named.history.ledger().keywords_of(2) == {keyword}
    assert set(found(named, text=typed)[:2]) == {named.catalogue.path(1), named.catalogue.path(2)}
    assert sweep.next_grid(Workspace(named).snapshot(), typed).keyword == keyword
