import pytest

from annotator.errors import AnnotatorError
from annotator.formats import xmp
from annotator.workflow.vocabulary import synonyms, upkeep
from annotator.workflow.vocabulary.naming import Names
from annotator.workflow.vocabulary.terms import terms_of
from tests.support.exiftool import exiftool

LIGHTROOM = "[Animals]\n\t{fauna}\n\tdog\n\t\t{puppy}\n\t\t{Hound}\n\tcat\n\t{beasts}\nsky\n\t{cat}\n\t{puppy}\n"


def found(project, typed):
    return Names(project.history.ledger()).find(typed)


def undo_latest(project):
    [action] = project.history.latest(upkeep.KIND, 1)
    project.history.undo(action.uid, "me")


def test_a_lightroom_list_gives_synonyms_and_reports_those_that_are_taken(project, cli, tmp_path):
    (tmp_path / "list.txt").write_text(LIGHTROOM)
    problems = cli.json("import", project.folder, tmp_path / "list.txt", "--as", "vocabulary")["problems"]
    rows = {row["keyword"]: row.get("synonyms") for row in cli.json("keywords", "list", project.folder)}
    assert rows == {"Animals": ["fauna", "beasts"], "Animals|dog": ["puppy", "Hound"], "Animals|cat": None, "sky": None}
    assert "names the keyword 'Animals|cat'" in problems[0]
    assert "is one of 'Animals|dog'" in problems[1]
    version = project.history.ledger().version
    assert upkeep.add(project, "me", LIGHTROOM) == problems
    assert project.history.ledger().version == version


def test_a_synonym_finds_its_keyword_when_typed_searched_or_imported(project, cli, tmp_path):
    upkeep.add(project, "me", "dog")
    cli.json("keywords", "synonym", project.folder, "dog", "puppy")
    assert Names(project.history.ledger()).readings("PUPPY, sky")[0] == ("dog", "sky")
    assert terms_of(project.history.ledger(), "puppy") == [["dog"]]
    path = min(project.catalogue.paths())
    (tmp_path / "labels.csv").write_text(f"image,keywords\n{path},Puppy\n")
    cli.json("import", project.folder, tmp_path / "labels.csv")
    assert project.labels() == {path: ["dog"]}
    cli.json("keywords", "synonym", project.folder, "dog", "puppy", "--remove")
    assert found(project, "puppy") is None


def test_synonyms_follow_renames_and_merges_and_every_step_can_be_undone(project):
    upkeep.add(project, "me", "dog\npet")
    synonyms.add(project, "me", "dog", "puppy")
    upkeep.rename(project, "me", "dog", "hound")
    upkeep.merge(project, "me", "hound", "pet")
    synonyms.remove(project, "me", "pet", "puppy")
    for expected in (None, "pet", "hound", "dog", None):
        assert found(project, "puppy") == expected
        undo_latest(project)


def test_a_name_never_stands_for_two_keywords(project):
    upkeep.add(project, "me", "dog\n{puppy}\ncat")
    with pytest.raises(AnnotatorError, match="names the keyword 'cat'"):
        synonyms.add(project, "me", "dog", "hound", "Cat")
    with pytest.raises(AnnotatorError, match="is a synonym of 'dog'"):
        upkeep.rename(project, "me", "cat", "puppy")
    assert project.history.ledger().synonyms_of("dog") == ["puppy"]

    upkeep.delete(project, "me", "cat")
    [deletion] = project.history.latest(upkeep.KIND, 1)
    synonyms.add(project, "me", "dog", "cat")
    project.history.undo(deletion.uid, "me")
    assert found(project, "cat") == "cat"


def test_a_repeated_keyword_list_is_counted_in_keywords(project, cli, tmp_path):
    (tmp_path / "list.txt").write_text("dog\ncat\n")
    said = [cli("import", project.folder, tmp_path / "list.txt", "--as", "vocabulary").stdout for _ in range(2)]
    assert said == ["Imported 2 keywords from list.txt.\n", "Imported 0 keywords from list.txt; 2 unchanged.\n"]


def test_another_programs_synonym_stays_in_its_field_and_can_leave_without_the_keyword(project, cli):
    upkeep.add(project, "me", "Animals|bison")
    synonyms.add(project, "me", "Animals|bison", "buffalo")
    path = min(project.catalogue.paths())
    sidecar = project.folder / f"{path}.xmp"
    sidecar.write_bytes(xmp.updated(None, ["sky"], [], []))
    cli.json("import", project.folder, "--complete")
    for edit, flat in (("+=", {"sky", "bison", "buffalo"}), ("-=", {"sky", "bison"})):
        exiftool("-overwrite_original", f"-XMP:Subject{edit}buffalo", sidecar)
        for command in [["export", "--format", "xmp"], ["import"]] * 2:
            cli.json(*command, project.folder)
        tags = xmp.read(sidecar.read_bytes())
        assert (set(tags.flat), set(tags.paths)) == (flat, {"sky", "Animals|bison"})
        assert project.labels() == {path: ["Animals|bison", "sky"]}
