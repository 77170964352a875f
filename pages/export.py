import streamlit as st

from annotator.ui import state
from annotator.ui.panels import exporting, filling_in, guessing
from annotator.ui.panels.frame import go_to, plain_errors
from annotator.ui.words import as_typed
from annotator.workflow.progress.account import account
from annotator.workflow.vocabulary.classes import noun_of

snapshot = state.snapshot()
noun = noun_of(snapshot.ledger)

st.title("Export")
if not snapshot.ledger.counts and not snapshot.ledger.labels:
    st.info("There is nothing to export yet. Label a few photos first.", icon=":material/info:")
    if st.button("Label photos", type="primary"):
        go_to("label")
    st.stop()

latest = account.latest(snapshot, wait=filling_in.patience(snapshot))
counted = latest.result if latest.is_current else None
is_all_answered = counted is not None and counted.is_complete and not counted.test_photos
choice = "Nothing is left to guess." if is_all_answered else "You choose how many of the model's guesses go along."
st.caption(f"Every {noun} that people gave is written as theirs. {choice}")
choices, result = st.columns([6, 5], gap="large")
with choices:
    with st.container():
        with_guesses = not is_all_answered and guessing.choose(snapshot)
    with st.container():  # so that what fills in does not move the widgets below
        guessing.show_figures(snapshot, counted, with_guesses)
        if latest.error:
            st.error(as_typed(latest.error))
        elif counted is None and not exporting.shows_a_result():
            filling_in.redraw_when(
                lambda: filling_in.differs(latest, account.latest(snapshot)),
                "Counting the guesses. You can export meanwhile.",
            )
with result:
    st.subheader("Where they go", anchor=False)
    with st.container(), plain_errors():
        exporting.show(snapshot, with_guesses)
    if not is_all_answered:
        guessing.show_least_sure(snapshot, counted is not None, with_guesses)
