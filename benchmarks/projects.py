"""Make large projects, and run commands on them. Memory is read from Linux's /proc."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import perturbed
from benchmarks.places import ROOT, WORK


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The most that the process has held so far."""


class Size(NamedTuple):
    photos: int
    labels: int
    swept: int = 2000
    """Single answers, as from sweeps."""
    keywords: int = 500


def run(*arguments: object) -> Cost:
    """Run a command to its end."""
    command = [sys.executable, "-m", "annotator", *map(str, arguments)]
    started = time.perf_counter()
    peak = 0.0
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=log) as process,
    ):
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.01)
        log.seek(0)
        assert process.returncode == 0, log.read()
    return Cost(time.perf_counter() - started, peak)


@contextlib.contextmanager
def new_project(size: Size) -> Iterator[list[str]]:
    """The arguments that name a new project of this size, with both encoders. It has never been opened."""
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        directory = shutil.copytree(_indexed(size.photos), Path(scratch, "project"), symlinks=True)
        project = [str(perturbed.folder(size.photos)), "--project", str(directory)]
        answers = Path(scratch, "answers.jsonl")
        perturbed.write_answers(answers, size.photos, size.labels, size.swept, copies=size.keywords // 50)
        run("import", *project, answers)
        listed = Path(scratch, "keywords.txt")
        listed.write_text("\n".join(perturbed.all_keywords(size.keywords // 50)), encoding="utf-8")
        run("import", *project, "--as", "vocabulary", listed)
        run("keywords", "group", *project, "place", *perturbed.PLACES)
        os.sync()
        yield project


def _indexed(photos: int) -> Path:
    """A project with no labels, which is kept between runs."""
    directory = WORK / f"{photos}-indexed"
    if not directory.exists():
        folder = perturbed.folder(photos)
        unfinished = WORK / f"{directory.name}-unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        (unfinished / "cache").mkdir(parents=True)
        for file in perturbed.cache_of(photos).iterdir():
            (unfinished / "cache" / file.name).symlink_to(file)
        run("index", folder, "--project", unfinished, "--features", "dinov2", "--features", "siglip2")
        unfinished.rename(directory)
    return directory


def peak_megabytes(process: int) -> float:
    with contextlib.suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
            return int(peak[1]) * 1024 / 10**6
    return 0.0
