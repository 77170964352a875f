from types import SimpleNamespace

from PIL import Image
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from annotator.workflow.indexing import edits
from annotator.workflow.indexing.scan import index
from tests.conftest import NAMES
from tests.support.driving import Server, eventually
from tests.support.helpers import OWNER, label


def test_review_asks_about_a_changed_file_and_the_owner_hears_of_a_restore(project, page, cli, monkeypatch):
    label(project, NAMES[0], "sky")
    path = project.folder / NAMES[0]
    Image.open(path).crop((0, 0, 200, 150)).save(path)
    monkeypatch.setattr("annotator.workflow.indexing.edits.OTHER_BELOW", 0)
    index(project, ["dinov2"])
    with Server("open", project.folder) as server:
        assert f"already open at {server.url}" in cli.error("open", project.folder, "--port", server.port)
        page.goto(f"{server.url}review")
        keep = page.get_by_role("button", name="Same picture: keep its answers")
        keep.wait_for(timeout=60_000)
        project.database.path.unlink()
        keep.click()
        expect(page.get_by_text("was deleted, and has been restored from its backup")).to_be_visible()
        eventually(lambda: project.labels() == {NAMES[0]: ["sky"]})
        expect(keep).to_have_count(0)


def test_a_double_click_does_not_answer_the_next_pair(project, monkeypatch):
    for name in NAMES[:2]:
        label(project, name, "sky")
        Image.open(project.folder / name).crop((0, 0, 200, 150)).save(project.folder / name)
    monkeypatch.setattr("annotator.workflow.indexing.edits.OTHER_BELOW", 0)
    index(project, ["dinov2"])
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("annotator.ui.panels.replacements.time", clock)
    monkeypatch.setattr("annotator.ui.state.workspace", lambda: SimpleNamespace(project=project))
    monkeypatch.setattr("annotator.ui.state.person", lambda: OWNER)
    panel = AppTest.from_string("from annotator.ui.panels import replacements; replacements.show()", default_timeout=60)
    panel.run().button[0].click().run().button[0].click().run()
    assert len(edits.waiting(project, project.history.ledger())) == 1
    clock.monotonic = lambda: 2
    panel.button[0].click().run()
    assert not edits.waiting(project, project.history.ledger())
