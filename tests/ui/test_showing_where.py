"""Lighting up and zooming to the part of a photo that speaks for a keyword, in Chromium on the demo."""

from playwright.sync_api import expect

from tests.support.driving import Labeller, Server


def test_looking_for_a_keywords_place_answers_nothing(tmp_path, page):
    with Server("demo", "--project", tmp_path / "demo") as server:
        person = Labeller(page, server.url)
        first = person.suggestions()[0]
        page.keyboard.down("1")
        expect(page.locator(".shade-caption.on")).to_contain_text(f"speaks for “{first}”")
        page.keyboard.up("1")
        expect(page.locator(".shade-caption.on")).to_have_count(0)
        assert person.ticked() == []
        person.press("1")
        page.wait_for_timeout(600)
        assert person.ticked() == [first]

        page.goto(server.url + "gallery?sweep=arch")
        expect(page.locator("#confirm")).to_be_enabled()
        answer = page.locator("#confirm").inner_text()
        page.keyboard.press("z")
        zoomed = page.locator(".tile:has(canvas)")
        expect(zoomed.first).to_be_visible()
        expect(page.locator("#confirm")).to_have_text(answer)
        page.reload()
        zoomed.first.dblclick()
        arch = page.locator("#suggestions [data-keyword=arch]")
        arch.hover()
        shade = page.locator(".shade.on")
        expect(shade).to_be_visible()
        assert shade.bounding_box() == page.locator(".picture img").bounding_box()
        page.locator("#save").hover()
        expect(shade).to_have_count(0)
        page.keyboard.down(arch.locator("kbd").inner_text())
        expect(shade).to_be_visible()
        expect(arch).to_have_attribute("aria-pressed", "false")
        page.keyboard.press("Escape")
        page.locator("#close-ups").click()
        expect(zoomed).to_have_count(0)
