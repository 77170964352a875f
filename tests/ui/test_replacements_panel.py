from PIL import Image
from playwright.sync_api import expect

from annotator.workflow.indexing.scan import index
from tests.conftest import NAMES
from tests.support.driving import Server, eventually
from tests.support.helpers import label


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
