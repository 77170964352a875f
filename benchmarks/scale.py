"""Time and memory of the app and the commands on large collections."""

import secrets
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from annotator.features.kinds import ENCODERS, TEXT_KIND
from benchmarks import latency
from benchmarks.projects import Size, new_project, peak_megabytes, run
from benchmarks.tab import Tab
from tests.support.driving import Labeller, Server, launch_chromium, open_from_menu

SIZES = [Size(10_000, 5000), Size(100_000, 5000), Size(100_000, 50_000)]
MILLION = Size(1_000_000, 5000)
SETTLING_SECONDS = 10
"""For the search for new photos, which follows a start."""
_LOOKING_SECONDS = 1.0
_TILES = 72
_SEARCHED = ["sky 1", "bird 2", "water 3", "tree 4", "building 5"]

Figures = dict[str, float]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@contextmanager
def opened(project: list[str], size: Size) -> Iterator[tuple[Server, Tab, float]]:
    """The app, a tab, and the seconds until that had a photo with the detectors' suggestions. Ctrl+C ends it."""
    started = time.perf_counter()
    with Server("open", *project) as server:
        tab = Tab(server.url, server.headers, Path(project[-1]), size.keywords // 50)
        tab.wait_for_a_photo()
        yield server, tab, time.perf_counter() - started
        server.process.send_signal(signal.SIGINT)
        server.process.wait()


def labelling(tab: Tab, labels: int = 9) -> Figures:
    saving = []
    learning = []
    for _ in range(labels):
        tab.wait_for_a_photo()
        time.sleep(_LOOKING_SECONDS)
        saving.append(seconds(tab.label))
        learning.append(saving[-1] + seconds(tab.wait_for_the_model))
    return {"save a label": median(saving), "until the suggestions have learned it": median(learning)}


def next_round(tab: Tab, turn: int) -> float:
    """From a change of targets, which withdraws the round under way, to the first photo of the next."""
    tab.call("change", project=tab.project, targets=list(range(1 + turn, 5000)))
    tab.queue = []
    return seconds(tab.wait_for_a_photo)


def gallery(tab: Tab, **query: object) -> list[int]:
    """A search and its first tiles, as the page asks for them."""
    shown: list[int] = tab.call("search", is_first_look=True, limit=100, **query)["photos"][:_TILES]
    tab.call("tiles", photos=shown)
    return shown


def searches(tab: Tab) -> Figures:
    def editing(photos: list[int]) -> None:
        edit = {"id": secrets.token_hex(8), "reason": "gallery", "keywords": ["sky 9"], "no": photos[-2:]}
        tab.call("change", project=tab.project, edit=edit)
        tab.call("tiles", photos=photos)

    def typical(work: Callable[[int], object]) -> float:
        return median(seconds(partial(work, turn)) for turn in range(5))

    shown = [gallery(tab, like=photo) for photo in range(11, 16)]
    return {
        "Gallery: a keyword, with tiles": typical(lambda turn: gallery(tab, text=_SEARCHED[turn])),
        "Gallery: the first free text": seconds(lambda: gallery(tab, text="a quiet harbour")),
        "Gallery: a free text, with tiles": typical(lambda turn: gallery(tab, text=f"boats, {secrets.token_hex(2)}")),
        "Gallery: by likeness, with tiles": typical(lambda turn: gallery(tab, like=1 + turn)),
        "Gallery: all of a keyword's results": typical(lambda turn: tab.call("search", text=_SEARCHED[turn])),
        "Gallery: an edit, and its tiles": typical(lambda turn: editing(shown[turn])),
        "a sweep's page": typical(lambda turn: tab.call("sweep", keyword=f"fish {turn}")),
    }


def until_stacked(directory: Path) -> None:
    while not (directory / "cache" / "stacks.checkpoint").exists():
        time.sleep(_LOOKING_SECONDS)


def rushing(url: str, page: Page) -> Figures:
    """It makes seven new keywords on the way, each of which has the model read its windows again."""
    keys = latency.ours(url, latency.RUSHED, page)
    Labeller(page, url).wait_until_saved()
    return {"key to next photo at 5 a second, 95th percentile": float(np.percentile(keys, 95)) / 1000}


def pages(page: Page) -> Figures:
    """Each page from the click on its link."""

    def since(started: float, condition: str) -> float:
        page.wait_for_function(condition, timeout=300_000)
        return time.perf_counter() - started

    figures = {}
    started = time.perf_counter()
    page.get_by_role("link", name="Progress").first.click()
    figures["Progress: its headline"] = since(started, "document.querySelector('[data-testid=stHeading] h2')")
    figures["Progress: its figures"] = since(started, "document.querySelector('[data-testid=stMetric]')")
    figures["Progress: the next step"] = since(started, "!document.body.innerText.includes('Working out the next')")
    started = time.perf_counter()
    open_from_menu(page, "Activity")
    figures["Activity"] = since(started, "document.querySelector('[class*=st-key-action-]')")
    return figures


def app(project: list[str], size: Size, page: Page) -> Figures:
    figures = {}
    with opened(project, size) as (server, tab, figures["open for the first time"]):
        labelling(tab, labels=2)
        gallery(tab, text="sky 0")
        figures["stacks, after the first search"] = seconds(partial(until_stacked, Path(project[-1])))
        first_peak = peak_megabytes(server.process.pid)
    with opened(project, size) as (server, tab, figures["reopen"]):
        time.sleep(SETTLING_SECONDS)
        figures |= labelling(tab)
        figures |= searches(tab)
        figures["the next round"] = median(next_round(tab, turn) for turn in range(5))
        tab.call("change", project=tab.project, targets=[])
        figures |= rushing(server.url, page)
        figures |= pages(page)
        page.goto("about:blank")
        figures["the app's peak megabytes"] = max(first_peak, peak_megabytes(server.process.pid))
    return figures


def commands(project: list[str]) -> Figures:
    sidecars = ["export", "--format", "xmp", "--output", Path(project[-1]).with_name("sidecars")]
    costs = {
        "index again": run("index", *project),
        "status": run("status", *project),
        "search": run("search", *project, "sky 3"),
        "export": run("export", *project),
        "export --format xmp": run(*sidecars, *project),
        "the same with nothing changed": run(*sidecars, *project),
    }
    figures = {name: cost.seconds for name, cost in costs.items()}
    return figures | {"the commands' peak megabytes": max(cost.megabytes for cost in costs.values())}


def main(sizes: list[Size] = SIZES) -> None:
    ENCODERS[TEXT_KIND].prepare()  # for free text
    columns = {}
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        for size in sizes:
            name = f"{size.photos:,} / {size.labels:,}"
            with new_project(size) as project, browser.new_page(viewport=latency.SCREEN) as page:
                columns[name] = app(project, size, page) | commands(project)
            print(name, columns[name], file=sys.stderr)
    print(f"Seconds, by photos / labels\n{pd.DataFrame(columns).round(3).to_string()}")
