"""The Project page's tab on the sub-folders that are left out."""

import streamlit as st

from annotator.ui import state
from annotator.ui.words import as_typed
from annotator.workflow.indexing.excluding import checked_patterns, idle_patterns_notice
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.scheduling import start_indexing
from annotator.workflow.rounds.offering import change_settings


def show(snapshot: Snapshot) -> None:
    workspace = state.workspace()
    settings = snapshot.settings
    left, right = st.columns(2, gap="large")
    with left, st.form("exclude", border=False):
        lines = st.text_area(
            "Sub-folders to leave out, one a line", "\n".join(settings.exclude), placeholder="Rejects\n2019/*drafts"
        )
        st.caption(
            "A name counts at any depth, a path from the top folder, and `*` stands for any text. "
            "The photos keep their answers, and come back when you remove the line."
        )
        is_saved = st.form_submit_button("Save and look again")
        if notice := st.session_state.get("idle_patterns"):
            st.warning(as_typed(notice))
    with right:
        if settings.left_out:
            st.dataframe({"Left out": settings.left_out}, hide_index=True)
        st.caption("Bins, snapshots and catalogues, such as `@Recycle` and `*.lrdata`, are left out without a line.")
    if is_saved:
        patterns = checked_patterns(workspace.project, lines.splitlines())
        change_settings(workspace.project, exclude=patterns)
        st.session_state.idle_patterns = idle_patterns_notice(workspace.project, patterns)
        start_indexing(workspace)
        st.rerun()
