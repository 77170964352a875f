"""What is shown and searched is the picture that was indexed, whatever happens to the files meanwhile."""

import os
import shutil

import pytest

from annotator.images.decode import UnreadablePhoto
from annotator.workflow.indexing.pictures import SIDES, picture
from annotator.workflow.indexing.scan import index
from annotator.workflow.live.scheduling import shown_picture
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES, SAMPLE_PHOTOS
from tests.support.helpers import ids, label
from tests.support.moving import swap

A, B = NAMES[:2]


@pytest.mark.parametrize("size", SIDES)
def test_another_picture_is_never_shown_for_a_photo_and_becomes_one_of_its_own(project, size):
    workspace = Workspace(project)
    old = ids(project)[A]
    shutil.copy(SAMPLE_PHOTOS[200], project.folder / A)
    with pytest.raises(UnreadablePhoto):
        shown_picture(workspace, old, size)
    new = ids(project)[A]
    assert new != old
    assert new in workspace.results.collection.row
    assert shown_picture(workspace, new, size)


def test_a_photo_that_was_moved_under_the_app_is_still_shown(project):
    workspace = Workspace(project)
    photo = ids(project)[A]
    before = shown_picture(workspace, photo, "screen")
    swap(project.folder / A, project.folder / B)
    assert shown_picture(workspace, photo, "screen") == before


def test_thumbnails_follow_swapped_photos_that_have_one_time(project):
    for name in (A, B):
        os.utime(project.folder / name, (1, 1))
    photo = ids(project)[A]
    before = [picture(project, ids(project)[name], "thumbnail") for name in (A, B)]
    swap(project.folder / A, project.folder / B)
    index(project, [])
    assert picture(project, photo, "thumbnail") == before[0] != before[1]


def test_search_notices_a_file_that_was_written_over_in_place(cli, project):
    label(project, A, "dog")
    label(project, B, "cat")
    os.utime(project.folder, (1, 1))
    assert cli.json("search", project.folder, "dog", "--limit", 1)[0]["image"] == A
    dog, cat = ((project.folder / name).read_bytes() for name in (A, B))
    (project.folder / A).write_bytes(cat)
    (project.folder / B).write_bytes(dog)
    assert cli.json("search", project.folder, "dog", "--limit", 1)[0]["image"] == B


def test_a_large_projects_search_lists_its_folder_only_when_a_file_has_come(taught, counts_as_large, monkeypatch):
    moved = taught.folder.with_name("moved.jpg")
    (taught.folder / NAMES[1]).rename(moved)
    assert len(taught.search("sky", limit=999)) == len(NAMES) - 1
    with monkeypatch.context() as patch:
        patch.setattr("annotator.workflow.indexing.scan.listing_of", None)
        assert len(taught.search("sky", limit=999)) == len(NAMES) - 1
    moved.rename(taught.folder / "new.jpg")
    assert "new.jpg" in [row["image"] for row in taught.search("sky", limit=999)]
