"""What ten times the sweep answers, keywords or rounds cost at 100,000 photos."""

import sys
import time
from functools import partial
from statistics import median

import pandas as pd

from annotator.arrays import fixed_rng
from benchmarks import curve_steps
from benchmarks.perturbed import Shot
from benchmarks.projects import Size, new_project, peak_megabytes, run
from benchmarks.scale import SETTLING_SECONDS, Figures, labelling, opened, seconds

PHOTOS = 100_000
_LABELS = 1000
_ROUND_SIZE = 20
_TILES = 60
_EXPORTED = 10_000


def sweeps(answers: int) -> Figures:
    size = Size(PHOTOS, _LABELS, swept=answers)
    with new_project(size) as project, opened(project, size) as (_, tab, _):
        time.sleep(SETTLING_SECONDS)
        return labelling(tab, labels=5)


def keywords(count: int) -> Figures:
    size = Size(PHOTOS, _LABELS, keywords=count)
    with new_project(size) as project, opened(project, size) as (server, tab, _):
        time.sleep(SETTLING_SECONDS)
        figures = labelling(tab, labels=5)
        figures["the reply's kilobytes"] = tab.reply_bytes / 1000
        pages = [list(range(start, start + _TILES)) for start in range(PHOTOS // 2, PHOTOS, 10_000)]
        figures["60 tiles"] = median(seconds(partial(tab.call, "tiles", photos=page)) for page in pages)
        figures["the app's peak megabytes"] = peak_megabytes(server.process.pid)
    with new_project(size._replace(photos=_EXPORTED)) as project:
        figures["export --auto, 10,000 photos"], figures["its megabytes"] = run("export", "--auto", *project)
    return figures


def rounds(count: int) -> Figures:
    picks = fixed_rng().permutation(PHOTOS)[: count * _ROUND_SIZE].reshape(count, _ROUND_SIZE).tolist()
    labels = [{shot.path: shot.keywords() for shot in map(Shot, numbers)} for numbers in picks]
    with new_project(Size(PHOTOS, labels=_ROUND_SIZE, swept=0)) as (folder, _, directory):
        return {"the curves after a round": curve_steps.mean_seconds(folder, directory, labels)}


GROWING = {"sweep answers": (sweeps, 2000), "keywords": (keywords, 1500), "rounds": (rounds, 100)}


def main(names: tuple[str, ...] = tuple(GROWING)) -> None:
    for name in names:
        measure, small = GROWING[name]
        columns = {}
        for count in (small, 10 * small):
            columns[f"{count:,}"] = figures = measure(count)
            print(count, figures, file=sys.stderr)
        print(f"Seconds, by {name}\n{pd.DataFrame(columns).round(3).to_string()}")
