"""Draw kept experiment runs."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from annotator.formats.sheet import csv_text
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.ui.panels.charts import PALETTE, Line, learning_curves, roc_curves
from annotator.ui.words import MEASURES, as_typed
from annotator.workflow.experiments.runs import Run

_MEASURE_COLUMNS = {
    name: (title, "%d" if name == "ret_query" else "percent", meaning) for name, (title, meaning) in MEASURES.items()
}
# The heading, number format and tooltip of each column.
_COLUMNS = {
    "keywords": ("Keywords", "%d", "How many keywords are scored"),
    **_MEASURE_COLUMNS,
    "pair_precision": ("Pair precision", "percent", "Of searches for two keywords at once"),
    "pair_recall": ("Pair recall", "percent", "Of searches for two keywords at once"),
    "ns": ("NS", "%.3f", "Normalised score: 1 is perfect, 0 is giving no keyword or all"),
    "prior_ns": ("Prior NS", "%.3f", "NS of giving every photo the commonest keywords"),
    "delta_ns": ("ΔNS", "%.3f", "NS gained by looking at the photo"),
    "dtmi": ("DTMI", "%.2f", "Bits that the model's keywords tell about the true ones"),
    "dtmi0": ("DTMI₀", "%.2f", "DTMI without the keywords that mislead"),
    "entropy": ("Entropy", "%.2f", "The most that DTMI could be"),
    "auc": ("AUC", "%.3f", "The chance that a photo with a keyword scores above one without"),
    "length": ("Length", "%.1f", "Keywords given to a photo"),
}


def curves(runs: Mapping[str, Run]) -> None:
    rows = _rows(runs, "curves")
    if rows.empty:
        st.info("These runs have no strategy, so they have no learning curves.")
        return
    naming = ["run", "model", "strategy"] if len(runs) > 1 else ["model", "strategy"]
    rows["series"] = rows[naming].agg(" · ".join, axis=1)
    lines = {}
    for name, colour in zip(rows["series"].unique(), cycle(PALETTE)):
        lines[name] = Line(name, colour, dashed=name.endswith("random"))
    learning_curves(_bands(rows).to_dict("records"), lines)
    aims_at_test = any(run["targets"] == "test" for run in runs.values())
    flatters = " Rounds aimed at the test photos, which flatters." if aims_at_test else ""
    st.caption(f"Means over the seeds, with bands of one standard deviation.{flatters}")
    _download("curves", rows.drop(columns="series"))


def measures(runs: Mapping[str, Run]) -> None:
    rows = _rows(runs, "measures")
    _table(rows)
    distinct_sizes = dict.fromkeys(run["test_photos"] for run in runs.values())
    sizes = " and ".join(f"{size:,}" for size in distinct_sizes)
    st.caption(
        f"Trained on the whole training split, and scored on {sizes} test photos. Point at a heading for its meaning."
    )
    _download("measures", rows)


def keywords(runs: Mapping[str, Run]) -> None:
    rows = _rows(runs, "keywords")
    left, right = st.columns([3, 2])
    with left:
        figures = rows.drop(columns="roc")
        _table(figures)
        _download("keywords", figures)
    with right:
        commonest_first = rows.sort_values("test", ascending=False)["keyword"].unique()
        keyword = st.selectbox("ROC curve of", commonest_first)
        with_curve = rows[(rows["keyword"] == keyword) & rows["roc"].notna()]
        by_name = {}
        for row in with_curve.itertuples():
            name = f"{row.run} · {row.model}" if len(runs) > 1 else row.model
            by_name[name] = row.roc
        roc_curves(by_name)


def examples(runs: Mapping[str, Run]) -> None:
    st.caption("Test photos at even steps, not the best ones. Keywords that the reference also has are in bold.")
    for run in runs.values():
        for column, example in zip(st.columns(6), run["examples"], strict=False):
            with column:
                if example["path"]:
                    _photo(Path(run["folder"]) / example["path"])
                st.markdown("  \n".join(_keyword_lines(example)))


def commands(runs: Mapping[str, Run]) -> None:
    st.caption("These print the same figures in a terminal.")
    for run in runs.values():
        st.code("\n".join(run["commands"]), "sh", wrap_lines=True)


def _bands(rows: pd.DataFrame) -> pd.DataFrame:
    """Each measure's mean over the seeds at each point of a curve, with one standard deviation below and above."""
    point = ["series", "round", "labels"]
    values = rows.melt(id_vars=point, value_vars=list(MEASURES), var_name="measure")
    over_seeds = values.groupby([*point, "measure"])["value"]
    bands = over_seeds.agg(["mean", "std"]).fillna(0).reset_index()
    bands["low"] = bands["mean"] - bands["std"]
    bands["high"] = bands["mean"] + bands["std"]
    return bands


def _keyword_lines(example: dict[str, Any]) -> Iterator[str]:
    """A line of Markdown for the reference and one for each model, with the reference's keywords in bold."""
    reference = example["reference"]
    keywords_by_source = {"Reference": reference} | example["models"]
    for who, names in keywords_by_source.items():
        marked = (f"**{as_typed(name)}**" if name in reference else as_typed(name) for name in names)
        yield f":gray[{who}:] {', '.join(marked) or 'none'}"


def _photo(path: Path) -> None:
    try:
        st.image(as_jpeg(path, 400), width="stretch")
    except UnreadablePhoto as error:
        st.caption(as_typed(error))


def _rows(runs: Mapping[str, Run], part: str) -> pd.DataFrame:
    """One part of several runs as one table, whose first column names the run."""
    rows = []
    for name, run in runs.items():
        rows += [{"run": name} | row for row in run[part]]
    return pd.DataFrame(rows)


def _table(rows: pd.DataFrame) -> None:
    config = {
        name: st.column_config.NumberColumn(title, format=form, help=hint)
        for name, (title, form, hint) in _COLUMNS.items()
    }
    if rows["run"].nunique() <= 1:
        rows = rows.drop(columns="run")
    st.dataframe(rows, hide_index=True, column_config=config)


def _download(name: str, rows: pd.DataFrame) -> None:
    text = csv_text([rows.columns, *rows.itertuples(index=False)])
    st.download_button(
        f"Download the {name}", text, f"{name}.csv", "text/csv", on_click="ignore", icon=":material/download:"
    )
