"""Take the pictures in docs/ from the real app, on the demo after five simulated rounds."""

import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from annotator.workflow.live.demo import answer_round, open_demo
from annotator.workflow.workspace import Workspace
from tests.support.driving import Labeller, Server, launch_chromium

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
PAGES = {
    "label": ("", "#curves svg"),
    "progress": ("progress", ".legend"),
    "gallery": ("gallery?text=mountain", ".guess"),
}


def tick_likely_keywords(person: Labeller) -> None:
    """On the first photo that has three."""
    while int(person.page.locator(".chance").nth(2).inner_text().strip("<%")) < 70:
        photo = person.photo()
        person.press("ArrowRight")
        person.photo(after=photo)
    person.press("1", "2", "3")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        with open_demo(Path(scratch)) as project:
            workspace = Workspace(project)
            for _ in range(5):
                answer_round(workspace, "owner")
        with Server("demo", "--project", scratch) as server:
            page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
            for name, (address, ready) in PAGES.items():
                page.goto(server.url + address)
                page.locator(ready).first.wait_for()
                if name == "label":
                    tick_likely_keywords(Labeller(page, server.url))
                if name == "progress":  # in the demo, the account comes after the curves
                    page.get_by_test_id("stMetric").first.wait_for()
                    page.wait_for_timeout(3000)
                    page.locator("hr").first.evaluate("e => { e.style.scrollMargin = '2rem'; e.scrollIntoView() }")
                page.wait_for_timeout(3000)
                page.screenshot(path=(file := PICTURES / f"{name}.png"))
                Image.open(file).save(file, optimize=True)


if __name__ == "__main__":
    main()
