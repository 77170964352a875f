"""The next step, and the way to it."""

from typing import assert_never

import streamlit as st

from annotator.ui import state
from annotator.ui.panels.frame import go_to
from annotator.ui.words import as_typed
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.next_step import Destination, next_step


def show(snapshot: Snapshot) -> None:
    step = next_step(snapshot, state.person())
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{as_typed(step.title)}**  \n{as_typed(step.why)} {step.time_left}", width="stretch")
        if step.can_continue and st.button("Continue", type="primary", icon=":material/arrow_forward:"):
            follow(step.destination)


def follow(destination: str | None) -> None:
    """Open the page of a step, if one was asked for."""
    if destination not in list(Destination):
        return
    match Destination(destination):
        case Destination.LABEL:
            go_to("label")
        case Destination.PAGE:
            go_to("gallery", guided="yes")
        case Destination.EXPORT:
            go_to("export")
        case unknown:
            assert_never(unknown)
