import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401  (it lets the tests write JPEG XL)
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from playwright.sync_api import Error, expect, sync_playwright

from annotator import Project, load_dataset
from annotator.cli import main
from annotator.features.cache import FeatureCache
from annotator.locations import SAMPLE_DATA
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.indexing.scan import index
from annotator.workflow.live.demo import open_demo
from annotator.workflow.workspace import Workspace
from tests.support.driving import Server, launch_chromium
from tests.support.helpers import label_from_reference

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)

SHARED = Path(__file__).parents[2] / "shared"
SAMPLE_PHOTOS = sorted((SAMPLE_DATA / "images").iterdir())
NAMES = [path.name for path in SAMPLE_PHOTOS]
pillow_heif.register_heif_opener()  # the tests write HEIF too


def missing(what):
    """A user's machine may lack it; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        missing("the benchmark files in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def sample():
    return load_dataset()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def make_folder(tmp_path):
    """A folder of real photos. Their vectors are in its cache already, unless the test is about the encoder."""

    def make(count, name="photos", cached=True):
        folder = tmp_path / name
        folder.mkdir()
        for photo in SAMPLE_PHOTOS[:count] if isinstance(count, int) else count:
            shutil.copy(photo, folder)
        if cached:
            seed_with_sample_vectors(FeatureCache(folder / ".annotator" / "cache"))
        return folder

    return make


@pytest.fixture
def make_project(make_folder):
    opened = []

    def make(count, name="photos"):
        opened.append(project := Project(make_folder(count, name), create=True))
        index(project, ["dinov2"])
        return project

    yield make
    for project in opened:
        project.close()


@pytest.fixture
def project(make_project):
    return make_project(12)


@pytest.fixture
def demo(tmp_path):
    workspace = Workspace(open_demo(tmp_path / "demo"), is_demo=True)
    yield workspace
    workspace.project.close()


@pytest.fixture
def taught(make_project):
    """A project of all the sample photos, of which every third is labelled."""
    project = make_project(356)
    label_from_reference(project, NAMES[::3])
    return project


@pytest.fixture
def counts_as_large(monkeypatch):
    """Any collection gets checkpoints, and a model that learns in the background."""
    monkeypatch.setattr("annotator.workflow.indexing.vector_table.LARGE", 1)
    monkeypatch.setattr("annotator.workflow.indexing.collection.LARGE", 1)
    monkeypatch.setattr("annotator.workflow.indexing.as_indexed.LARGE", 1)


@pytest.fixture
def shared_app(make_folder):
    """The app as it runs with --share, and its project."""
    folder = make_folder(200)
    with Server("open", folder, "--share", "--host", "127.0.0.1") as server, Project(folder) as project:
        yield server, project


class Cli:
    def __call__(self, *arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def error(self, *arguments):
        result = self(*arguments, status=2)
        assert not result.stdout
        return result.stderr


@pytest.fixture
def cli():
    return Cli()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            missing("Chromium")
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Pages that fail the test on a script error, or on a request to any other host."""
    contexts, faults = [], []

    def make(beside=None):
        if not beside:
            contexts.append(browser.new_context(viewport={"width": 1366, "height": 768}))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        local = ("http://127.0.0.1", "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(autouse=True)
def main_module_restored():
    """Streamlit's AppTest leaves its script as `__main__`, which a later test's spawned workers would run."""
    module = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = module
