"""Undo buttons, and the preview that each opens. Nothing is undone without that second step."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from annotator.locations import STATIC
from annotator.project.kinds import ActionKind
from annotator.ui import state
from annotator.ui.panels.frame import plain_errors
from annotator.ui.words import as_typed, when
from annotator.wording import counted
from annotator.workflow.history import undoing
from annotator.workflow.history.undo_preview import PhotoChange, Preview, preview

STYLE = STATIC / "shared" / "activity.css"
_BUTTONS = 5
_PHOTOS_A_PAGE = 24


def undo_buttons(kind: ActionKind) -> None:
    """An Undo for each of the latest actions of a kind."""
    for action in state.workspace().project.history.latest(kind, _BUTTONS):
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button(f"Undo “{as_typed(action.summary)}”", action.uid, icon=":material/undo:"):
                ask("Undo", action.summary, [action.id])
            st.caption(when(action.at), width="content")


def ask(verb: str, subject: str, ids: Sequence[int]) -> None:
    """Open the preview of undoing some actions, with the button that does it. `verb` is Undo or Redo."""
    st.dialog(f"{verb} this?", width="medium")(_confirm)(verb, subject, ids)


def thumbnail(photo: int) -> str:
    """The HTML of a photo's small picture, or of an empty frame if its file is missing."""
    path = state.workspace().project.catalogue.path(photo)
    if path is None:
        return '<span class="thumbnail" title="The file is missing"></span>'
    return f'<img class="thumbnail" src="/annotator/photo/{photo}/thumbnail" alt="{escape(path)}" loading="lazy">'


def _confirm(verb: str, subject: str, ids: Sequence[int]) -> None:
    project = state.workspace().project
    person = state.person()
    with plain_errors():
        current = preview(project, person, ids)
        seen = st.session_state.get("undo_preview")
        st.session_state.undo_preview = current
        is_confirmed = st.session_state.get("confirm_undo")
        if is_confirmed and not current.targets:  # the second half of a double click
            st.rerun()
        if is_confirmed and current == seen:
            undoing.take_back_all(project, person, ids)
            st.toast(f"Done. It changed {counted(len(current.photos), 'photo')}.", icon=":material/check:")
            st.rerun()
        if is_confirmed:
            st.info("Somebody has changed these answers meanwhile, so nothing was done. This is what it would do.")
        st.text(subject)
        _show(current, verb)


def _show(current: Preview, verb: str) -> None:
    if not current.targets:
        st.info("Nothing is left to take back.")
        return
    for warning in current.warnings:
        st.warning(as_typed(warning), icon=":material/warning:")
    changing = counted(len(current.photos), "photo") if current.photos else "no photo"
    st.write(f"**This changes {changing}.**")
    for note in current.notes:
        st.text(note)
    if current.photos:
        _photo_table(current.photos)
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Cancel"):
            st.rerun()
        st.button(f"{verb} {counted(len(current.targets), 'action')}", "confirm_undo", type="primary")


def _photo_table(changes: Sequence[PhotoChange]) -> None:
    starts = range(0, len(changes), _PHOTOS_A_PAGE)
    start = 0
    if len(starts) > 1:
        page = st.number_input(f"Page (1 to {len(starts):,})", 1, len(starts), width=160)
        start = starts[page - 1]
    rows = [
        f"<tr><td>{thumbnail(change.photo)}</td><td>{escape(str(change.before))}</td>"
        f"<td>{escape(str(change.after))}</td></tr>"
        for change in changes[start : start + _PHOTOS_A_PAGE]
    ]
    head = "<tr><th>Photo</th><th>Before</th><th>After</th></tr>"
    st.html(STYLE)
    st.html(f'<div class="changes" tabindex="0"><table>{head}{"".join(rows)}</table></div>')
