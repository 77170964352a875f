import json
import shlex

import pandas as pd
import pytest

from annotator import MODELS, Protocol, load_dataset
from annotator.errors import AnnotatorError
from annotator.evaluation.retrieval import quality
from annotator.locations import SAMPLE_DATA
from annotator.models.thresholds import THRESHOLDS
from annotator.workflow.experiments import runs as experiments
from annotator.workflow.jobs import Job, quietly
from tests.conftest import SAMPLE_PHOTOS
from tests.support.helpers import ids, label, label_from_reference

PROMISED = "keywords precision recall f1 ret_query pair_precision pair_recall ns delta_ns dtmi dtmi0 auc"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("thresholds", THRESHOLDS)
def test_every_model_works_with_every_threshold_rule(cli, sample, model, thresholds):
    result = cli.json("evaluate", SAMPLE_DATA, "--model", model, "--thresholds", thresholds)
    assert set(PROMISED.split()) <= set(result)
    assert result["auc"] > 0.8
    if thresholds == "half" and model in ("clm", "rlm"):  # their scores add up to 1, so few keywords pass a half
        scores = MODELS[model](sample.features).fit(sample.train, sample.labels[sample.train]).scores(sample.test)
        scored = sample.scored()
        assert result["f1"] == pytest.approx(quality(sample.labels[sample.test][:, scored], scores[:, scored] > 0.5).f1)
    else:
        assert result["f1"] > 0.3


@pytest.mark.parametrize(
    ("model", "floor"), [("rlm", (0.14, 0.155, 62)), ("clm", (0.14, 0.14, 60)), ("clmfl", (0.145, 0.13, 61))]
)
def test_the_published_blobs_reach_their_floors(cli, shared, model, floor):
    result = cli.json("evaluate", shared / "corel5k/blobs", "--model", model, "--min-count", 21)
    assert result["keywords"] == 140
    assert all(result[name] >= least for name, least in zip(("precision", "recall", "ret_query"), floor, strict=True))


def test_diverse_gains_more_queries_than_random_under_the_papers_protocol(cli, shared):
    protocol = ["--initial", 1000, "--rounds", 4, "--seeds", 10, "--targets", "test", "--min-count", 21]
    means = (
        pd.DataFrame(cli.json("simulate", shared / "corel5k/blobs", *protocol))
        .groupby(["round", "strategy"])
        .ret_query.mean()
    )
    assert means[4, "diverse"] - means[4, "random"] >= 4


def test_reproduce_prints_the_published_figures_beside_ours(cli):
    text = cli("reproduce", SAMPLE_DATA, "--features", "dinov2", "--seeds", 2).stdout
    for part in (
        "Table 1",
        "(18.8)",
        "Table 2",
        "(27.3)",
        "Table 4",
        "(70)",
        "(95% interval",
        "Figure 1",
        "Figure 2",
        "±",
        "(0.262, 0.213)",
    ):
        assert part in text


@pytest.fixture
def mulan(tmp_path):
    header = (
        "% a comment\n@RELATION r\n@ATTRIBUTE 'blob one' NUMERIC\n@attribute sky {0,1}\n@attribute b2 numeric\n@DATA\n"
    )
    (tmp_path / "a-train.arff").write_text(header + "2, 1, 0\r\n\n0,0,3\n")
    (tmp_path / "a-test.arff").write_text(header + "{0 1, 1 1}\n{}\n")
    (tmp_path / "a.xml").write_text('<labels xmlns="urn:labels"><label name="sky"/></labels>')
    return tmp_path


def test_dense_and_sparse_arff_are_read(mulan):
    data = load_dataset(mulan)
    assert data.features.counts.tolist() == [[2, 0], [0, 3], [1, 0], [0, 0]]
    assert (data.labels.ravel().tolist(), data.test.tolist()) == ([True, False, True, False], [2, 3])


@pytest.mark.parametrize("row", ["1,?,0", "1,0", "{7 1}", "{-1 1}", "1,nan,0"])
def test_a_bad_arff_row_is_named(cli, mulan, row):
    with (mulan / "a-test.arff").open("a") as file:
        file.write(row)
    assert "a-test.arff. Row 9" in cli.error("evaluate", mulan)


def test_a_kept_runs_commands_repeat_it_even_after_more_labelling(cli, make_project):
    project = make_project(80)
    label_from_reference(project, sorted(ids(project))[:70])
    experiment = experiments.Experiment("own", None, [], ["clm"], ["paper"], Protocol(rounds=1, seeds=2), "ns")
    run = experiments.read_run(project, experiments.run_experiment(project, experiment, quietly))
    label(project, 3, "something else")
    measures, curves = (cli.json(*shlex.split(command)[1:]) for command in run["commands"])
    del measures["by_keyword"]
    assert [{"model": "clm"} | measures] == run["measures"]
    assert [{"model": "clm"} | row for row in curves] == run["curves"]


def test_runs_have_distinct_names_and_can_be_renamed(project):
    for unnamed in ("1", "2"):
        path = project.directory / "experiments" / unnamed / "run.json"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps({"title": "sample", "started": 1e9}))
    experiment = experiments.Experiment("sample", SAMPLE_DATA, [], ["clmfl"], [], Protocol())
    run = experiments.run_experiment(project, experiment, quietly)
    names = experiments.run_names(project)
    assert (len(set(names.values())), names[run]) == (3, "Run 3, sample")
    experiments.rename_run(project, "1", " Año  1 ")
    for refused, cause in (("Año 1", "Another run"), (" ", "1 to 80"), ("x" * 81, "1 to 80")):
        with pytest.raises(AnnotatorError, match=cause):
            experiments.rename_run(project, run, refused)
    assert experiments.run_names(project) == {run: names[run], "2": names["1"], "1": "Año 1"}


def test_a_cancelled_run_leaves_nothing(project):
    experiment = experiments.Experiment("sample", SAMPLE_DATA, [], ["clmfl"], ["diverse"], Protocol(seeds=10_000))
    job = Job(lambda report: experiments.run_experiment(project, experiment, report))
    job.cancel()
    assert (job.wait(), job.error, experiments.kept_runs(project)) == (None, None, [])


def test_a_word_that_holds_train_or_test_names_no_split(mulan):
    for split in ("train", "test"):
        next(mulan.glob(f"*{split}*")).rename(mulan / f"contest_constraints-{split}.arff")
    assert load_dataset(mulan).features.counts.tolist() == [[2, 0], [0, 3], [1, 0], [0, 0]]


def test_the_models_rows_are_no_reference(tmp_path):
    rows = [f"{path.name},sky,{source}" for path, source in zip(SAMPLE_PHOTOS, ["human"] * 8 + ["model"], strict=False)]
    (table := tmp_path / "reference.csv").write_text("\n".join(["image,keywords,source", *rows]))
    assert len(load_dataset(SAMPLE_DATA, "dinov2", reference=table).paths) == 8
