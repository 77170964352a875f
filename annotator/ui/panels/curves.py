"""The Progress page's learning curves, against photos drawn at random."""

from dataclasses import asdict

import streamlit as st

from annotator.evaluation import live
from annotator.evaluation.live import Point, Series
from annotator.project.settings import Checks, Targets
from annotator.ui import state
from annotator.ui.panels import settings
from annotator.ui.panels.filling_in import differs, patience, redraw_when
from annotator.ui.words import ACCURACY, MODELS, as_typed, measures_of
from annotator.wording import counted
from annotator.workflow.experiments.looks import DASHED, GREY, TEAL, Line
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.corner import curves_lead
from annotator.workflow.progress import curves as drawing
from annotator.workflow.progress.curves import Curves, table
from annotator.workflow.vocabulary.classes import noun_of

_WITH_REFERENCE: dict[str, Line] = {
    Series.PICKS: Line("Picked photos", TEAL),
    Series.RANDOM: Line("Random photos", GREY),
    Series.YOURS: Line("Picked photos, with your answers", TEAL, DASHED),
}
_BY_CHECKS: dict[str, Line] = {
    Series.SELECTED: Line("Picked photos", TEAL),
    Series.RANDOM: Line("Random photos", GREY),
    Series.YOURS: Line("Picked photos, scored on all check photos", TEAL),
}


def show(snapshot: Snapshot) -> None:
    workspace = state.workspace()
    ledger = snapshot.ledger
    can_compare = bool(ledger.test_photos) or len(ledger.checks) >= live.MIN_CHECKS
    if not can_compare and not curves_lead(workspace, snapshot):
        st.caption(
            "Curves can compare the app's picks with random photos. The rounds have mixed in "
            f"{len(ledger.checks)} of the {live.MIN_CHECKS} random ones that they need. A study, which the owner can "
            "switch on on the Project page, draws them sooner."
        )
        return
    model = snapshot.settings.curves_model
    latest = drawing.learning_curves.latest(snapshot, model, wait=patience(snapshot))
    curves = latest.result
    with st.container():
        if latest.error:
            st.error(as_typed(f"The curves could not be drawn. {latest.error}"), icon=":material/error:")
            st.button("Try again", on_click=workspace.jobs.forget_failures, args=[JobKind.CURVES])
        if curves and curves.quality:
            _heading(curves)
            st.write(f"{curves.saving()} {curves.grounds()}".strip())
            _chart(snapshot, curves, curves.comparison or curves.quality, "leading")
            _where_lines_end(curves)
            with st.expander("How these curves are made"):
                _method(snapshot, curves)
        elif latest.is_current and not latest.error:
            _before_data(snapshot)
        if not latest.is_current:
            redraw_when(
                lambda: differs(latest, drawing.learning_curves.latest(workspace.snapshot(), model)),
                "Updating the curves…",
            )


def figures_csv(curves: Curves) -> str:
    """Every point of the charts, with each series named as in the legend."""
    import pandas as pd

    lines = _lines(curves)
    rows = [asdict(row) | {"series": lines[row.series].name} for row in table(curves.quality + curves.comparison)]
    return pd.DataFrame(rows).to_csv(index=False)


def _lines(curves: Curves) -> dict[str, Line]:
    return _WITH_REFERENCE if curves.has_reference else _BY_CHECKS


def _heading(curves: Curves) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.header(curves.sentence(), anchor=False, width="content")
        if state.person().is_owner:
            title = "Download the figures (CSV)"
            figures = figures_csv(curves)
            st.download_button(title, figures, "curves.csv", "text/csv", on_click="ignore", icon=":material/download:")


def _chart(snapshot: Snapshot, curves: Curves, points: list[Point], key: str) -> None:
    from annotator.ui.panels.charts import learning_curves  # slow to import, and the figures above should not wait

    marks = {change.labels: f"then: {change.strategy}" for change in curves.changes}
    rows = table(points)
    measured = {row.measure for row in rows}
    known = ACCURACY | measures_of(noun_of(snapshot.ledger))
    measures = {name: words for name, words in known.items() if name in measured}
    learning_curves(rows, _lines(curves), key, marks, measures)


def _where_lines_end(curves: Curves) -> None:
    ends = {point.series: point.labels for point in curves.comparison}
    if ends and ends[Series.RANDOM] < ends[Series.SELECTED]:
        st.caption(
            f"You have labelled {counted(ends[Series.SELECTED], 'picked photo')}. Random photos end at "
            f"{ends[Series.RANDOM]}: they come from your first {counted(curves.test_photos, 'check photo')}, of which "
            f"{curves.test_photos // 3} are kept to score both lines."
        )


def _method(snapshot: Snapshot, curves: Curves) -> None:
    st.write(
        f"The app picks the photos that should teach a model most. To test that, a model "
        f"({MODELS[snapshot.settings.curves_model]}) is trained on the picked photos and on as many random ones. "
        f"Every {noun_of(snapshot.ledger)} weighs the same here, and your answers are not counted as right, so these "
        "figures differ from the collection's quality. A small test inflates every measure: read the gap."
    )
    if curves.has_reference:
        _with_reference(snapshot, curves)
    else:
        _by_checks(snapshot, curves)
    if state.person().is_owner:
        settings.curves_model(snapshot)


def _with_reference(snapshot: Snapshot, curves: Curves) -> None:
    st.write(
        f"Both are scored on {counted(curves.test_photos, 'test photo')} and "
        f"{counted(curves.test_keywords, noun_of(snapshot.ledger))}. "
        f"The band is one standard deviation of {live.RANDOM_SEEDS} random draws. "
        "Picked and random photos both have the reference's answers, so they differ by the choice of photos alone. "
        "The dashed line has your own answers, and is hidden by the solid one where they are the reference's."
    )
    if snapshot.settings.targets == Targets.TEST:
        st.write("Rounds aim at the test photos, as in the paper. That uses none of their answers, but it flatters.")


def _by_checks(snapshot: Snapshot, curves: Curves) -> None:
    if curves.comparison:
        st.write(
            f"The first {counted(curves.test_photos, 'check photo')} are split {live.CHECK_SPLITS} times: "
            f"{curves.test_photos // 3} to score on, and the rest to stand for random photos. "
            "Bands are one standard deviation. The charts below are scored on all of them."
        )
        _chart(snapshot, curves, curves.quality, "checks")


def _before_data(snapshot: Snapshot) -> None:
    chosen = snapshot.settings
    has_reference = bool(snapshot.ledger.test_photos)
    if chosen.checks == Checks.NONE and not has_reference:
        is_owner = state.person().is_owner
        remedy = "Switch them on on the Project page." if is_owner else "The project's owner can switch them on."
        st.caption(f"Curves that compare picked photos with random ones need check photos, which are off. {remedy}")
        return
    needed = "two rounds" if has_reference else f"{live.MIN_CHECKS} check photos, the random ones mixed into each round"
    st.caption(
        f"After your first round of {chosen.round_size} photos, curves here show how fast the model learns. "
        f"Whether the photos that the app picks teach it more than random ones is said after {needed}."
    )
