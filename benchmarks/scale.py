"""Time and memory of every command, and of the app, on large collections. Memory is read from Linux's /proc."""

import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd

from annotator import Project
from benchmarks import perturbed
from benchmarks.places import WORK
from tests.support.driving import Client, Server

SIZES = [(10_000, 5000), (100_000, 5000), (100_000, 50_000)]


def peak_megabytes(process: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(peak[1]) * 1024 / 10**6 if peak else 0.0


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    command = [sys.executable, "-m", "annotator", *map(str, arguments)]
    started = time.perf_counter()
    peak = 0.0
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError):
                peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.005)
        log.seek(0)
        assert process.returncode == 0, log.read()
    return time.perf_counter() - started, peak


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def labelled_project(photos: int, labels: int) -> list[object]:
    """The arguments that name it."""
    folder = perturbed.collection(photos)
    place = WORK / f"{photos}-project"
    if not place.exists():
        run("index", folder, "--project", place, "--features", folder / "vectors.npz")
    shutil.rmtree(copy := WORK / "project", ignore_errors=True)
    shutil.copytree(place, copy)
    run("import", folder, perturbed.table(photos, labels, copy / "labels.csv"), "--project", copy)
    return [folder, "--project", copy]


def commands(photos: int, labels: int) -> dict[str, tuple[float, float]]:
    folder = perturbed.collection(photos)
    place = WORK / f"{photos}-project"
    shutil.rmtree(place, ignore_errors=True)
    features = ["--features", folder / "vectors.npz"]
    costs = {"index": run("index", folder, "--project", place, *features)}
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        project = [folder, "--project", shutil.copytree(place, Path(scratch, "project"))]
        table = perturbed.table(photos, labels, Path(scratch, "labels.csv"))
        costs |= {
            "import": run("import", *project, table),
            "index again": run("index", *project),
            "status": run("status", *project),
            "search": run("search", *project, "sky 3"),
            "export": run("export", *project),
            "export --auto": run("export", *project, "--auto"),
            "export --format xmp": run("export", *project, "--format", "xmp", "--output", Path(scratch, "sidecars")),
            "evaluate": run("evaluate", folder, "--reference", table, *features),
            "simulate": run("simulate", folder, "--reference", table, *features, "--seeds", 1),
        }
        return costs | app(project)


def app(arguments: list[object]) -> dict[str, tuple[float, float]]:
    """Each step as the browser sees it, with the server's peak memory so far."""
    costs = {}
    with Project(str(arguments[0]), str(arguments[-1])) as project:
        started = time.perf_counter()
        with Server("open", *arguments) as server:
            client = Client(server, project)

            def note(step: str, took: float) -> None:
                costs[step] = (took, peak_megabytes(server.process.pid))

            note("open: serving", time.perf_counter() - started)
            client.next_answer()
            note("open: first photo, with CLMFL's suggestions", time.perf_counter() - started)
            client.sync()
            note("open: detectors fitted", time.perf_counter() - started)
            time.sleep(10)  # it looks for new photos meanwhile
            note(
                "save a label, with new suggestions",
                median(seconds(partial(client.sync, client.next_answer()[0])) for _ in range(9)),
            )
            note("gallery search", median(seconds(partial(client.call, "search", text=f"sky {n}")) for n in range(5)))
            note("next round", median(next_round(client, turn) for turn in range(5)))
    return costs


def next_round(client: Client, turn: int) -> float:
    """From a change of targets, which withdraws the round under way, to the first photo of the next."""
    client.call("change", project=client.identity, targets=list(range(1 + turn, 5000)))
    return seconds(client.next_answer)


def main() -> None:
    print(f"annotator --help: {median(run('--help')[0] for _ in range(9)):.2f} s")
    columns = {f"{photos:,} / {labels:,}": commands(photos, labels) for photos, labels in SIZES}
    for at, unit in enumerate(("Seconds", "Megabytes")):
        by_size = {}
        for size, costs in columns.items():
            by_size[size] = {step: cost[at] for step, cost in costs.items()}
        frame = pd.DataFrame(by_size)
        frame["more photos"] = frame.iloc[:, 1] / frame.iloc[:, 0]
        frame["more labels"] = frame.iloc[:, 2] / frame.iloc[:, 1]
        print(f"{unit}, by photos / labels, and their ratios\n{frame.round(2).to_string()}")
