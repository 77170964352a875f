"""Altair charts."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from annotator.ui.words import MEASURES
from annotator.workflow.experiments.looks import GREY, PALETTE, Line

_HEIGHT = 290
_SUBTITLE_LETTERS = 30
"""Vega cuts off what is wider than its chart."""


def learning_curves(
    rows: Sequence[Any],
    lines: Mapping[str, Line],
    key: str = "curves",
    marks: Mapping[int, str] | None = None,
    measures: Mapping[str, tuple[str, str]] = MEASURES,
) -> None:
    """A chart for each measure, in a grid. Rows have series, round, labels, measure, mean, low and high.

    `key` tells several grids of one page apart.
    `marks` are captions for upright lines, by the number of labels at which they stand.
    `measures` have a title and a meaning each.
    """
    frame = pd.DataFrame(rows)
    shown = {series: line for series, line in lines.items() if series in set(frame["series"])}
    frame["line"] = frame["series"].map({series: line.name for series, line in shown.items()})
    _legend(list(shown.values()))
    grid = st.container(key=f"charts-{key}")
    for measure, (name, meaning) in measures.items():
        title = alt.Title(name, subtitle=textwrap.wrap(meaning, _SUBTITLE_LETTERS), subtitleColor=GREY)
        chart = _curve(frame[frame["measure"] == measure], list(shown.values()), is_count=measure == "ret_query")
        if marks:
            chart += _marks(marks, frame["labels"].max())
        grid.altair_chart(chart.properties(title=title, height=_HEIGHT))


def roc_curves(curves: Mapping[str, tuple[list[float], list[float]]]) -> None:
    """One chart with a ROC curve for each name. A curve is its false and its true positive rates."""
    rows = []
    for name, curve in curves.items():
        rows += [{"line": name, "false": false, "true": true} for false, true in zip(*curve, strict=True)]
    x = alt.X("false:Q", title="Photos without it that are wrongly found").axis(format="%")
    y = alt.Y("true:Q", title="Photos with it that are found").axis(format="%")
    palette = alt.Scale(domain=list(curves), range=PALETTE)
    colour = alt.Color("line:N", title=None, scale=palette).legend(orient="bottom")
    chart = alt.Chart(pd.DataFrame(rows)).mark_line().encode(x, y, colour, order="true:Q")
    st.altair_chart(chart.properties(height=340))


def _curve(frame: pd.DataFrame, lines: list[Line], is_count: bool) -> Any:
    """The chart of one measure, which is a count or a share: each line with its band and its points."""
    names = [line.name for line in lines]
    x = alt.X("labels:Q", title="Labelled photos", scale=alt.Scale(zero=False, nice=False, padding=8))
    x = x.axis(tickCount=5, format="d", tickMinStep=1)
    y = alt.Y("mean:Q", title=None)
    if is_count:
        y = y.axis(format="d", tickCount=5, tickMinStep=1)
    else:
        y = y.axis(format=".0%", tickCount=5, tickMinStep=0.01)
    colours = alt.Scale(domain=names, range=[line.colour for line in lines])
    dashes = alt.Scale(domain=names, range=[list(line.dashes or (1, 0)) for line in lines])
    tooltip = [
        alt.Tooltip("line:N", title="Line"),
        alt.Tooltip("round:Q", title="Round"),
        alt.Tooltip("labels:Q", title="Labelled photos"),
        alt.Tooltip("mean:Q", title="Value", format=".1f" if is_count else ".1%"),
    ]
    base = alt.Chart(frame).encode(x, alt.Color("line:N", legend=None, scale=colours))
    bands = base.mark_area(opacity=min(0.16, 0.7 / len(lines))).encode(alt.Y("low:Q"), alt.Y2("high:Q"))
    strokes = base.mark_line(strokeWidth=2.5).encode(y, alt.StrokeDash("line:N", legend=None, scale=dashes))
    points = base.mark_circle(size=36, opacity=1).encode(y, tooltip=tooltip)
    return bands + strokes + points


def _marks(marks: Mapping[int, str], end: int) -> Any:
    """Upright lines with their captions, but for those that are not before the chart's `end`."""
    frame = pd.DataFrame({"labels": list(marks), "caption": list(marks.values())})
    base = alt.Chart(frame[frame["labels"] < end]).encode(x="labels:Q")
    captions = base.mark_text(color=GREY, angle=270, align="left", dx=4, dy=9, y="height").encode(text="caption:N")
    return base.mark_rule(color=GREY, strokeDash=[2, 3]) + captions


def _legend(lines: list[Line]) -> None:
    """Draw one legend for all the charts of a row."""
    keys = "".join(_legend_key(line) for line in lines)
    st.html(f'<div class="legend">{keys}</div>')


def _legend_key(line: Line) -> str:
    stops = []
    start = 0
    for length, ink in zip(line.dashes or (40,), cycle([line.colour, "transparent"])):
        stops.append(f"{ink} {start}px {start + length}px")
        start += length
    pattern = f"repeating-linear-gradient(to right, {', '.join(stops)})"
    return f'<span><i style="background: {pattern}"></i>{html.escape(line.name)}</span>'
