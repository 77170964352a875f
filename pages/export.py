import streamlit as st

from annotator.ui import state
from annotator.ui.panels import exporting, guessing
from annotator.ui.panels.frame import go_to

snapshot = state.snapshot()

st.title("Export")
if not snapshot.ledger.counts and not snapshot.ledger.labels:
    st.info("There is nothing to export yet. Give a few photos their keywords first.", icon=":material/info:")
    if st.button("Label photos", type="primary"):
        go_to("label")
    st.stop()

st.caption("Every keyword that people gave is written as theirs. You choose how many of the model's guesses go along.")
choices, sample = st.columns([6, 5], gap="large")
with choices:
    guesses = guessing.choose(snapshot)
    st.subheader("Where they go", anchor=False)
    exporting.show(snapshot, guesses)
with sample:
    guessing.show_least_sure(snapshot, guesses)
