import streamlit as st

from annotator.ui import state
from annotator.ui.panels import groups, proposing, upkeep
from annotator.ui.panels.checklist import quality_table
from annotator.ui.panels.undoing import undo_buttons
from annotator.workflow.progress.account import account
from annotator.workflow.vocabulary.classes import is_one_group, noun_of
from annotator.workflow.vocabulary.upkeep import KIND

snapshot = state.snapshot()
ledger = snapshot.ledger
noun = noun_of(ledger)
is_owner = state.person().is_owner

st.title(noun.plural.capitalize())
top = st.container()
if not ledger.counts:
    st.info("Keywords appear here as they are typed on the Label page. No list is needed to begin.")
left, right = st.container(key="halves").columns([5, 6], gap="large")
with left:
    if ledger.counts:
        with st.spinner("Counting each keyword's expected errors…"):
            lines = account(snapshot).lines
        quality_table(lines, noun, 1086 if is_one_group(ledger) else 456, on_pick=upkeep.choose)
        st.caption("Checked is the range that random checks show. Right and Found are the model's own belief.")
    if is_owner:
        upkeep.near_duplicates(ledger)
        with st.expander(f"Add a list of {noun.plural}", expanded=not ledger.counts):
            upkeep.list_form(ledger)
        upkeep.list_problems()
    groups.section(ledger, is_owner)
with right:
    keyword = upkeep.chosen_keyword(ledger) if ledger.counts else None
    if keyword:
        # Lines come and go here. Outside a container they would move the tabs below, which then start afresh.
        with st.container():
            upkeep.examples(ledger, keyword)
            upkeep.ways_to_teach(ledger, keyword)
        if is_owner:
            upkeep.changes(ledger, keyword)
    if is_owner:
        undo_buttons(KIND)
if is_owner and not is_one_group(ledger):
    # Proposals lead when asked for. They are drawn last, so that nothing waits for them.
    with top if "proposals" in st.query_params else st.container():
        proposing.show(snapshot)
