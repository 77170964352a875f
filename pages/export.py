import streamlit as st

from annotator.ui import state
from annotator.ui.panels import exporting, filling_in, guessing
from annotator.ui.panels.frame import go_to
from annotator.ui.words import as_typed
from annotator.workflow.live.export_jobs import latest_outlook

workspace = state.workspace()
snapshot = state.snapshot()

st.title("Export")
if not snapshot.ledger.counts and not snapshot.ledger.labels:
    st.info("There is nothing to export yet. Give a few photos their keywords first.", icon=":material/info:")
    if st.button("Label photos", type="primary"):
        go_to("label")
    st.stop()

st.caption("Every keyword that people gave is written as theirs. You choose how many of the model's guesses go along.")
latest = latest_outlook(workspace, snapshot, filling_in.patience(snapshot))
choices, sample = st.columns([6, 5], gap="large")
with choices:
    precision = guessing.choose_precision()
    with st.container():  # so that what fills in does not move the widgets below
        guessing.show_figures(snapshot.ledger, latest.result, precision)
        if latest.error:
            st.error(as_typed(latest.error))
        elif not latest.is_current and not exporting.shows_a_result():
            filling_in.redraw_when(
                lambda: filling_in.differs(latest, latest_outlook(workspace, snapshot)),
                "Going through all the photos. You can export meanwhile.",
            )
    st.subheader("Where they go", anchor=False)
    exporting.show(snapshot, precision)
with sample:
    guessing.show_least_sure(snapshot, latest.result, precision)
