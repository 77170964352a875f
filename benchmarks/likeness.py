"""Find the photos most like one of 100,000, beside FAISS's flat index and beside one plain read of the vectors."""

import subprocess
import tempfile
import timeit
from pathlib import Path
from statistics import median

import numpy as np

from annotator import Project
from annotator.models.base import SHORTLIST
from annotator.workflow.gallery.search import Query, search
from annotator.workflow.workspace import Workspace
from benchmarks.places import PEER_PYTHON, PEERS, WORK
from benchmarks.projects import Size, new_project

_REPEATS = 21


def main() -> None:
    with (
        new_project(Size(100_000, labels=100, swept=0)) as (folder, _, directory),
        Project(folder, directory) as project,
    ):
        snapshot = Workspace(project).snapshot()
        features = snapshot.collection.features
        photos = iter(snapshot.collection.ids.tolist())
        works = {
            "Annotator, the whole search": lambda: search(snapshot, Query(like=next(photos))),
            "one read of its packed vectors": lambda: [table.values.max() for table in features.tables],
        }
        seconds = {name: median(timeit.repeat(work, number=1, repeat=_REPEATS)) for name, work in works.items()}
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            np.save(file := Path(scratch, "vectors.npy"), features.vectors)
            command = [PEER_PYTHON, PEERS / "flat_index.py", file, SHORTLIST, _REPEATS]
            seconds["FAISS, IndexFlatIP"] = float(subprocess.check_output([*map(str, command)]))
    for name, figure in seconds.items():
        print(f"The {SHORTLIST:,} most like one of 100,000, {name}: {1000 * figure:.0f} ms")
