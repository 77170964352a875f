import os
import signal

import numpy as np
import pytest
from distributed import LocalCluster

from annotator import Project
from annotator.features.cache import FeatureCache
from annotator.features.dinov2 import Dinov2
from annotator.features.encoder import PHOTO_SIDE
from annotator.features.siglip import Siglip2
from annotator.images.decode import decode
from annotator.workflow.indexing import cluster, encoding
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.indexing.scan import index, status, without_features
from tests.conftest import NAMES
from tests.features.preparing import prepared
from tests.support.driving import free_port


@pytest.fixture
def two_workers():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


def test_a_cluster_gives_the_same_vectors_as_one_machine(cli, make_folder, two_workers, monkeypatch):
    here, there = (make_folder(20, name, cached=False) for name in ("here", "there"))
    for folder in (here, there):
        (folder / "empty.jpg").touch()
    alone = cli.json("index", here)
    monkeypatch.setattr(Dinov2, "encode", None)  # from here on only the workers can
    assert cli.json("index", there, "--scheduler", two_workers.scheduler_address) == alone
    np.testing.assert_equal(
        *(FeatureCache(folder / ".annotator/cache").read(Dinov2.version) for folder in (here, there))
    )


def test_a_cluster_gives_the_windows_too(cli, make_folder, two_workers, monkeypatch):
    siglip = prepared("siglip2")
    folder = make_folder(12, cached=False)
    expected = siglip.encode_with_windows(decode(folder / NAMES[0], PHOTO_SIDE))
    monkeypatch.setattr(Siglip2, "encode_with_windows", None)  # from here on only the workers can
    cli("index", folder, "--features", "siglip2", "--scheduler", two_workers.scheduler_address)
    with Project(folder) as project:
        collection = Collection(project, ["siglip2"])
        assert len(collection.paths) == 12
        vectors = collection.features.text.window_vectors(np.array([collection.paths.index(NAMES[0])]))[0]
    assert np.sum(vectors * np.vstack(expected), axis=1).min() > 0.99


def test_a_worker_killed_midway_loses_nothing(make_folder, two_workers, monkeypatch):
    killed = []

    def kill_one(done, total):
        if 0 < done < total / 2 and not killed:
            killed.append(two_workers.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setattr(encoding, "_SAVE_EVERY_SECONDS", 0)
    with Project(make_folder(80, cached=False), create=True) as project:
        index(project, ["dinov2"], kill_one, two_workers.scheduler_address)
        assert killed
        assert (status(project)["photos"], without_features(project)) == (80, [])


def test_an_address_with_no_scheduler_gets_a_plain_message(cli, make_folder, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.5)
    assert "No Dask scheduler answers" in cli.error("index", make_folder(1), "--scheduler", f"127.0.0.1:{free_port()}")
