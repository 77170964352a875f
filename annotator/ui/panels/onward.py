"""The next step, and the way to it."""

from typing import assert_never

import streamlit as st

from annotator.ui import state
from annotator.ui.panels.frame import go_to
from annotator.ui.words import as_typed
from annotator.workflow.jobs import Latest
from annotator.workflow.live.scheduling import make_way
from annotator.workflow.rounds.next_step import Destination, NextStep

_MEANWHILE = NextStep(Destination.LABEL, "Working out the next step…", "You can go on labelling meanwhile.")


def show(latest: Latest[NextStep], said_above: str) -> None:
    """An earlier step is not shown, since it may be done by now. What the page has `said_above` is not repeated."""
    step = latest.result if latest.result and latest.is_current and not latest.error else _MEANWHILE
    why = step.why.removeprefix(said_above).strip()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{as_typed(step.title)}**  \n{as_typed(why)} {step.time_left}", width="stretch")
        if step.can_continue and st.button("Continue", type="primary", icon=":material/arrow_forward:"):
            follow(step.destination)


def follow(destination: str | None) -> None:
    """Open the page of a step, if one was asked for."""
    if destination not in list(Destination):
        return
    match make_way(state.workspace(), state.person()) or Destination(destination):
        case Destination.LABEL:
            go_to("label")
        case Destination.PAGE:
            go_to("gallery", guided="yes")
        case Destination.EXPORT:
            go_to("export")
        case unknown:
            assert_never(unknown)
