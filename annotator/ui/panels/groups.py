"""The Keywords page's section on one-of groups."""

import streamlit as st

from annotator.keywords import key
from annotator.project.groups import Group
from annotator.project.ledger import Ledger
from annotator.ui import state
from annotator.ui.panels.frame import go_to, plain_errors
from annotator.ui.words import as_typed
from annotator.wording import counted
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.vocabulary.classes import is_one_group


def section(ledger: Ledger, is_owner: bool) -> None:
    if not is_owner and not ledger.groups:
        return
    if not is_one_group(ledger):
        st.subheader("One-of groups", anchor=False)
        st.caption("Where a photo has just one of some keywords, such as its species, a yes is a no for the rest.")
    if ledger.doubled:
        st.warning(f"Two members of a group are on {counted(len(ledger.doubled), 'photo')}. Choose one in Review.")
    for group in ledger.groups:
        with st.container(border=True):
            st.markdown(f"**{as_typed(group.name)}**: {as_typed(', '.join(group.members))}")
            if st.button("Sweep its classes", f"sweep-group-{group.name}", icon=":material/grid_view:"):
                go_to("gallery", sweep=group.members[0])
            if is_owner:
                with st.expander("Change or dissolve it"):
                    _form(ledger, group)
    if is_owner:
        with st.expander("Make a group"):
            _form(ledger, None)


def _form(ledger: Ledger, group: Group | None) -> None:
    """The form that changes a group, or makes one."""
    project = state.workspace().project
    who = state.person().name
    choices = sorted((name for name in ledger.counts if ledger.groups.of(name) in (None, group)), key=key)
    with st.form(f"group-{group or len(ledger.groups)}", border=False), plain_errors():
        name = group.name if group else st.text_input("Name of the group", placeholder="species")
        members = st.multiselect(
            "Members, in the order of their keys",
            choices,
            group.members if group else None,
            placeholder="Choose or type them",
            accept_new_options=True,
        )
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save the group")
            is_dissolved = group and st.form_submit_button("Dissolve it", help="Its members and answers stay.")
        if is_saved:
            save = upkeep.group if group else upkeep.new_group
            save(project, who, name, *members)
            st.rerun()
        if is_dissolved:
            upkeep.ungroup(project, who, name)
            st.rerun()
