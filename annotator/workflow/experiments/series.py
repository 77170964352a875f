"""The learning curves of several runs as named series, each with a look of its own, for the page and the figure."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import pandas as pd

from annotator.evaluation.comparison import BASELINE, CURVE_MEASURES, Measure, Verdict, compare

Run = dict[str, Any]

# Each is readable on the light and on the dark background.
TEAL = "#14958a"
GREY = "#8b9296"
PALETTE = [TEAL, "#d9772b", "#7b6fde", "#e0609f", "#2794da", "#8a9525"]
PALETTE += ["#d63a3a", "#96664a", "#b53fc9", "#2ba33c", "#b08b00", "#3563d9"]
_MARKERS = "os^Dv<P>*hXp"
# Seven patterns and twelve colours come back to the same pair only after 84 lines.
_DASHES = [(), (10, 3), (2, 2), (9, 3, 2, 3), (4, 2), (8, 2, 2, 2, 2, 2), (2, 6)]
DASHED = (5, 4)


@dataclass(frozen=True)
class Line:
    """How a series is drawn, and its name in the legend. `dashes` are lengths of ink and of gap, in turn."""

    name: str
    colour: str
    dashes: tuple[int, ...] = ()
    marker: str = "o"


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
            lines[name] = Line(name, GREY, DASHED, "x") if name == baseline else _numbered_line(name, next(numbers))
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


def _numbered_line(name: str, number: int) -> Line:
    look = number % len(PALETTE)
    return Line(name, PALETTE[look], _DASHES[number % len(_DASHES)], _MARKERS[look])
