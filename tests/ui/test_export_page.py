import csv

from playwright.sync_api import expect

from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.workspace import Workspace
from tests.support.driving import Server, eventually


def test_the_page_shows_what_it_will_write_and_writes_just_that(taught, page):
    def shows_the_guesses_at(precision):
        eventually(lambda: taught.settings.read().precision == precision)
        guesses = taught.table().query("source == 'model'")
        figure = page.get_by_test_id("stMetric").filter(has_text="Guessed").get_by_test_id("stMetricValue")
        expect(figure).to_have_text(f"{len(guesses):,}")
        expect(page.locator(".least-sure b").first).to_have_text(guesses.keyword[guesses.probability.idxmin()])
        return guesses

    with Server("open", taught.folder) as server:
        page.goto(server.url + "export")
        surer = shows_the_guesses_at(0.9)
        expect(page.get_by_text("Not checked yet.")).to_be_visible()
        expect(page.get_by_role("link", name="See the next step")).to_be_visible()
        expect(page.get_by_role("button", name="Download the keywords")).to_be_in_viewport()
        page.locator(".st-key-setting-precision").get_by_text("80%").click()
        assert len(shows_the_guesses_at(0.8)) > len(surer)

        page.get_by_role("combobox", name="Never guess").fill("bird")
        page.get_by_role("option", name="bird", exact=True).click()
        eventually(lambda: Workspace(taught).snapshot().never_guessed() == {"bird"})
        page.keyboard.press("Escape")
        guesses = shows_the_guesses_at(0.8)

        page.get_by_role("combobox", name="Format").click()
        expect(page.get_by_role("option")).to_have_text([each.title for each in FORMATS.values()])
        page.keyboard.press("Escape")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the keywords").click()
        rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))

        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("option", name=FORMATS["answers"].title).click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the answers").click()
        assert download.value.path().read_text(encoding="utf-8-sig").count(",model,") == len(guesses)

        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("option", name=FORMATS["captions"].title).click()
        expect(page.get_by_text("A caption cannot tell a guess")).to_be_visible()
        page.reload()
        expect(page.get_by_text("A caption cannot tell a guess")).to_be_visible()

        page.get_by_role("combobox", name="Format").click()
        page.get_by_role("option", name=FORMATS["xmp"].title).click()
        page.get_by_role("textbox", name="Put the model's keywords under").fill("Auto")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Write the files").click()
        expect(page.get_by_text("Read from sidecar files")).to_be_visible()
    assert any(b"Auto|" in sidecar.read_bytes() for sidecar in taught.folder.rglob("*.xmp"))
    written = [name for row in rows if row["source"] == "model" for name in row["keywords"].split("; ") if name]
    assert sorted(written) == sorted(guesses.keyword)
    assert "bird" not in written
