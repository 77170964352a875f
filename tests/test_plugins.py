import re
from pathlib import Path

import pandas as pd
import pytest

from annotator import MODELS, STRATEGIES, plugins
from annotator.locations import SAMPLE_DATA
from annotator.workflow.rounds.offering import choose_round
from annotator.workflow.workspace import Workspace
from tests.conftest import NAMES
from tests.support.helpers import label_from_reference

PAGE = (Path(__file__).parents[1] / "docs/reference/python.md").read_text(encoding="utf-8")
MINE = """
from pathlib import Path
from sklearn.linear_model import LinearRegression, RidgeClassifier

Path("ran").touch()
ridge = RidgeClassifier()
number = 3

def factory():
    return RidgeClassifier()

def faulty():
    raise KeyError("alpha")

def last(pool, count, rng):
    assert pool.probabilities(pool.candidates).shape == (len(pool.candidates), pool.model.labels.shape[1])
    return sorted(pool.candidates)[-count:]
"""


def unload():
    for kind, name in plugins._added:
        del {"model": MODELS, "strategy": STRATEGIES}[kind][name]
    plugins._added.clear()


@pytest.fixture(autouse=True)
def own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    Path("broken.py").write_text("import not_installed")
    yield
    unload()


def test_the_documented_strategy_runs_against_the_baselines(cli):
    code = re.search(r"```python\n(# novel.py.*?)```", PAGE, re.DOTALL)[1]
    command = re.search(r"annotator (simulate sample_data .*?novel.py.*?)```", PAGE, re.DOTALL)[1]
    Path("novel.py").write_text(code, encoding="utf-8")
    words = [SAMPLE_DATA if word == "sample_data" else word for word in command.replace("\\\n", "").split()]
    rows = pd.DataFrame(cli.json(*words, "--seeds", 1, "--rounds", 1))
    f1 = rows.pivot_table("f1", "strategy", "labels")
    assert len(code.splitlines()) <= 15
    assert set(f1.index) == {"novel.py:novel", "random", "margin", "entropy", "coreset", "badge", "typiclust"}
    assert f1.loc["novel.py:novel", 40] > f1.loc["novel.py:novel", 20]


def test_a_classifier_may_be_a_class_a_factory_or_an_instance(cli):
    names = ["sklearn.linear_model:RidgeClassifier", "mine.py:factory", "mine.py:ridge"]
    first, *others = (cli.json("evaluate", SAMPLE_DATA, "--model", name)["map"] for name in names)
    assert others == [first, first]
    assert first > 0.6


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("--strategy", "gone.py:last", "there is no file"),
        ("--strategy", "mine.py:first", "mine.py has nothing called 'first'"),
        ("--strategy", "broken.py:last", "No module named 'not_installed'"),
        ("--strategy", "not_installed:last", "No module named 'not_installed'"),
        ("--strategy", "mine.py:number", "is not a strategy"),
        ("--strategy", "mine.py:factory", "is not a strategy"),
        ("--model", "mine.py:last", "is not a model"),
        ("--model", "mine.py:LinearRegression", "is not a model"),
        ("--model", "mine.py:faulty", "KeyError: 'alpha'"),
        ("--model", "best", "no model called 'best'"),
    ],
)
@pytest.mark.parametrize("command", ["simulate", "open"])
def test_code_that_cannot_be_used_is_refused_with_its_cause(cli, command, option, name, cause):
    assert cause in cli.error(command, "nowhere", option, name)


def test_a_project_runs_own_code_only_when_the_app_is_started_with_it(cli, make_project, monkeypatch, caplog):
    project = make_project(40)
    label_from_reference(project, NAMES[:10])
    project.settings.update(is_study=True, checks="none", round_size=3)
    rounds = []
    monkeypatch.setattr("annotator.workflow.live.scheduling.start_indexing", lambda workspace: None)
    monkeypatch.setattr("annotator.ui.server.serving.listen", lambda host, port: Path("mine.py").open())  # noqa: SIM115

    def serve(workspace, *_, **__):
        snapshot = workspace.snapshot()
        rounds.append((snapshot.settings.model, choose_round(snapshot)))
        workspace.project.close()

    monkeypatch.setattr("annotator.ui.server.serving.serve", serve)
    cli("open", project.folder, "--strategy", "mine.py:last", "--model", "mine.py:ridge")
    model, offers = rounds.pop()
    assert model == "mine.py:ridge"
    assert [offer.photo for offer in offers] == Workspace(project).snapshot().collection.ids[-3:].tolist()

    unload()
    plugins._run_file.cache_clear()
    Path("ran").unlink()
    cli("open", project.folder)
    model, offers = rounds.pop()
    assert (model, offers[0].reason) == ("detectors", "diverse")
    assert not Path("ran").exists()
    assert "--strategy mine.py:last" in caplog.text
