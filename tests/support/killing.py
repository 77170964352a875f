"""Kill the real program at a random moment of some work, and check what is left. The benchmark uses this too."""

import shutil
import subprocess
import sys
import threading
import time
from http.client import HTTPException

from annotator import Project
from annotator.features.cache import FeatureCache
from annotator.formats import xmp
from annotator.locations import SAMPLE_DATA
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.indexing.scan import index, without_features
from tests.support.driving import Client, Server
from tests.support.helpers import REFERENCE, label_from_reference

LABELS = {name: sorted(keywords) for name, keywords in REFERENCE.items()}


def prepared(folder):
    shutil.copytree(SAMPLE_DATA / "images", folder)
    project = Project(folder, create=True)
    seed_with_sample_vectors(FeatureCache(project.cache))
    index(project, ["dinov2"])
    return project


def killed(arguments, has_begun, seconds):
    """Some seconds after the work has begun. Returns whether it was still going on."""
    command = [sys.executable, "-m", "annotator", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not has_begun() and process.poll() is None:
            time.sleep(0.0002)
        time.sleep(seconds)
        process.kill()
    assert process.returncode <= 0
    return process.returncode < 0


def reopened(folder):
    project = Project(folder)
    assert not project.restored
    return project


def while_labelling(folder, rng):
    acknowledged = {}
    with prepared(folder) as project, Server("open", folder) as server:
        client = Client(server, project)
        answer, path = client.next_answer()
        threading.Timer(rng.uniform(0.1, 1.5), server.process.kill).start()
        try:
            while True:
                client.sync(answer)
                acknowledged[path] = answer["keywords"]
                answer, path = client.next_answer()
        except (OSError, HTTPException):
            assert server.process.wait() < 0
    with reopened(folder) as project:
        assert project.labels() in (acknowledged, acknowledged | {path: answer["keywords"]})
    return True


def while_indexing(folder, rng):
    with prepared(folder) as project:
        label_from_reference(project, REFERENCE)
        for name in list(REFERENCE)[:40]:  # edited in place, so that their labels are at stake
            (folder / name).write_bytes((folder / name).read_bytes() + b"edited")
    features = FeatureCache(project.cache).path
    before = features.stat().st_mtime_ns
    was_running = killed(["index", folder], lambda: features.stat().st_mtime_ns != before, rng.uniform(0, 0.3))
    with reopened(folder) as project:
        index(project, ["dinov2"])
        assert (project.labels(), without_features(project)) == (LABELS, [])
    return was_running


def while_importing(folder, rng):
    prepared(folder).close()
    journal = folder / ".annotator" / "project.sqlite-journal"
    was_running = killed(["import", folder, SAMPLE_DATA / "reference.csv"], journal.exists, rng.uniform(0, 0.04))
    with reopened(folder) as project:
        assert project.labels() in ({}, LABELS)
    return was_running


def while_exporting(folder, rng):
    with prepared(folder) as project:
        label_from_reference(project, REFERENCE)
    was_running = killed(["export", folder, "--format", "xmp"], lambda: any(folder.glob("*.xmp")), rng.uniform(0, 0.2))
    for sidecar in folder.glob("*.xmp"):
        assert sorted(xmp.read(sidecar.read_bytes()).keywords()) == LABELS[sidecar.stem]
    with reopened(folder) as project:
        assert project.labels() == LABELS
    return was_running


TRIALS = [while_labelling, while_indexing, while_importing, while_exporting]
