import pytest

from annotator import AnnotatorError
from annotator.workflow.vocabulary import lookalikes, upkeep
from annotator.workflow.vocabulary.classes import classes_of
from tests.support.upkeep import BEFORE, A, B, C, with_labels


@pytest.fixture
def project(project):
    return with_labels(project)


@pytest.mark.parametrize(
    ("change", "arguments", "after"),
    [
        (upkeep.rename, ["Places", "Lugares"], {A: ["Lugares", "tree"], B: ["Lugares|Spain", "tree", "trees"]}),
        (upkeep.rename, ["tree", "Tree"], {A: ["Places", "Tree"], B: ["Places|Spain", "Tree", "trees"]}),
        (upkeep.merge, ["tree", "trees"], {A: ["Places", "trees"], B: ["Places|Spain", "trees"]}),
        (upkeep.move, ["Places|Spain", ""], {A: ["Places", "tree"], B: ["Spain", "tree", "trees"]}),
        (upkeep.move, ["tree", "Plants"], {A: ["Places", "Plants|tree"], B: ["Places|Spain", "Plants|tree", "trees"]}),
        (upkeep.delete, ["tree"], {A: ["Places"], B: ["Places|Spain", "trees"]}),
    ],
)
def test_a_change_reaches_every_label_and_is_undone(project, change, arguments, after):
    change(project, "owner", *arguments)
    assert project.labels() == after
    project.history.undo(project.history.latest(upkeep.KIND)[0].uid, "owner")
    assert project.labels() == BEFORE


def test_a_merged_keyword_can_be_respelt(project):
    upkeep.merge(project, "owner", "trees", "tree")
    upkeep.rename(project, "owner", "tree", "Tree")
    assert project.labels()[B] == ["Places|Spain", "Tree"]


def test_a_rename_never_merges_by_accident_and_a_move_makes_no_loop(project):
    with pytest.raises(AnnotatorError, match="Merge the two"):
        upkeep.rename(project, "owner", "tree", "TREES")
    with pytest.raises(AnnotatorError, match="under itself"):
        upkeep.move(project, "owner", "Places", "Places|Spain")


def test_an_old_name_finds_its_keyword_on_import(cli, project, tmp_path):
    upkeep.rename(project, "owner", "tree", "oak")
    (tmp_path / "in.csv").write_text(f"image,keywords\n{C},Tree")
    cli("import", project.folder, tmp_path / "in.csv")
    assert project.labels()[C] == ["oak"]


def test_near_duplicates_are_pointed_out_and_different_words_are_not():
    pairs = {"trees": "tree", "cities": "city", "cafe": "café", "sun-set": "sunset", "mountian": "mountain"}
    pairs |= {"beaches": "beach", "Spain": "Places|Spain"}
    others = ["glass", "grass", "car", "cat", "2019", "2020", "US|Paris", "France|Paris"]
    counts = dict.fromkeys([*pairs, *others], 1) | dict.fromkeys(pairs.values(), 5)
    assert dict(lookalikes.near_duplicates(counts)) == pairs


def test_a_new_group_never_replaces_one_of_its_name(project):
    upkeep.new_group(project, "owner", "species", "cat", "dog")
    with pytest.raises(AnnotatorError, match="called 'species' already"):
        upkeep.new_group(project, "owner", "Species", "oak", "ash")
    assert [list(group.members) for group in project.history.ledger().groups] == [["cat", "dog"]]


def test_a_large_group_leaves_number_keys_for_the_other_keywords(project):
    for keyword in list(project.history.ledger().counts):
        upkeep.delete(project, "owner", keyword)
    species = list("abcdefghij")
    upkeep.group(project, "owner", "species", *species)
    assert classes_of(project.history.ledger()).keyed == species[:9]
    upkeep.add_names(project, "owner", ["night", "snow"])
    assert classes_of(project.history.ledger()).keyed == species[:7]
