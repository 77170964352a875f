"""Learning curves as a figure for a paper, one column wide."""

import io
import textwrap

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from annotator.evaluation.comparison import Measure
from annotator.workflow.experiments.series import Curves

_INCHES = (3.4, 2.4)
_LEGEND_CHARACTERS = 48
_MOST_MARKERS = 10
_STYLE = {
    "font.size": 8,
    "legend.fontsize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.2,
    "lines.scale_dashes": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a dollar sign in a name stays one
    "svg.hashsalt": "annotator",
}
# With no date, and the salt above, the same curves give the same bytes.
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def figure_files(curves: Curves, measure: Measure) -> dict[str, bytes]:
    """The figure as PDF and as SVG, by file name."""
    files = {}
    with style.context(["default", _STYLE]):
        figure = _draw(curves, measure)
        for kind, metadata in _UNDATED.items():
            file = io.BytesIO()
            figure.savefig(file, format=kind, metadata=metadata, bbox_inches="tight", pad_inches=0.03)
            files[f"figure.{kind}"] = file.getvalue()
    return files


def _draw(curves: Curves, measure: Measure) -> Figure:
    figure = Figure(figsize=_INCHES)
    axes = figure.subplots(gridspec_kw={"left": 0.13, "right": 0.99})
    bands = curves.bands(measure.key)
    bands[["mean", "low", "high"]] *= measure.scale
    lines = curves.lines()
    opacity = min(0.16, 0.7 / len(lines))
    strokes = []
    for name, line in lines.items():
        points = bands[bands["series"] == name]
        axes.fill_between(points["labels"], points["low"], points["high"], color=line.colour, alpha=opacity, lw=0)
        strokes += axes.plot(
            points["labels"],
            points["mean"],
            color=line.colour,
            dashes=[0.6 * length for length in line.dashes],
            marker=line.marker,
            markevery=max(len(points) // _MOST_MARKERS, 1),
        )
    axes.set(xlabel="Labelled photos", ylabel=measure.heading)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color="0.9", linewidth=0.5)
    names = [textwrap.fill(name, _LEGEND_CHARACTERS) for name in lines]
    key_width = max(map(len, names)) + 10
    columns = min(max(60 // key_width, 1), len(names))
    axes.legend(
        strokes, names, loc="upper center", bbox_to_anchor=(0.45, -0.19), ncols=columns, frameon=False, handlelength=4
    )
    return figure
