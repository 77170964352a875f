"""From the key that saves a label to the first frame that shows the next photo."""

import tempfile

import numpy as np
from playwright.sync_api import Page, sync_playwright

from tests.driving import Labeller, Server, launch_chromium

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


def milliseconds(page: Page, keys: str, photo: str) -> float:
    """`photo` is a JavaScript expression for the image on screen."""
    page.evaluate(_STOPWATCH, [keys.split("+")[-1], photo])
    page.keyboard.press(keys)
    return float(page.evaluate("window.painted"))


def ours(page: Page, url: str, labels: int = 60) -> list[float]:
    """At five photos a second, several times a quick person's pace, and across the ends of rounds."""
    person, times = Labeller(page, url), []
    for number in range(labels):
        person.photo()
        person.add(f"keyword {number % 7}")
        page.wait_for_timeout(200)
        times.append(milliseconds(page, "Enter", _OUR_PHOTO))
    return times


def summary(times: list[float]) -> str:
    return f"median {np.median(times):.0f} ms, 95th percentile {np.percentile(times, 95):.0f} ms"


def main() -> None:
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as scratch,
        Server("demo", "--project", scratch) as server,
    ):
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        print("Key to next photo painted:", summary(ours(page, server.url)))


if __name__ == "__main__":
    main()
