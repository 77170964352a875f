"""The verdict on a simulation: each strategy against random, paired over the seeds."""

from dataclasses import dataclass
from enum import Enum

import pandas as pd

from annotator.evaluation.learning_curves import Estimate, curve_area, labels_to_reach, paired_difference

BASELINE = "random"
FEWEST_SEEDS = 5


@dataclass(frozen=True)
class Measure:
    """A key of a simulation's rows, and how people read it: as a count, or as a share in per cent."""

    key: str
    title: str
    is_count: bool = False

    @property
    def scale(self) -> int:
        return 1 if self.is_count else 100

    @property
    def heading(self) -> str:
        return self.title if self.is_count else f"{self.title} (%)"

    def text(self, value: float, sign: str = "") -> str:
        return f"{value * self.scale:{sign}z.1f}"


CURVE_MEASURES = {
    measure.key: measure
    for measure in (
        Measure("f1", "F1"),
        Measure("precision", "Precision"),
        Measure("recall", "Recall"),
        Measure("ret_query", "Searchable keywords", is_count=True),
        Measure("map", "mAP"),
        Measure("pair_f1", "Pair F1"),
        Measure("accuracy", "Accuracy"),
    )
}


class Outcome(Enum):
    """Where the interval of a lead lies, in the words of the verdict."""

    AHEAD = "beats"
    UNCLEAR = "cannot be told from"
    BEHIND = "trails"


@dataclass(frozen=True)
class Standing:
    """One strategy's mean curve in figures. `lead` is the difference of its area from random's, if random ran too."""

    strategy: str
    area: float
    final: float
    labels_needed: float | None
    lead: Estimate | None


@dataclass(frozen=True)
class Verdict:
    """The standings of strategies that ran with the same seeds, the largest area first."""

    measure: Measure
    seeds: int
    level: float
    standings: list[Standing]

    def sentence(self) -> str:
        leads = {standing.strategy: standing.lead for standing in self.standings if standing.lead}
        if not leads:
            return f"No verdict: it takes {BASELINE} and at least one other strategy."
        if self.seeds < FEWEST_SEEDS:
            return f"Too few seeds for a verdict: it takes {FEWEST_SEEDS}, and this run has {self.seeds}."
        clauses = "; ".join(self._clause(strategy, lead) for strategy, lead in leads.items())
        return f"{self.measure.title} along the whole curve, over {self.seeds} seeds: {clauses}."

    def table(self) -> pd.DataFrame:
        """The standings as text, with headings."""
        text = self.measure.text
        rows = []
        for standing in self.standings:
            lead = standing.lead
            needed = standing.labels_needed
            rows.append(
                {
                    "Strategy": standing.strategy,
                    "Curve mean": text(standing.area),
                    f"Lead over {BASELINE}": text(lead.mean, "+") if lead else "",
                    "95% interval": self._interval(lead) if lead else "",
                    "Last round": text(standing.final),
                    f"Labels to reach {text(self.level)}": "not reached" if needed is None else f"{needed:.0f}",
                }
            )
        return pd.DataFrame(rows)

    def _clause(self, strategy: str, lead: Estimate) -> str:
        unit = "" if self.measure.is_count else " points"
        figures = f"{self.measure.text(lead.mean, '+')}{unit}, 95% interval {self._interval(lead)}"
        return f"{strategy} {_outcome(lead).value} {BASELINE} ({figures})"

    def _interval(self, lead: Estimate) -> str:
        return " to ".join(self.measure.text(end, "+") for end in lead.interval or ())


def compare(rows: pd.DataFrame, measure: Measure, level: float | None = None) -> Verdict:
    """The verdict on the rows of one simulation. `level` defaults to where random ends, or else the lowest end."""
    mean_curves = {}
    areas = {}
    for strategy, own in rows.groupby("strategy", sort=False):
        mean_curves[strategy] = own.groupby("round")[["labels", measure.key]].mean()
        areas[strategy] = [curve_area(curve["labels"], curve[measure.key]) for _, curve in own.groupby("seed")]
    finals = {strategy: float(curve[measure.key].iloc[-1]) for strategy, curve in mean_curves.items()}
    if level is None:
        level = finals.get(BASELINE, min(finals.values()))
    standings = []
    for strategy, curve in mean_curves.items():
        is_rival = BASELINE in areas and strategy != BASELINE
        lead = paired_difference(areas[strategy], areas[BASELINE]) if is_rival else None
        needed = labels_to_reach(curve["labels"], curve[measure.key], level)
        area = sum(areas[strategy]) / len(areas[strategy])
        standings.append(Standing(strategy, area, finals[strategy], needed, lead))
    standings.sort(key=lambda standing: -standing.area)
    return Verdict(measure, rows["seed"].nunique(), level, standings)


def _outcome(lead: Estimate) -> Outcome:
    if lead.interval and min(lead.interval) > 0:
        return Outcome.AHEAD
    if lead.interval and max(lead.interval) < 0:
        return Outcome.BEHIND
    return Outcome.UNCLEAR
