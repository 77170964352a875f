"""The result of `reproduce` as text."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

_PERCENT = ("precision", "recall", "pair_precision", "pair_recall")


def reproduction_text(result: Mapping[str, Any]) -> str:
    rounds = (
        f"CLMFL, aiming at the test photos (which flatters), mean ± standard deviation of seeds 0-{result['seeds'] - 1}"
    )
    sections = {
        f"{result['keywords']} keywords. Precision and recall in %, published figures in brackets. Tuned constants":
            "\n".join(f"{model:>6}  {constants}" for model, constants in result["constants"].items()),
        "Jin, Chai & Si, Table 1: one-word queries": _table(result["table_1"], ["model", "length"]),
        "Table 2: two-word queries": _table(result["table_2"], ["model", "length"]),
        f"Table 4: #Ret_Query by labels. {rounds}": _curves(result["active_learning"], "ret_query"),
        "Figure 1: precision by labels": _curves(result["active_learning"], "precision"),
        "Figure 2: recall by labels": _curves(result["active_learning"], "recall"),
        f"Viitaniemi & Laaksonen: PicSOM, seeds 0-{result['map_seeds'] - 1}. They measured two other subsets of Corel":
            _frame(result["picsom"], ["thresholds"]).T.to_string(header=False),
    }  # fmt: skip
    return "\n\n".join(f"{title}\n{body}" for title, body in sections.items())


def _number(name: str, value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if name in _PERCENT:
        return f"{100 * value:.1f}"
    if isinstance(value, int):
        return str(value)
    decimals = 1 if name in ("ret_query", "length") else 3
    return f"{value:.{decimals}f}"


def _cell(row: Mapping[str, Any], name: str) -> str:
    spread = f" ± {_number(name, row['spread'][name])}" if "spread" in row else ""
    theirs = f" ({_number(name, row['published'][name])})" if name in row["published"] else ""
    return _number(name, row[name]) + spread + theirs


def _frame(rows: Sequence[Mapping[str, Any]], keys: list[str]) -> pd.DataFrame:
    names = [name for name in rows[0] if name not in (*keys, "spread", "published")]
    return pd.DataFrame(
        {key: row[key] or "flexible" for key in keys} | {name: _cell(row, name) for name in names} for row in rows
    )


def _table(rows: Sequence[Mapping[str, Any]], keys: list[str]) -> str:
    return _frame(rows, keys).to_string(index=False)


def _curves(rows: Sequence[Mapping[str, Any]], name: str) -> str:
    cells = pd.DataFrame({"strategy": row["strategy"], "labels": row["labels"], name: _cell(row, name)} for row in rows)
    return cells.pivot(index="strategy", columns="labels", values=name).to_string()
