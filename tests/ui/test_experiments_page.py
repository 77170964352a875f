import zipfile

from playwright.sync_api import expect

from tests.support.driving import Server, eventually


def test_the_page_runs_keeps_and_overlays_experiments(page, tmp_path):
    with Server("demo", "--project", tmp_path) as server:
        page.goto(server.url + "experiments")
        run = page.get_by_role("button", name="Run", exact=True)
        run.click()
        expect(page.get_by_text("Means over the seeds")).to_be_visible()
        page.reload()
        expect(page.locator(".legend span")).to_have_count(2)
        page.get_by_text("New run").click()
        run.click()
        eventually(lambda: len(list(tmp_path.glob("experiments/*/run.json"))) == 2)
        page.reload()
        expect(page.locator(".legend span")).to_have_count(2)
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        page.get_by_role("combobox", name="Runs to show").click()
        page.get_by_role("option", name="The sample photos").last.click()
        page.keyboard.press("Escape")
        expect(page.locator(".legend span")).to_have_count(4)
        expect(page.get_by_text("diverse beats random")).to_have_count(2)
        page.get_by_role("button", name="Rename").click()
        page.get_by_role("textbox", name="Name of Run 1").fill("First *try*")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".legend span", has_text="First *try*")).to_have_count(2)
        page.keyboard.press("Escape")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the figure").click()
        assert b"First *try*" in zipfile.ZipFile(download.value.path()).read("curves.csv")
        page.get_by_role("tab", name="Examples").click()
        expect(page.get_by_test_id("stImage")).to_have_count(12)
        page.get_by_role("tab", name="Commands").click()
        expect(page.get_by_test_id("stCode").first).to_contain_text("annotator simulate")
        expect(page.get_by_test_id("stException")).to_have_count(0)
