"""Labelling with a finger on a phone, a tablet and a low window, in Chromium."""

import re

from playwright.sync_api import expect

from tests.support.driving import Labeller, Server, eventually, look

SIZES = [(390, 844), (375, 667), (768, 1024), (820, 1180), (1024, 600), (844, 390)]


def expect_on_screen(page, *selectors):
    """Each lies wholly in the window, and nothing covers its middle."""
    is_on_top = """element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
    }"""
    for selector in selectors:
        expect(page.locator(selector).first).to_be_in_viewport(ratio=0.99)
        assert page.locator(selector).first.evaluate(is_on_top), (selector, page.viewport_size)


def at_each_size(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        yield


def test_a_finger_labels_edits_and_sweeps_without_scrolling_or_an_unasked_keyboard(taught, browser):
    phone = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 844}}
    with Server("open", taught.folder) as server, browser.new_context(**phone) as context:
        page = context.new_page()
        person = Labeller(page, server.url)
        path = person.photo()
        look(page)
        page.locator("#suggestions button").first.tap()
        page.locator("#browse").tap()
        options = page.locator("#completions li")
        expect(options).to_have_count(len(taught.history.ledger().counts))
        assert options.count() > 9
        for _ in at_each_size(page):
            expect_on_screen(page, "#completions", "#save")
        options.last.tap()
        assert max(taught.history.ledger().counts) in person.ticked()
        expect(person.box).not_to_be_focused()

        person.box.tap()
        person.add("a first long keyword", "a second long keyword", "a third long keyword")
        for _ in at_each_size(page):
            expect_on_screen(page, "#photo", "#suggestions button", "#typed", "#save", "#skip")
            suggestions = page.locator("#suggestions").bounding_box()
            assert suggestions["y"] + suggestions["height"] <= page.locator("#typed").bounding_box()["y"]
            assert page.locator("#typed").evaluate("typed => typed.scrollWidth <= typed.clientWidth")
        page.set_viewport_size({"width": 820, "height": 1180})
        assert page.locator("#photo").bounding_box()["width"] > 700
        page.set_viewport_size({"width": 390, "height": 844})
        with_banners = """photo => {
            for (const banner of photo.getRootNode().querySelectorAll(".offer, #indexing")) banner.hidden = false;
            return photo.clientHeight;
        }"""
        assert page.locator("#photo").evaluate(with_banners) > 170
        person.box.fill("half typed")
        page.locator("#save").tap()
        assert "half typed" in eventually(lambda: taught.labels().get(path))
        expect(person.box).not_to_be_focused()

        page.goto(server.url + "gallery")
        page.locator(".tile").first.tap()
        page.locator("#open").tap()
        expect(page.locator("#save")).to_be_enabled()
        page.locator("#suggestions button").first.tap()
        expect(person.box).not_to_be_focused()
        for _ in at_each_size(page):
            expect_on_screen(page, ".picture", "#suggestions button", "#save", "#close")

        page.goto(server.url + "gallery?sweep=sky")
        page.locator(".tile").first.wait_for()
        for _ in at_each_size(page):
            expect_on_screen(page, "#question", ".tile", "#confirm", "#finish")


def test_a_sweep_on_a_phone_answers_only_the_tiles_that_were_scrolled_to(taught, page):
    def answered():
        return sum(map(int, re.findall(r"\d+", page.locator("#confirm").inner_text())))

    page.set_viewport_size({"width": 390, "height": 844})
    with Server("open", taught.folder) as server:
        page.goto(server.url + "gallery?sweep=sky")
        expect(page.locator("#confirm")).to_be_enabled()
        seen = answered()
        assert 0 < seen < page.locator(".tile").count()
        page.locator(".tile").nth(seen + 2).scroll_into_view_if_needed()
        eventually(lambda: answered() > seen)
