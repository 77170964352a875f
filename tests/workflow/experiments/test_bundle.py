import io
import shlex
import zipfile

import pandas as pd
import pytest
import sklearn

from annotator.errors import AnnotatorError
from annotator.evaluation.comparison import CURVE_MEASURES
from annotator.locations import SAMPLE_DATA
from annotator.workflow.experiments.bundle import bundle, write_bundle
from annotator.workflow.experiments.series import Curves


def released_run(strategies, **more_measures):
    """A run of version 0.1.0, which had four measures."""
    measures = {"precision": 0.5, "recall": 0.5, "f1": 0.5, "ret_query": 3} | more_measures
    curves = [
        {"model": "clm", "strategy": name, "seed": 0, "round": step, "labels": 20 * step, **measures}
        for name in strategies
        for step in range(2)
    ]
    return {"curves": curves, "targets": "pool", "commands": ["annotator simulate photos"], "versions": {}}


def test_simulate_ends_with_the_verdict_and_writes_a_bundle_whose_command_repeats_it(cli, tmp_path):
    text = cli("simulate", SAMPLE_DATA, "--seeds", 5, "--rounds", 1, "--measure", "map", "--output", tmp_path).stdout
    assert text.splitlines()[-1].startswith("mAP along the whole curve, over 5 seeds: diverse")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert all(word in (tmp_path / "figure.svg").read_text("utf-8") for word in ("diverse", "random", "mAP (%)"))
    repeat = (tmp_path / "repeat.txt").read_text("utf-8")
    assert f"scikit-learn {sklearn.__version__}" in repeat
    (command,) = (line for line in repeat.splitlines() if line.startswith("annotator"))
    cli(*shlex.split(command)[1:], "--output", tmp_path / "again.zip")
    again = zipfile.ZipFile(tmp_path / "again.zip")
    for name in ("curves.csv", "table.tex", "figure.svg", "figure.pdf"):
        assert again.read(name) == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(("output", "theirs"), [("", "figure.pdf"), ("", "curves.csv"), ("photos.zip", "photos.zip")])
def test_a_bundle_replaces_only_an_earlier_one(tmp_path, output, theirs):
    files = {"figure.pdf": b"%PDF", "curves.csv": b"run,seed"}
    (tmp_path / theirs).write_bytes(b"%PDF of somebody's")
    with pytest.raises(AnnotatorError, match="not of the format"):
        write_bundle(files, tmp_path / output)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"%PDF of somebody's"]
    for _ in range(2):
        write_bundle(files, tmp_path / "new" / output)


def test_a_strategy_is_named_without_its_folder_unless_that_sets_it_apart():
    assert list(Curves({"run": released_run(["/home/me/mine.py:pick"])}).lines()) == ["mine.py:pick"]
    twins = ["old/mine.py:pick", "new/mine.py:pick"]
    assert list(Curves({"run": released_run(twins)}).lines()) == twins


def test_names_stay_text_and_released_runs_go_beside_later_ones():
    runs = {"=50% $\\x$": released_run(["_my&file.py:pick", "random"]), "_b": released_run(["random"], map=0.5)}
    curves = Curves(runs)
    assert [measure.key for measure in curves.measures()] == ["f1", "precision", "recall", "ret_query"]
    files = bundle(curves, CURVE_MEASURES["f1"])
    assert rb"=50\% \$\textbackslash{}x\$" in files["table.tex"]
    assert rb"\_my\&file.py:pick & 50.0" in files["table.tex"]
    assert "_b · random" in files["figure.svg"].decode()
    assert pd.read_csv(io.BytesIO(files["curves.csv"]))["run"][0].startswith("'=")


def test_a_dozen_series_differ_in_colour_and_also_without_it():
    lines = Curves({name: released_run([*"abcde", "random"]) for name in "xy"}).lines().values()
    assert len({line.colour for line in lines}) == 12
    assert len({(line.dashes, line.marker) for line in lines}) == 12
