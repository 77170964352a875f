from playwright.sync_api import expect

from annotator import Project
from annotator.features import dinov2
from tests.support.driving import Labeller, Server
from tests.support.hub import Hub, new_machine


def test_a_failed_download_can_be_resumed_or_given_up_for_blobs(page, make_folder, tmp_path):
    folder = make_folder(3, cached=False)
    with Project(folder, create=True) as project:
        project.settings.update(is_set_up=True)
    with Hub(bytes(dinov2._SOURCE.size)) as hub:
        hub.cut_at = 2_000_000
        with Server("open", folder, **new_machine(tmp_path, hub.url)) as server:
            page.goto(server.url)
            notice = page.locator("#failed-download")
            expect(notice).to_contain_text("was cut off. Check the network. The next try goes on after the 2 of 88 MB")
            hub.cut_at = 5_000_000
            hub.starts.clear()
            notice.get_by_role("button", name="Try again").click()
            expect(notice).to_contain_text("after the 5 of 88 MB")
            assert hub.starts[0] == 2_000_000
            page.goto(f"{server.url}project")
            expect(page.get_by_role("button", name="Go on with Blobs")).to_be_visible()
            page.goto(server.url)
            notice.get_by_role("button", name="Go on with Blobs").click()
            person = Labeller(page, server.url)
            path, _ = person.label("sky")
            person.wait_until_saved()
            expect(notice).to_be_hidden()
    with Project(folder) as project:
        assert project.labels() == {path: ["sky"]}
        assert project.settings.read().features == ["blobs"]
