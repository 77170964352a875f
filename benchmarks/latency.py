"""From the key that saves a label to the first frame that shows the next photo."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, ViewportSize, sync_playwright

from annotator import load_dataset
from annotator.formats.label_studio import write_configuration, write_tasks
from annotator.formats.record import Record
from benchmarks.peers import label_studio
from tests.support.driving import Labeller, Server, launch_chromium

SCREEN = ViewportSize(width=1366, height=768)
QUICK = 1200
RUSHED = 200
"""Milliseconds a photo. When rushed, Label Studio loses keys."""
# The key's own timestamp starts the clock. A message posted from an animation frame arrives after its paint.
_STOPWATCH = """([key, current]) => {
  const find = new Function(`return ${current}`);
  window.painted = new Promise((resolve) => addEventListener("keydown", function pressed(event) {
    if (event.key !== key) return;
    removeEventListener("keydown", pressed, true);
    const frame = () => {
      const image = find();
      if (!image?.complete || !image.naturalWidth || image.src === before) return requestAnimationFrame(frame);
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now() - event.timeStamp);
      channel.port2.postMessage(0);
    };
    requestAnimationFrame(frame);
  }, true));
  const before = find().src;
}"""
_OUR_PHOTO = "[...document.querySelectorAll('div')].find((e) => e.shadowRoot)?.shadowRoot.querySelector('#photo img')"


_THEIR_PHOTO = "document.querySelector('img[alt=image], img[alt=LS]')"


def milliseconds(page: Page, keys: str, photo: str) -> float:
    """`photo` is a JavaScript expression for the image on screen."""
    page.evaluate(_STOPWATCH, [keys.split("+")[-1], photo])
    page.keyboard.press(keys)
    return float(page.evaluate("window.painted"))


def ours(url: str, pause: int, page: Page, labels: int = 60) -> list[float]:
    """Across the ends of rounds, with `pause` milliseconds for each photo."""
    person = Labeller(page, url)
    times = []
    for number in range(labels):
        person.photo()
        person.add(f"keyword {number % 7}")
        page.wait_for_timeout(pause)
        times.append(milliseconds(page, "Enter", _OUR_PHOTO))
    return times


def theirs(page: Page, labels: int = 30) -> list[float]:
    """Label Studio's label stream, on the same photos and keywords."""
    sample = load_dataset()
    times = []
    tasks = json.loads(write_tasks(Record(path) for path in sample.paths))
    unlabelled = [{"data": task["data"]} for task in tasks]
    with label_studio.project(page, write_configuration(sample.keywords), unlabelled) as address:
        page.goto(f"{address}/data?labeling=1")
        for _ in range(labels):
            page.wait_for_function(f"{_THEIR_PHOTO}?.naturalWidth")
            page.wait_for_timeout(QUICK - RUSHED)
            page.keyboard.press("1")
            page.wait_for_timeout(RUSHED)
            times.append(milliseconds(page, "Control+Enter", _THEIR_PHOTO))
    return times


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = launch_chromium(playwright)

        def show(title: str, measure: Callable[[Page], list[float]]) -> None:
            with browser.new_page(viewport=SCREEN) as page:
                median, slow = np.percentile(measure(page), [50, 95])
            print(f"Key to next photo painted, {title}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")

        for pause in (QUICK, RUSHED):
            with Server("demo", "--project", Path(scratch, str(pause))) as server:
                show(f"356 photos, {pause} ms each", partial(ours, server.url, pause))
        show(f"Label Studio, {QUICK} ms each", theirs)
