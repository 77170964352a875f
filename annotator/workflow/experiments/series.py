"""The learning curves of several runs as named series, each with a look of its own, for the page and the figure."""

from collections.abc import Mapping
from itertools import count
from typing import Any

import pandas as pd

from annotator.evaluation.comparison import BASELINE, CURVE_MEASURES, Measure, Verdict, compare
from annotator.workflow.experiments.looks import DASHED, GREY, Line, numbered_line

Run = dict[str, Any]


def table_of(runs: Mapping[str, Run], part: str) -> pd.DataFrame:
    """One part of several runs as one table, whose first column names the run."""
    rows = []
    for name, run in runs.items():
        rows += [{"run": name} | row for row in run[part]]
    return pd.DataFrame(rows)


class Curves:
    """The learning curves of runs, by their names. At least one run has some."""

    def __init__(self, runs: Mapping[str, Run]) -> None:
        self.runs = {name: run for name, run in runs.items() if run["curves"]}
        self.rows = table_of(self.runs, "curves")
        for column in ("model", "strategy"):
            self.rows[column] = _without_folders(self.rows[column])
        self._differing = [column for column in ("run", "model") if self.rows[column].nunique() > 1]
        self._series = self.rows[[*self._differing, "strategy"]].agg(" · ".join, axis=1)

    def measures(self) -> list[Measure]:
        """The measures that all the runs have."""
        complete = self.rows.dropna(axis="columns")
        return [measure for key, measure in CURVE_MEASURES.items() if key in complete]

    def lines(self) -> dict[str, Line]:
        """A look for each series. The first of random picks is grey."""
        baseline = next(iter(self._series[self.rows["strategy"] == BASELINE]), None)
        numbers = count()
        lines = {}
        for name in self._series.unique():
            lines[name] = Line(name, GREY, DASHED, "x") if name == baseline else numbered_line(name, next(numbers))
        return lines

    def bands(self, measure: str) -> pd.DataFrame:
        """A measure's mean over the seeds at each round of each series, with a standard deviation below and above."""
        over_seeds = self.rows.assign(series=self._series).groupby(["series", "round"])
        bands = over_seeds.agg(labels=("labels", "mean"), mean=(measure, "mean"), std=(measure, "std"))
        bands = bands.fillna(0).reset_index()
        return bands.assign(measure=measure, low=bands["mean"] - bands["std"], high=bands["mean"] + bands["std"])

    def verdicts(self, measure: Measure, level: float | None = None) -> dict[str, Verdict]:
        """A verdict for each run and model, by what sets it apart from the others. A lone one has no name."""
        verdicts = {}
        for _, rows in self.rows.groupby(["run", "model"], sort=False):
            name = " · ".join(rows.iloc[0][self._differing])
            verdicts[name] = compare(rows, measure, level)
        return verdicts

    def caption(self) -> str:
        return f"Means over the seeds, with bands of one standard deviation.{self.caveat()}"

    def caveat(self) -> str:
        """A sentence to append where the protocol flatters, or nothing."""
        aims_at_test = any(run["targets"] == "test" for run in self.runs.values())
        return " Rounds aimed at the test photos, which flatters." if aims_at_test else ""


def _without_folders(names: pd.Series) -> pd.Series:
    """`~/work/mine.py:pick` as `mine.py:pick`, unless two names would then be the same."""
    short = names.str.replace(r"^.*[/\\]", "", regex=True)
    return short if short.nunique() == names.nunique() else names
