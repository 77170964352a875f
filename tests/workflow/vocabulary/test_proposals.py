import shutil

import pytest

from annotator.features.common_keywords import common_keywords
from annotator.locations import SAMPLE_DATA
from annotator.project import Project
from annotator.project.entries import Entry
from annotator.workflow.vocabulary import coverage, proposals, synonyms, upkeep
from annotator.workflow.workspace import Workspace
from tests.support.helpers import REFERENCE
from tests.support.proposing import with_siglip

PHOTOS = SAMPLE_DATA / "images"
WINDMILLS = {path for path, keywords in REFERENCE.items() if "windmill" in keywords}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    with with_siglip(PHOTOS, tmp_path_factory.mktemp("indexed")) as project:
        return project.directory


@pytest.fixture
def workspace(indexed, tmp_path):
    with Project(PHOTOS, shutil.copytree(indexed, tmp_path / "project")) as project:
        yield Workspace(project)


def proposed(workspace, limit=60):
    return {proposal.keyword: proposal for proposal in proposals.propose(workspace.snapshot(), limit)}


def test_the_command_proposes_what_the_photos_show_with_counts_and_examples(cli, workspace):
    listed = cli.json("keywords", "suggest", PHOTOS, "--project", workspace.project.directory, "--limit", 25)
    rows = {row["keyword"]: row for row in listed}
    assert len(rows) == 25
    assert {"fish", "castle", "windmill", "hammer", "pyramid"} <= rows.keys()
    assert rows["windmill"]["photos"] == pytest.approx(len(WINDMILLS), rel=0.3)
    assert WINDMILLS.issuperset(rows["windmill"]["examples"])
    assert len(rows["windmill"]["examples"]) == proposals.EXAMPLES


def test_kinds_of_photo_come_last_however_many_photos_they_fit(workspace, monkeypatch):
    columns = {keyword.name: column for column, keyword in enumerate(common_keywords())}
    ranked = [columns[name] for name in ("blurred", "fish", "statue", "dog")]
    monkeypatch.setattr(proposals, "covering", lambda *_: ranked)
    lists = proposals.under_headings(proposals.propose(workspace.snapshot(), 4))
    assert [(heading, [each.keyword for each in listed]) for heading, listed in lists.items()] == [
        ("Animals", ["fish", "dog"]),
        ("Art", ["statue"]),
        ("Kinds of photo", ["blurred"]),
    ]


def test_without_siglip_the_command_says_how_to_add_it(cli, project):
    assert "--features dinov2 --features siglip2" in cli.error("keywords", "suggest", project.folder)


def test_a_count_from_a_sample_stands_for_the_whole_collection(workspace, monkeypatch):
    whole = proposed(workspace)["fish"].photos
    monkeypatch.setattr(coverage, "SAMPLE_SIZE", 178)
    assert proposed(Workspace(workspace.project))["fish"].photos == pytest.approx(whole, rel=0.3)


def test_adopting_lists_keywords_in_one_action_that_can_be_undone(cli, workspace):
    project = workspace.project
    before = proposed(workspace)
    for _ in range(2):
        proposals.adopt(project, "owner", [before["fish"], before["branch"]])
    assert project.history.ledger().meanings == {"branch": "a tree branch", "fish": ""}
    assert not {"fish", "branch"} & proposed(workspace).keys()
    [action] = project.history.latest(upkeep.KIND, 5)
    cli("undo", PHOTOS, "--project", project.directory, action.id)
    assert proposed(workspace) == before


def test_a_dropped_keyword_stays_away_until_it_is_brought_back(workspace):
    proposals.drop(workspace.project, "fish")
    with Project(PHOTOS, workspace.project.directory) as reopened:
        assert "fish" not in proposed(Workspace(reopened))
    proposals.forget_dropped(workspace.project)
    assert "fish" in proposed(workspace)


def test_what_the_project_has_by_leaf_synonym_or_meaning_is_not_proposed(workspace):
    proposals.drop(workspace.project, "statue")  # or else it might be proposed, in place of monument
    known = {"castle", "hammer", "monument"}
    assert known <= proposed(workspace, 200).keys()
    upkeep.add(workspace.project, "owner", "Buildings|Castle\nstatue\npliers")
    synonyms.add(workspace.project, "owner", "pliers", "hammer")
    assert not known & proposed(workspace, 200).keys()


def test_photos_that_no_keyword_describes_come_first(workspace):
    project = workspace.project
    before = proposed(workspace)
    assert before["windmill"].undescribed == before["windmill"].photos
    others = [photo for photo in project.catalogue.photos() if photo.path not in WINDMILLS]
    with project.history.change("label", "owner") as change:
        change.add(Entry(photo.id, keywords=frozenset({"snowman", "kite"})) for photo in others)
    after = proposed(workspace)
    assert next(iter(before)) != "windmill"
    assert next(iter(after)) == "windmill"
    assert after["fish"].undescribed == 0
