from annotator.workflow.vocabulary import upkeep
from annotator.workflow.vocabulary.browser_list import keywords_unless_known
from annotator.workflow.workspace import Workspace
from tests.support.helpers import label


def test_a_browser_gets_all_keywords_once_and_then_only_what_changed(project):
    workspace = Workspace(project)
    label(project, 1, "sky", "sea")
    whole = keywords_unless_known(workspace.snapshot(), "")
    assert (whole.base, whole.added) == ("", ["sea", "sky"])
    label(project, 2, "sky")
    assert keywords_unless_known(workspace.snapshot(), whole.version) is None

    label(project, 3, "tree")
    assert keywords_unless_known(workspace.snapshot(), whole.version).added == ["tree"]
    upkeep.rename(project, "owner", "sea", "ocean")
    upkeep.describe(project, "owner", "sky", "by day")
    change = keywords_unless_known(workspace.snapshot(), whole.version)
    assert (change.base, change.added, change.removed) == (whole.version, ["ocean", "tree"], ["sea"])
    assert (change.meanings, change.aliases) == ([("sky", "by day")], [("sea", "ocean")])


def test_a_browser_with_a_version_that_the_server_never_had_gets_all(project):
    label(project, 1, "sky")
    whole = keywords_unless_known(Workspace(project).snapshot(), "from before a restart")
    assert (whole.base, whole.added) == ("", ["sky"])
