import shutil

import pytest
from marionette_driver.keys import Keys

from tests.conftest import NAMES, missing
from tests.support.driving import Server, eventually
from tests.support.firefox import launch_firefox
from tests.support.helpers import label_from_reference


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    with launch_firefox(program, tmp_path) as started:
        yield started


def photo(firefox, after=None):
    """The path of the photo on screen, once that is another than `after`."""
    [path] = eventually(lambda: set(firefox.read("#photo img", "alt")) - {after}, 60)
    return path


def save(firefox, keys):
    """Press keys, and save. Returns the photo's path and what was ticked."""
    path = photo(firefox)
    firefox.press(keys)
    ticked = firefox.read("#suggestions [aria-pressed=true] .grow, #typed .grow")
    firefox.press(Keys.RETURN)
    return path, sorted(ticked)


def test_labels_by_keyboard_survive_an_undo_a_reload_and_a_server_kill(firefox, make_project):
    project = make_project(30)
    label_from_reference(project, NAMES[:10])
    expected = project.labels()
    with Server("open", project.folder) as server:
        firefox.marionette.navigate(server.links["address"])
        first, keywords = save(firefox, f"mam{Keys.TAB}{Keys.RETURN}quoll's/kin{Keys.RETURN}")
        assert keywords == ["mammal", "quoll's/kin"], "' and / open Firefox's own search, unless the box takes them"
        expected[first] = keywords

        photo(firefox, after=first)
        undone, _ = save(firefox, "1")
        photo(firefox, after=undone)
        firefox.wait_for("#saved", "All saved · 12 labelled")
        firefox.press("z", holding=Keys.CONTROL)
        firefox.wait_for("#saved", "All saved · 11 labelled")
        assert photo(firefox) == undone
        assert project.labels() == expected

        firefox.marionette.refresh()
        photo(firefox)
        server.kill()
        path, keywords = save(firefox, f"offline{Keys.RETURN}")
        assert "offline" in keywords
        firefox.wait_for("#problem", "kept in this browser")
        firefox.wait_for("#saved", "1 not saved yet")
        firefox.marionette.navigate("about:blank")
        server.start()
        firefox.marionette.navigate(server.url)
        firefox.wait_for("#saved", "All saved · 12 labelled")
        assert project.labels() == expected | {path: keywords}

        firefox.marionette.navigate(f"{server.url}gallery")
        firefox.wait_for("#count", "30 photos")
        eventually(lambda: any(firefox.read(".tile img", "naturalWidth")))
