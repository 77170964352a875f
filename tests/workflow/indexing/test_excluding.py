import shutil

import pytest

from annotator.errors import AnnotatorError
from annotator.images import exclusions
from annotator.images.exclusions import Exclusions, tidied
from annotator.images.find import find_photos
from annotator.people import Person
from annotator.project import Project
from annotator.workflow.indexing.excluding import checked_patterns
from annotator.workflow.indexing.scan import index, status
from annotator.workflow.live.exchange import Sync, exchange
from annotator.workflow.workspace import Workspace


def spread(folder, *sub_folders):
    """Move one photo into each sub-folder, and return their paths."""
    paths = []
    for photo, name in zip(sorted(folder.glob("*.jpg")), sub_folders, strict=False):
        (folder / name).mkdir(parents=True)
        photo.rename(folder / name / photo.name)
        paths.append(f"{name}/{photo.name}")
    return paths


def import_labels(cli, folder, paths):
    table = folder.parent / "labels.csv"
    table.write_text("image,keywords\n" + "".join(f"{path},sky\n" for path in paths))
    assert cli.json("import", folder, table)["imported"] == len(paths)


def exported(cli, folder):
    cli.json("export", folder, "--output", folder.parent / "out.csv")
    return (folder.parent / "out.csv").read_text()


@pytest.mark.parametrize(
    ("pattern", "folder", "is_left_out"),
    [
        ("rejects", "2019/Rejects", True),
        ("rejects/", "2019/Rejects/more", True),
        ("rejects", "no rejects", False),
        ("./rejects", "2019/rejects", False),
        ("2019\\*drafts", "2019/old drafts", True),
        ("2019/drafts", "old/2019/drafts", False),
        ("**/drafts/**", "drafts", True),
        ("[2019] trip", "[2019] Trip", True),
        ("caf\u00e9", "cafe\u0301", True),
        ("", "anything", False),
    ],
)
def test_a_pattern_is_a_name_at_any_depth_or_a_path_from_the_top(pattern, folder, is_left_out):
    assert Exclusions(tuple(tidied([pattern]))).cover(folder) == is_left_out


def test_bins_and_catalogues_are_left_out_in_any_case_and_through_links(make_folder, cli):
    folder = make_folder(6)
    bins = ["#Snapshot", "@RECYCLE", "a/Previews.LRDATA", "b/Mine.photoslibrary"]
    spread(folder, *bins, "recycle")
    (folder / "link").symlink_to(folder / "@RECYCLE")
    result = cli.json("index", folder)
    assert (result["photos"], result["left_out"]) == (2, [*bins, "link"])
    assert len(find_photos(folder / bins[3]).files) == 1


def test_excluded_photos_leave_rounds_counts_and_exports_and_come_back_whole(make_folder, cli):
    folder = make_folder(4)
    paths = spread(folder, "drafts", "old", "best")
    cli.json("index", folder)
    import_labels(cli, folder, paths)
    before = (cli.json("status", folder), exported(cli, folder))

    cli.json("index", folder, "--exclude", "DRAFTS")
    cli.json("index", folder, "--exclude", folder / "old")
    result = cli.json("index", folder)
    assert (result["photos"], result["labelled"], result["missing"]) == (2, 1, 0)
    assert (result["exclude"], result["left_out"]) == (["DRAFTS", "/old"], ["drafts", "old"])
    assert [path in exported(cli, folder) for path in paths] == [False, False, True]
    with Project(folder) as project:
        assert Workspace(project).snapshot().collection.folders() == ["best"]

    assert (cli.json("index", folder, "--clear-excludes"), exported(cli, folder)) == before


def test_patterns_that_leave_no_photo_are_refused(make_folder):
    folder = make_folder(1)
    spread(folder, "all")
    with Project(folder, create=True) as project, pytest.raises(AnnotatorError, match="left out, such as all"):
        checked_patterns(project, ["*"])


def test_a_catalogue_stays_in_if_it_was_indexed_and_holds_the_only_file_of_a_labelled_photo(
    make_folder, cli, monkeypatch
):
    folder = make_folder(4)
    only, _, copied = spread(folder, "Mine.photoslibrary/originals", "@Recycle", "#snapshot")
    shutil.copy(folder / copied, folder / "copy.jpg")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(exclusions, "DEFAULT_PATTERNS", ())
        cli.json("index", folder)
        import_labels(cli, folder, [only, copied])
    with Project(folder) as project:
        index(project, [])
        assert status(project)["left_out"] == ["#snapshot", "@Recycle"]
    assert only in exported(cli, folder)
    assert cli.json("index", folder, "--exclude", "*.photoslibrary")["labelled"] == 1
    assert cli.json("index", folder, "--clear-excludes")["labelled"] == 2


def test_an_import_excludes_too_and_says_which_rows_are_for_excluded_photos(make_folder, cli):
    folder = make_folder(3)
    paths = spread(folder, "drafts", "old", "best")
    table = folder.parent / "labels.csv"
    table.write_text("image,keywords\n" + "".join(f"{path},sky\n" for path in paths))
    [row] = cli.json("import", folder, table, "--exclude", "drafts")["unmatched"]
    assert (row["image"], row["reason"]) == (paths[0], "its sub-folder is left out")
    assert "--dry-run" in cli.error("import", folder, table, "--exclude", "best", "--dry-run")
    assert "1 in a sub-folder that is left out" in cli("import", folder, table, "--exclude", "old").stdout
    result = cli.json("index", folder, "--features", "blobs")
    with Project(folder) as project:
        sync = Sync(project.settings.read().identity, "tab")
        work = exchange(Workspace(project), sync, Person("me", is_owner=True))
    assert (result["exclude"], result["labelled"], work.labelled) == (["drafts", "old"], 1, 1)


def test_only_a_pattern_that_leaves_nothing_out_is_remarked_on(cli, project):
    (project.folder / "Rejects").mkdir()
    photo = project.catalogue.path(1)
    said = cli("index", project.folder, "--exclude", "Rejects", "--exclude", photo, "--exclude", "Rejcts").stderr
    assert "Nothing is left out by “Rejcts”:" in said
