import streamlit as st

from annotator.ui import state
from annotator.ui.panels import groups, upkeep
from annotator.ui.panels.stopping import quality_table
from annotator.ui.panels.undoing import undo_buttons
from annotator.workflow.labelling.upkeep import KIND
from annotator.workflow.progress.stopping import keyword_qualities

snapshot = state.snapshot()
ledger = snapshot.ledger
is_owner = state.person().is_owner

st.title("Keywords")
if not ledger.counts:
    st.info("Keywords appear here as they are typed on the Label page. No list is needed to begin.")
left, right = st.columns([5, 6], gap="large")
with left:
    if ledger.counts:
        quality_table(snapshot.cached(keyword_qualities), 456, on_pick=upkeep.choose)
        st.caption("Quality is measured on labelled photos, each judged by a model that has not seen its label.")
    if is_owner:
        upkeep.near_duplicates(ledger)
        with st.expander("Add a list of keywords", expanded=not ledger.counts):
            upkeep.list_form()
    groups.section(ledger, is_owner)
with right:
    if ledger.counts:
        keyword = upkeep.chosen_keyword(ledger)
        upkeep.examples(ledger, keyword)
        upkeep.ways_to_teach(ledger, keyword)
        if is_owner:
            upkeep.changes(ledger, keyword)
    if is_owner:
        undo_buttons(KIND)
