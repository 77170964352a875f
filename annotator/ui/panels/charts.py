"""Altair charts."""

import html
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt
import pandas as pd
import streamlit as st

from annotator.ui.words import MEASURES

# Each is readable on the light and on the dark background.
TEAL = "#14958a"
GREY = "#8b9296"
PALETTE = [TEAL, "#d9772b", "#7b6fde", "#d0507f", "#3b8ed6", "#8f9a27", "#a9714b"]


class Line(NamedTuple):
    name: str
    colour: str
    dashed: bool = False


def learning_curves(rows: Sequence[Any], lines: Mapping[str, Line], height: int = 270) -> None:
    """A chart for each measure, side by side. Rows have series, round, labels, measure, mean, low and high."""
    frame = pd.DataFrame(rows)
    shown = {series: line for series, line in lines.items() if series in set(frame["series"])}
    frame["line"] = frame["series"].map({series: line.name for series, line in shown.items()})
    _legend(list(shown.values()))
    for column, (measure, (title, meaning)) in zip(st.columns(len(MEASURES)), MEASURES.items(), strict=True):
        chart = _curve(frame[frame["measure"] == measure], list(shown.values()), is_count=measure == "ret_query")
        column.altair_chart(
            chart.properties(title=alt.Title(title, subtitle=meaning, subtitleColor=GREY), height=height)
        )


def roc_curves(curves: Mapping[str, tuple[list[float], list[float]]]) -> None:
    """False and true positive rates, by name."""
    rows = [
        {"line": name, "false": x, "true": y} for name, curve in curves.items() for x, y in zip(*curve, strict=True)
    ]
    colours = alt.Color("line:N", title=None, scale=alt.Scale(domain=list(curves), range=PALETTE)).legend(
        orient="bottom"
    )
    chart = (
        alt.Chart(pd.DataFrame(rows))
        .mark_line()
        .encode(
            alt.X("false:Q", title="Photos without it that are wrongly found").axis(format="%"),
            alt.Y("true:Q", title="Photos with it that are found").axis(format="%"),
            colours,
            order="true:Q",
        )
    )
    st.altair_chart(chart.properties(height=340))


def _curve(frame: pd.DataFrame, lines: list[Line], is_count: bool) -> Any:
    names = [line.name for line in lines]
    base = alt.Chart(frame).encode(
        alt.X("labels:Q", title="Labelled photos", scale=alt.Scale(zero=False, nice=False, padding=8)).axis(
            tickCount=5, format="d", tickMinStep=1
        ),
        alt.Color("line:N", legend=None, scale=alt.Scale(domain=names, range=[line.colour for line in lines])),
    )
    value = alt.Y("mean:Q", title=None).axis(
        format="d" if is_count else ".0%", tickCount=5, tickMinStep=1 if is_count else 0.01
    )
    dashes = alt.Scale(domain=names, range=[[5, 4] if line.dashed else [1, 0] for line in lines])
    tooltip = [
        alt.Tooltip("line:N", title="Line"),
        alt.Tooltip("round:Q", title="Round"),
        alt.Tooltip("labels:Q", title="Labelled photos"),
        alt.Tooltip("mean:Q", title="Value", format=".1f" if is_count else ".1%"),
    ]
    return (
        base.mark_area(opacity=0.16).encode(alt.Y("low:Q"), alt.Y2("high:Q"))
        + base.mark_line(strokeWidth=2.5).encode(value, alt.StrokeDash("line:N", legend=None, scale=dashes))
        + base.mark_circle(size=36, opacity=1).encode(value, tooltip=tooltip)
    )


def _legend(lines: list[Line]) -> None:
    """One for all the charts of a row."""
    keys = "".join(
        f'<span><i style="border-top: 3px {"dashed" if line.dashed else "solid"} {line.colour}"></i>'
        f"{html.escape(line.name)}</span>"
        for line in lines
    )
    st.html(f'<div class="legend">{keys}</div>')
