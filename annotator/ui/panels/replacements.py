"""The question whether a file that changed still shows the same picture."""

import contextlib
import time

import streamlit as st
from PIL import Image

from annotator.images.decode import UnreadablePhoto
from annotator.project import Project
from annotator.project.replacements import Replacement
from annotator.ui import state
from annotator.ui.words import as_typed
from annotator.wording import counted
from annotator.workflow.indexing import edits, pictures

_WIDTH = 220
_DOUBLE_CLICK_SECONDS = 1.0


def show() -> None:
    """The oldest open question, for the owner."""
    project = state.workspace().project
    person = state.person()
    ledger = project.history.ledger()
    waiting = edits.waiting(project, ledger)
    if not waiting or not person.is_owner:
        return
    replacement = waiting[0]
    keywords = ", ".join(sorted(ledger.keywords_of(replacement.old))) or "no keyword"
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        _show_pictures(project, replacement)
        with st.container():
            st.markdown(f"**Is {as_typed(replacement.path)} still the same picture?**")
            st.markdown(f"Its file has changed, so it is unlabelled for the moment. It had: {as_typed(keywords)}.")
            with st.container(horizontal=True):
                for text, is_same in [("Same picture: keep its answers", True), ("Another picture", False)]:
                    if st.button(text, key=f"replacement-{replacement.id}-{is_same}") and _is_meant():
                        edits.decide(project, replacement, is_same, person)
                        st.session_state.replacement_decided_at = time.monotonic()
                        st.rerun()
            st.caption(f"{counted(len(waiting), 'changed file')} to look at. Activity can undo either answer.")


def _is_meant() -> bool:
    """Whether a click is for the pair on screen, and not the second half of the one that answered the pair before."""
    decided_at: float | None = st.session_state.get("replacement_decided_at")
    return decided_at is None or time.monotonic() - decided_at >= _DOUBLE_CLICK_SECONDS


def _show_pictures(project: Project, replacement: Replacement) -> None:
    before = pictures.former_picture(project, replacement)
    if before:
        caption = "Before (only this trace is kept)" if isinstance(before, Image.Image) else "Before"
        st.image(before, caption, width=_WIDTH)
    else:
        st.caption("No picture of the earlier file is kept.", width=_WIDTH)
    with contextlib.suppress(UnreadablePhoto):
        st.image(pictures.picture(project, replacement.new, "thumbnail"), "Now", width=_WIDTH)
