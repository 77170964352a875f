"""What ten times the sweep answers, keywords or rounds cost at 100,000 photos, beside the last release."""

import json
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd

from annotator.arrays import fixed_rng
from benchmarks.perturbed import Shot
from benchmarks.scale import SETTLING_SECONDS, Figures, labelling, opened, seconds
from benchmarks.versions import VERSIONS, Size, Version, peak_megabytes

PHOTOS = 100_000
_LABELS = 1000
_ROUND_SIZE = 20
_TILES = 60
_EXPORTED = 10_000


def sweeps(version: Version, answers: int) -> Figures:
    size = Size(PHOTOS, _LABELS, swept=answers)
    with version.project(size) as project, opened(version, project, size) as (_, tab, _):
        time.sleep(SETTLING_SECONDS)
        return labelling(tab, labels=5)


def keywords(version: Version, count: int) -> Figures:
    size = Size(PHOTOS, _LABELS, keywords=count)
    with version.project(size) as project, opened(version, project, size) as (server, tab, _):
        time.sleep(SETTLING_SECONDS)
        figures = labelling(tab, labels=5)
        figures["the reply's kilobytes"] = tab.reply_bytes / 1000
        pages = [list(range(start, start + _TILES)) for start in range(PHOTOS // 2, PHOTOS, 10_000)]
        figures["60 tiles"] = median(seconds(partial(tab.call, "tiles", photos=page)) for page in pages)
        figures["the app's peak megabytes"] = peak_megabytes(server.process.pid)
    with version.project(size._replace(photos=_EXPORTED)) as project:
        figures["export --auto, 10,000 photos"], figures["its megabytes"] = version.run("export", "--auto", *project)
    return figures


def rounds(version: Version, count: int) -> Figures:
    picks = fixed_rng().permutation(PHOTOS)[: count * _ROUND_SIZE].reshape(count, _ROUND_SIZE).tolist()
    labels = [{shot.path: shot.keywords() for shot in map(Shot, numbers)} for numbers in picks]
    with version.project(Size(PHOTOS, labels=_ROUND_SIZE, swept=0)) as (folder, _, directory):
        answers = Path(directory).with_name("rounds.json")
        answers.write_text(json.dumps(labels), encoding="utf-8")
        return {"the curves after a round": float(version.run_script("curve_steps.py", folder, directory, answers))}


GROWING = {"sweep answers": (sweeps, 2000), "keywords": (keywords, 1500), "rounds": (rounds, 100)}


def main(names: tuple[str, ...] = tuple(GROWING), versions: tuple[Version, ...] = VERSIONS) -> None:
    for name in names:
        measure, small = GROWING[name]
        columns = {}
        for count in (small, 10 * small):
            for version in versions:
                columns[f"{count:,}", version.name] = figures = measure(version, count)
                print(count, version.name, figures, file=sys.stderr)
        print(f"Seconds, by {name}\n{pd.DataFrame(columns).round(3).to_string()}")
