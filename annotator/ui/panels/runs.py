"""Draw kept experiment runs."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from annotator.evaluation.comparison import CURVE_MEASURES, Verdict
from annotator.evaluation.one_of import Confusion
from annotator.formats.sheet import csv_text
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.ui.panels.charts import learning_curves, roc_curves
from annotator.ui.words import ACCURACY, MEASURES, as_typed
from annotator.workflow.experiments.bundle import bundle, zipped
from annotator.workflow.experiments.series import Curves, Run, table_of

_ALL_MEASURES = MEASURES | {
    "map": ("mAP", "How well photos are ranked for a keyword"),
    "pair_f1": ("Pair F1", "F1 in which common keywords count more"),
    **ACCURACY,
}
_MEASURE_COLUMNS = {
    name: (title, "%d" if name == "ret_query" else "percent", meaning)
    for name, (title, meaning) in _ALL_MEASURES.items()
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
    if not any(run["curves"] for run in runs.values()):
        st.info("These runs have no strategy, so they have no learning curves.")
        return
    shown = Curves(runs)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = [measure.key for measure in shown.measures()]
        key = st.selectbox("Judge by", offered, format_func=lambda key: CURVE_MEASURES[key].title, width=220)
        measure = CURVE_MEASURES[key]
        st.download_button(
            "Download the figure and tables",
            lambda: zipped(bundle(shown, measure)),
            "experiment.zip",
            "application/zip",
            help="The figure as PDF and SVG, the curves as CSV, a LaTeX table, and the commands that repeat them.",
            on_click="ignore",
            icon=":material/download:",
        )
    for name, verdict in shown.verdicts(measure).items():
        _verdict(name, verdict)
    st.caption(
        f"The tables show {measure.heading}. A lead is the difference between two curves' mean heights, seed by seed. "
        "If its interval includes 0, it may be luck."
    )
    charted = {name: _ALL_MEASURES[name] for name in [*MEASURES, key]}
    bands = pd.concat(map(shown.bands, charted))
    learning_curves(bands.to_dict("records"), shown.lines(), measures=charted)
    st.caption(shown.caption())


def measures(runs: Mapping[str, Run]) -> None:
    rows = table_of(runs, "measures")
    _table(rows)
    distinct_sizes = dict.fromkeys(run["test_photos"] for run in runs.values())
    sizes = " and ".join(f"{size:,}" for size in distinct_sizes)
    st.caption(
        f"Trained on the whole training split, and scored on {sizes} test photos. Point at a heading for its meaning."
    )
    _download("measures", rows)
    for name, run in runs.items():
        for matrix in run.get("confusion", []):
            st.caption(as_typed(f"{name} · {matrix['model']}: test photos by true keyword (rows) and guess (columns)."))
            st.dataframe(Confusion(matrix["keywords"], matrix["counts"]).table())


def keywords(runs: Mapping[str, Run]) -> None:
    rows = table_of(runs, "keywords")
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


def _verdict(name: str, verdict: Verdict) -> None:
    with st.container(border=True):
        heading = f"**{as_typed(name)}**  \n" if name else ""
        st.markdown(heading + as_typed(verdict.sentence()))
        st.dataframe(verdict.table(), hide_index=True)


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
