"""The Project page's import: a preview first, and an undo after."""

from typing import Any

import streamlit as st

from annotator.project import Project
from annotator.ui import state
from annotator.ui.panels.frame import plain_errors, undo_buttons
from annotator.ui.words import as_typed
from annotator.workflow.people import owner_name
from annotator.workflow.transfer import importing
from annotator.workflow.transfer.file_import import plan_library

_SOURCES = {
    "file": "A file",
    "metadata": "The photos and their sidecars",
    "captions": "Caption files",
    "folders": "Folder names",
}
_ROLES = {"labels": "Labels", "reference": "A reference to score against", "vocabulary": "A keyword list"}
_SEPARATORS = {None: "Work it out", ";": "Semicolon", ",": "Comma", "|": "Bar", " ": "Space"}
_PREVIEW_ROWS = 1000


def show() -> None:
    workspace = state.workspace()
    project, first = workspace.project, int(workspace.has_keywords_to_import)
    source = st.radio("Read keywords from", _SOURCES, first, format_func=_SOURCES.__getitem__, horizontal=True)
    left, middle, right = st.columns(3)
    role = left.selectbox("Import them as", _ROLES, format_func=_ROLES.__getitem__)
    plan = None
    with plain_errors():
        if source == "file":
            separator = middle.selectbox("Between keywords in a cell", _SEPARATORS, format_func=_SEPARATORS.__getitem__)
            encoding = right.text_input("Encoding", placeholder="Only if letters look wrong: cp1251, shift_jis…")
            if file := st.file_uploader("CSV, Excel, JSON Lines, COCO, a Label Studio export or a keyword list"):
                plan = importing.plan_file(
                    project, file.name, file.getvalue(), role, separator, encoding.strip() or None
                )
        else:
            plan = _library_plan(project, source, role)
        if plan:
            _preview(project, plan)
    undo_buttons("import")


def _library_plan(project: Project, source: str, role: str) -> importing.Plan | None:
    """Reading every file is slow, so the plan is kept until a label changes."""
    inputs = (source, role, project.history.ledger().version)
    if st.button("Preview", icon=":material/visibility:"):
        with st.spinner("Reading the files"):
            st.session_state.library_plan = (inputs, plan_library(project, source, role))
    kept = st.session_state.get("library_plan")
    return kept[1] if kept and kept[0] == inputs else None


def _preview(project: Project, plan: importing.Plan) -> None:
    workspace = state.workspace()
    is_indexing = bool(workspace.indexing and workspace.indexing.running)
    if plan.entries or plan.meanings:
        st.write(f"**Nothing is stored yet.** This would import {as_typed(plan.sentence())}")
    else:
        st.write(f"**Nothing is left to import:** {as_typed(plan.sentence())}")
    if is_indexing:
        st.info("Photos that are not indexed yet are left out. Import again when indexing ends: that is harmless.")
    if st.button("Import", type="primary", disabled=not plan.entries and not plan.meanings):
        importing.apply(project, plan, owner_name())
        workspace.has_keywords_to_import &= is_indexing or "metadata" not in plan.seen
        st.toast(as_typed(f"Imported {plan.sentence()}"), icon=":material/check:")
        st.rerun()
    if plan.unmatched:
        st.warning("These rows name no photo here, or several, and are left out.")
        st.dataframe(plan.unmatched, hide_index=True, height=180)
    if plan.problems:
        st.warning("These files are left out.")
        st.dataframe({"Problem": plan.problems}, height=180)
    if rows := _rows(project, plan):
        st.dataframe(rows, hide_index=True, height=min(280, 36 + 35 * len(rows)))


def _rows(project: Project, plan: importing.Plan) -> list[dict[str, Any]]:
    ledger, effects = project.history.ledger(), {"complete": "becomes", "yes": "gains", "no": "loses"}
    return [{"Keyword": name, "Meaning": meaning} for name, meaning in plan.meanings.items()] or [
        {
            "Photo": project.catalogue.path(entry.photo),
            "Label now": "; ".join(sorted(ledger.keywords_of(entry.photo))),
            "Change": effects.get(entry.kind, f"reference, {entry.kind}"),
            "Keywords": "; ".join(sorted(entry.keywords)),
        }
        for entry in plan.entries[:_PREVIEW_ROWS]
    ]
