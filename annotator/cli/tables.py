"""The result of `reproduce` as text."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

_PERCENT = ("precision", "recall", "pair_precision", "pair_recall")


def reproduction_text(result: Mapping[str, Any]) -> str:
    """The tuned constants and the papers' tables and figures, each under its title."""
    keywords = f"{result['keywords']} keywords. Precision and recall in %, published figures in brackets"
    seeds = f"seeds 0-{result['seeds'] - 1}"
    rounds = f"CLMFL, aiming at the test photos (which flatters), mean ± standard deviation of {seeds}"
    picsom = f"Viitaniemi & Laaksonen: PicSOM, seeds 0-{result['map_seeds'] - 1}"
    curves = result["active_learning"]
    sections = {
        f"{keywords}. Tuned constants": _constants(result["constants"]),
        "Jin, Chai & Si, Table 1: one-word queries": _models_table(result["table_1"]),
        "Table 2: two-word queries": _models_table(result["table_2"]),
        f"Table 4: #Ret_Query by labels. {rounds}": _curves(curves, "ret_query"),
        "Its lead over random after the last round, seed by seed": _leads(curves),
        "Figure 1: precision by labels": _curves(curves, "precision"),
        "Figure 2: recall by labels": _curves(curves, "recall"),
        f"{picsom}. They measured two other subsets of Corel": _thresholds_table(result["picsom"]),
    }
    return "\n\n".join(f"{title}\n{body}" for title, body in sections.items())


def _constants(by_model: Mapping[str, Any]) -> str:
    return "\n".join(f"{model:>6}  {constants}" for model, constants in by_model.items())


def _number(name: str, value: Any) -> str:
    """A value as the papers print the measure of that name."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if name in _PERCENT:
        return f"{100 * value:.1f}"
    if isinstance(value, int):
        return str(value)
    decimals = 1 if name in ("ret_query", "length") else 3
    return f"{value:.{decimals}f}"


def _cell(row: Mapping[str, Any], name: str) -> str:
    """A measure with its spread and its published figure, where it has them: `14.2 ± 0.3 (18.8)`."""
    text = _number(name, row[name])
    if "spread" in row:
        text += f" ± {_number(name, row['spread'][name])}"
    if name in row["published"]:
        text += f" ({_number(name, row['published'][name])})"
    return text


def _frame(rows: Sequence[Mapping[str, Any]], keys: list[str]) -> pd.DataFrame:
    """The rows as cells: first the `keys` that name a row, then every measure."""
    measures = [name for name in rows[0] if name not in (*keys, "spread", "published")]
    lines = []
    for row in rows:
        heading = {key: row[key] or "flexible" for key in keys}
        cells = {name: _cell(row, name) for name in measures}
        lines.append(heading | cells)
    return pd.DataFrame(lines)


def _models_table(rows: Sequence[Mapping[str, Any]]) -> str:
    """A line for each model and length, and a column for each measure."""
    return _frame(rows, ["model", "length"]).to_string(index=False)


def _thresholds_table(rows: Sequence[Mapping[str, Any]]) -> str:
    """A line for each measure, and a column for each threshold rule."""
    return _frame(rows, ["thresholds"]).T.to_string(header=False)


def _leads(rows: Sequence[Mapping[str, Any]]) -> str:
    """A line for each strategy but random, with the 95% interval where there are seeds enough."""
    last = {row["strategy"]: row["lead"] for row in rows if row["strategy"] != "random"}
    lines = []
    for strategy, lead in last.items():
        interval = " (95% interval {:+z.1f} to {:+z.1f})".format(*lead["interval"]) if lead["interval"] else ""
        lines.append(f"{strategy:<12}{lead['mean']:+z.1f}{interval}")
    return "\n".join(lines)


def _curves(rows: Sequence[Mapping[str, Any]], name: str) -> str:
    """One measure, with a line for each strategy and a column for each number of labels."""
    cells = pd.DataFrame({"strategy": row["strategy"], "labels": row["labels"], name: _cell(row, name)} for row in rows)
    return cells.pivot(index="strategy", columns="labels", values=name).to_string()
