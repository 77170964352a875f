"""How far indexing has come."""

import streamlit as st

from annotator.ui import state
from annotator.workflow.live.job_lines import indexing_line


@st.fragment(run_every=1)
def progress() -> None:
    """A bar, which draws the page again once indexing has ended."""
    line = indexing_line(state.workspace())
    if line is None:
        st.rerun()
    st.progress(line.share or 0.0, line.text)
