"""The Progress page's answer to "can I stop?"."""

from collections.abc import Callable

import streamlit as st

from annotator.evaluation.outlook import Estimate
from annotator.ui import state
from annotator.ui.panels.frame import go_to
from annotator.ui.words import MODELS
from annotator.wording import counted
from annotator.workflow.labelling.rounds import change_settings
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress import stopping


def show(snapshot: Snapshot) -> None:
    ledger = snapshot.ledger
    st.header("When to stop", anchor="when-to-stop")
    test = "test photo" if ledger.test_photos else "check photo"
    if estimate := snapshot.cached(stopping.stop_estimate):
        st.write(estimate.advice())
        right, found, gain = st.columns(3)
        with right:
            _estimate("Automatic keywords that are right", estimate.outlook.right)
        with found:
            _estimate("True keywords that are found", estimate.outlook.found)
        with gain:
            _estimate(
                f"Added by the last {counted(estimate.recent_labels, 'picked photo')}", estimate.outlook.gain, "+"
            )
        st.caption(
            f"{MODELS[snapshot.settings.model]}, trained without the {counted(estimate.test_photos, test)} "
            "and scored on them. "
            "Common keywords weigh more here than in the curves. Ranges hold the true figure 9 times in 10. "
            "The gain is in the harmonic mean of the first two."
        )
    else:
        st.caption(f"An estimate appears once there are labels and {stopping.FEWEST_TEST_PHOTOS} {test}s.")
    if ledger.labels:
        _needy([row for row in snapshot.cached(stopping.keyword_qualities) if row.needs_examples])


def teach_button(keyword: str | None) -> None:
    if st.button(
        "Teach this keyword",
        icon=":material/school:",
        disabled=not keyword,
        help="The next round shows its likeliest photos.",
    ):
        change_settings(state.workspace().project, teach=keyword)
        go_to("label")


def quality_table(
    rows: list[stopping.KeywordQuality], height: int, on_pick: Callable[[str], None] | None = None
) -> None:
    def picked() -> None:
        if on_pick:
            for row, _ in st.session_state.qualities.selection.cells:
                on_pick(rows[row].keyword)

    bar = {"min_value": 0, "max_value": 1, "format": "percent", "step": 0.01, "color": "primary"}
    st.dataframe(
        [row._asdict() for row in rows],
        hide_index=True,
        key="qualities",
        on_select=picked,
        selection_mode="single-cell",
        height=min(height, 36 + 35 * len(rows)),
        placeholder="too few photos",
        column_config={
            "keyword": "Keyword",
            "photos": st.column_config.NumberColumn("Photos", width="small"),
            "precision": st.column_config.ProgressColumn("Right when given", **bar),  # type: ignore[arg-type]
            "recall": st.column_config.ProgressColumn("Found when there", **bar),  # type: ignore[arg-type]
        },
    )


def _estimate(title: str, estimate: Estimate, sign: str = "") -> None:
    value, low, high = (f"{100 * each:{sign}.0f}" for each in estimate)
    unit = " points" if sign else "%"
    st.metric(title, value + unit, f"between {low} and {high}{unit}", "off", border=True, delta_arrow="off")


def _needy(rows: list[stopping.KeywordQuality]) -> None:
    st.subheader(f"Keywords that still need examples: {len(rows):,}", anchor=False)
    if rows:
        left, right = st.columns([2, 1])
        with left:
            quality_table(rows, 250)
        with right:
            if state.person().is_owner:
                teach_button(st.selectbox("Keyword to teach", [row.keyword for row in rows]))
            st.caption(f"These have fewer than {stopping.ENOUGH_EXAMPLES} photos, or an F1 of 50% or less.")
