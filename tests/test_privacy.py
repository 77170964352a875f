"""onnxruntime's telemetry leaves an id under ~/.cache/Microsoft, so a home without that folder shows that it is off."""

import os
import subprocess
import sys

import pytest
from distributed import LocalCluster

from annotator.features.kinds import ENCODERS
from annotator.locations import user_cache


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, and an environment that has not switched anything off. The encoder is downloaded already."""
    ENCODERS["dinov2"].prepare()
    monkeypatch.setenv("ANNOTATOR_CACHE", str(user_cache()))
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


def test_indexing_leaves_no_telemetry_id(home, make_folder):
    subprocess.run([sys.executable, "-m", "annotator", "index", make_folder(2, cached=False)], check=True)
    assert not list(home.rglob("Microsoft"))


def test_dask_workers_leave_no_telemetry_id(home, cli, make_folder):
    dashboard = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=1, host="127.0.0.1", **dashboard) as cluster, cluster.get_client() as client:
        cli("index", make_folder(2, cached=False), "--scheduler", cluster.scheduler_address)
        assert set(client.run(os.getenv, "ORT_DISABLE_TELEMETRY").values()) == {"1"}
    assert not list(home.rglob("Microsoft"))


def test_the_hub_client_is_told_to_send_no_telemetry(home):
    asked = "import annotator, huggingface_hub.constants as hub; print(hub.HF_HUB_DISABLE_TELEMETRY)"
    assert subprocess.check_output([sys.executable, "-c", asked], text=True).strip() == "True"
