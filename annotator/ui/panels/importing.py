"""The Project page's import: a preview first, and an undo after."""

from typing import Any

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.formats.input_file import InputFile
from annotator.formats.reading import column_names
from annotator.formats.record import Hints
from annotator.people import owner_name
from annotator.project import Project
from annotator.project.kinds import ActionKind, Channel, EntryKind
from annotator.project.ledger import Entry, Ledger
from annotator.ui import state
from annotator.ui.panels.frame import plain_errors
from annotator.ui.panels.undoing import undo_buttons
from annotator.ui.words import as_typed
from annotator.wording import Noun
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.scheduling import follow_files
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.importing.file_import import CHANNELS, plan_photo_files
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.options import Role
from annotator.workflow.transfer.photo_files import PhotoFiles
from annotator.workflow.vocabulary.classes import noun_of

_A_FILE = "file"
_SOURCES = {_A_FILE: "A file"} | {name: each.origin[0].upper() + each.origin[1:] for name, each in CHANNELS.items()}
_ROLES = {Role.LABELS: "Labels", Role.REFERENCE: "A reference to score against", Role.VOCABULARY: "A list of names"}
_EFFECTS = {EntryKind.COMPLETE: "becomes", EntryKind.YES: "gains", EntryKind.NO: "loses"}
_SEPARATORS = {None: "Work it out", ";": "Semicolon", ",": "Comma", "|": "Bar", " ": "Space"}
_PREVIEW_ROWS = 1000
_COMPLETE_HELP = (
    "A photo then gets a no for every keyword that it lacks. Otherwise its tags say nothing about other keywords, "
    "and a table's row is a no only for those that the table uses."
)


def show(snapshot: Snapshot) -> None:
    workspace = state.workspace()
    project = workspace.project
    ledger = snapshot.ledger
    noun = noun_of(ledger)
    first = int(workspace.has_keywords_to_import)
    source = st.radio(f"Read {noun.plural} from", _SOURCES, first, format_func=_SOURCES.__getitem__, horizontal=True)
    left, middle, right = st.columns(3)
    role = left.selectbox("Import them as", _ROLES, format_func=_ROLES.__getitem__)
    encoding = None
    if source == _A_FILE or CHANNELS[source].takes_encoding:
        typed = right.text_input("Encoding", placeholder="Only if letters look wrong: cp1251, shift_jis…")
        encoding = typed.strip() or None
    complete = role == Role.LABELS and st.checkbox("These are whole labels", help=_COMPLETE_HELP)
    plan = None
    with plain_errors():
        if source == _A_FILE:
            separator = middle.selectbox("Between names in a cell", _SEPARATORS, format_func=_SEPARATORS.__getitem__)
            plan = _upload_plan(project, ledger, role, separator, encoding, complete)
        else:
            plan = _photo_files_plan(project, ledger, Channel(source), role, encoding, complete)
        if plan:
            _preview(project, ledger, plan)
    undo_buttons(ActionKind.IMPORT)


def _upload_plan(
    project: Project, ledger: Ledger, role: Role, separator: str | None, encoding: str | None, complete: bool
) -> Plan | None:
    """The plan for the uploaded file. A large one is slow to read, so the plan is kept until something changes."""
    file = st.file_uploader("CSV, Excel, JSON Lines, COCO, Label Studio, CVAT, FiftyOne or a list of names")
    kept: dict[object, Plan] = st.session_state.setdefault("upload_plan", {})
    if not file:
        kept.clear()
        return None
    photos = hash(frozenset(project.catalogue.paths().items()))
    names = _columns(file.file_id, encoding, file.name, file.getvalue())
    image_column, keyword_columns = _column_choice(names, noun_of(ledger))
    hints = Hints(separator, encoding, image_column=image_column, keyword_columns=keyword_columns)
    inputs = (file.file_id, role, hints, complete, ledger.version, photos)
    if inputs not in kept:
        kept.clear()  # first, so that two large plans are never in memory together
        with st.spinner("Reading the file"):
            follow_files(state.workspace())
            kept[inputs] = imports.plan_file(project, ledger, file.name, file.getvalue(), role, hints, complete)
    return kept[inputs]


@st.cache_data(max_entries=1, show_spinner=False)
def _columns(file_id: str, encoding: str | None, _name: str, _data: bytes) -> list[str]:
    try:
        return column_names(InputFile(_name, _data, Hints(encoding=encoding)))
    except AnnotatorError:  # the plan says what is wrong
        return []


def _column_choice(names: list[str], noun: Noun) -> tuple[str | None, tuple[str, ...]]:
    if not names:
        return None, ()
    left, right = st.columns([1, 2])
    image = left.selectbox("Image column", names, index=None, placeholder="Work it out")
    return image, tuple(right.multiselect(f"{noun.capitalize()} columns", names, placeholder="Work it out"))


def _photo_files_plan(
    project: Project, ledger: Ledger, channel: Channel, role: Role, encoding: str | None, complete: bool
) -> Plan | None:
    """The plan that Preview made. Reading every file is slow, so it is kept until a label or a choice changes."""
    inputs = (channel, role, encoding, complete, ledger.version)
    if st.button("Preview", icon=":material/visibility:"):
        with st.spinner("Reading the files"):
            follow_files(state.workspace())
            files = PhotoFiles.of(project, encoding=encoding)
            plan = plan_photo_files(project, ledger, files, channel, role, complete=complete)
            st.session_state.photo_files_plan = {inputs: plan}
    kept: dict[object, Plan] = st.session_state.get("photo_files_plan", {})
    return kept.get(inputs)


def _preview(project: Project, ledger: Ledger, plan: Plan) -> None:
    workspace = state.workspace()
    is_indexing = workspace.jobs.is_running(JobKind.INDEXING)
    if plan.has_changes:
        st.write(f"**Nothing is stored yet.** This would import {as_typed(plan.sentence())}")
    else:
        st.write(f"**Nothing is left to import:** {as_typed(plan.sentence())}")
    for notice in plan.notices():
        st.warning(notice)
    for notice in plan.encoding_notices("in the Encoding field"):
        st.warning(as_typed(notice))
    if is_indexing:
        st.info("Photos that are not indexed yet are left out. Import again when indexing ends: that is harmless.")
    if st.button("Import", type="primary", disabled=not plan.has_changes):
        if not imports.apply_unless_overtaken(project, plan, owner_name(), ledger.version):
            st.rerun()
        workspace.has_keywords_to_import &= is_indexing or Channel.METADATA not in plan.seen
        st.toast(as_typed(f"Imported {plan.sentence()}"), icon=":material/check:")
        st.rerun()
    if plan.unmatched:
        st.warning(plan.why_unmatched())
        st.dataframe(plan.unmatched[:_PREVIEW_ROWS], hide_index=True, height=180)
    if plan.problems:
        st.warning(
            "Unreadable files and synonyms that are taken are left out. "
            "A photo with two keywords of a one-of group waits in Review."
        )
        st.dataframe({"Problem": plan.problems}, height=180)
    if rows := _rows(project, ledger, plan):
        narrow = {"Photo": st.column_config.TextColumn(width=130)}  # a long path would push the rest off a phone
        st.dataframe(rows, hide_index=True, height=min(280, 36 + 35 * len(rows)), column_config=narrow)


def _rows(project: Project, ledger: Ledger, plan: Plan) -> list[dict[str, Any]]:
    """The table of the preview: the keywords to list, or else the first changes to photos."""
    noun = noun_of(ledger)
    if plan.meanings:
        return [
            {noun.capitalize(): name, "Meaning": meaning, "Synonyms": "; ".join(plan.synonyms.get(name, ()))}
            for name, meaning in plan.meanings.items()
        ]
    return [
        {
            "Photo": project.catalogue.path(entry.photo),
            noun.plural.capitalize(): _change(entry),
            "Label now": "; ".join(sorted(ledger.keywords_of(entry.photo))),
        }
        for entry in plan.entries[:_PREVIEW_ROWS]
    ]


def _change(entry: Entry) -> str:
    effect = _EFFECTS.get(entry.kind, f"reference, {entry.kind}:")
    return f"{effect} {'; '.join(sorted(entry.keywords)) or 'empty'}"
