import pytest
from playwright.sync_api import expect

from tests.support.driving import Labeller, Server, eventually
from tests.support.upkeep import A, B, with_labels


@pytest.fixture
def project(project):
    return with_labels(project)


def test_the_keywords_page(project, page):
    def submit(tab, field, text, button):
        page.get_by_role("tab", name=tab).click()
        if field:
            page.get_by_label(field).fill(text)
            if tab == "Move":
                page.get_by_role("option", name=text).click()
        page.get_by_role("button", name=button).click()

    with Server("open", project.folder) as server:
        page.goto(server.url + "keywords")
        expect(page.locator(".st-key-examples img")).to_have_count(2)
        page.get_by_role("button", name="Merge “trees” into “tree”").click()
        expect(page.get_by_text("Merged trees into tree")).to_be_visible()
        submit("Rename", "New name", "*a*", "Rename it")
        expect(page.get_by_text("Renamed tree to *a*")).to_be_visible()
        submit("Move", "Put it under", ":red[x]", "Move it")
        expect(page.get_by_text("Moved *a* to :\u2060red[x]|*a*")).to_be_visible()
        submit("Meaning", "What counts as this keyword", "<b>x</b>", "Save the meaning")
        expect(page.get_by_text("Changed the meaning")).to_be_visible()
        submit("Synonyms", "Other words that find this keyword", "oak", "Save the synonyms")
        expect(page.get_by_text("Also found as: oak")).to_be_visible()
        expect(page.get_by_role("tab", name="Synonyms")).to_have_attribute("aria-selected", "true")
        submit("Delete", None, None, "Delete it from 2 photos")
        expect(page.get_by_text("Deleted :\u2060red[x]|*a*")).to_be_visible()
        expect(page.get_by_role("tab", name="Delete")).to_have_count(0)
        assert project.labels() == {A: ["Places"], B: ["Places|Spain"]}
        page.get_by_role("button", name="Undo “Deleted").click()
        page.get_by_role("button", name="Undo 1 action").click()
        eventually(lambda: project.labels()[A] == [":red[x]|*a*", "Places"])
        Labeller(page, server.url)
        page.locator("#suggestions button", has_text="*a*").hover()
        expect(page.locator("#meaning")).to_have_text(":red[x]|*a*: <b>x</b>")
