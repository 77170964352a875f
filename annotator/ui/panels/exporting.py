"""The Export page's last step: the format, and the download or the writing of files."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, assert_never

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.file_names import typed_path
from annotator.project.ledger import Ledger
from annotator.project.settings import Settings
from annotator.ui import state
from annotator.ui.panels.settings import bound
from annotator.ui.words import as_typed
from annotator.wording import Noun
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.scheduling import follow_files
from annotator.workflow.transfer.exporting import exports
from annotator.workflow.transfer.exporting.dispatch import Exported, ExportRequest, export
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.exporting.formats.base import (
    ArrayFormat,
    FolderFormat,
    PhotoFileFormat,
    TableFormat,
    TidyFormat,
)
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.vocabulary.classes import noun_of

_DOUBLE_CLICK_SECONDS = 1.5
_WRITE = "export_write"
_DRY_RUN = "export_dry_run"
_SIDECAR_NAMES = {
    "": "As found, or else name.ext.xmp",
    SidecarName.FULL: "name.ext.xmp",
    SidecarName.STEM: "name.xmp (Lightroom)",
}


def show(snapshot: Snapshot, auto: bool) -> None:
    """With `auto`, the guesses go along. The snapshot only fills the widgets: each click takes its own."""
    name = _chosen_format()
    noun = noun_of(snapshot.ledger)
    with_guesses = partial(ExportRequest, format=name, auto=auto)
    match kind := FORMATS[name]:
        case TableFormat():
            _download_table(kind, snapshot.ledger, with_guesses(download=True))
        case TidyFormat():
            _download_button("the answers", kind.file_name, with_guesses(download=True), "primary")
        case PhotoFileFormat():
            _write_files(kind, with_guesses(), snapshot.settings, noun)
        case ArrayFormat():
            _download_arrays(kind, ExportRequest(format=name, download=True))
        case FolderFormat():
            _write_folder(kind, name, snapshot.ledger)
        case _:
            assert_never(kind)


def _chosen_format() -> str:
    """The choice is in the address too, so that a reload keeps it."""
    if "format" not in st.session_state and st.query_params.get("format") in FORMATS:
        st.session_state.format = st.query_params["format"]
    name = st.selectbox(
        "Format", FORMATS, format_func=lambda name: FORMATS[name].title, key="format", persist_state="session"
    )
    if name != st.query_params.get("format", next(iter(FORMATS))):
        st.query_params["format"] = name
    return name


def shows_a_result() -> bool:
    """Whether this run of the page answers a button. Drawing the page again would take the answer away."""
    return any(st.session_state.get(button) for button in (_WRITE, _DRY_RUN))


def _export(request: ExportRequest) -> Exported:
    workspace = state.workspace()
    follow_files(workspace)
    return export(workspace.project, request, workspace.snapshot)


def _attempt(request: ExportRequest, meanwhile: str) -> Exported | None:
    """The export, or None after showing why there is none."""
    try:
        with st.spinner(meanwhile):
            earlier, ended, exported = st.session_state.get("last_export", (None, 0, None))
            # The second half of a double click would find all written, and take the first one's report away.
            if earlier != request or time.monotonic() > ended + _DOUBLE_CLICK_SECONDS:
                exported = _export(request)
                st.session_state.last_export = (request, time.monotonic(), exported)
            return exported
    except AnnotatorError as error:
        st.error(as_typed(str(error)))
        return None


def _download_table(table: TableFormat, ledger: Ledger, request: ExportRequest) -> None:
    for caveat in exports.caveats(ledger, table):
        st.caption(as_typed(caveat))
    with st.container(horizontal=True):
        _download_button(f"the {noun_of(ledger).plural}", table.file_name, request, "primary")
        for extra in table.extra_files:
            _download_button(extra.title, extra.beside(Path(table.file_name)).name, request, "secondary")


def _download_button(title: str, name: str, request: ExportRequest, kind: Literal["primary", "secondary"]) -> None:
    def content() -> bytes:
        return _export(request).downloads[name]

    st.download_button(f"Download {title}", content, name, type=kind, icon=":material/download:", on_click="ignore")


def _write_files(file_format: PhotoFileFormat, request: ExportRequest, settings: Settings, noun: Noun) -> None:
    left, right = st.columns(2)
    needs_folder = file_format.copies_photos or state.workspace().is_demo
    placeholder = "A path on this machine" if needs_folder else "Beside the photos"
    output = _typed_folder(left.text_input("Into the folder", placeholder=placeholder))
    naming = None
    if file_format.takes_sidecar_name:
        with right:
            remembered = bound(settings, "sidecar_name")
            naming = st.selectbox("Sidecar names", _SIDECAR_NAMES, format_func=_SIDECAR_NAMES.__getitem__, **remembered)
    branch = None
    if request.auto:
        branch = st.text_input(
            f"Put the model's {noun.plural} under",
            placeholder="Such as Auto",
            help="With Auto, the guess sky is written as Auto|sky, so you can filter or remove guesses together.",
            **bound(settings, "branch"),
        ).strip()
        if file_format.guess_caveat and not branch:
            st.warning(file_format.guess_caveat)
    with st.container(horizontal=True):
        dry_run = st.button("Show what would be written", key=_DRY_RUN, disabled=needs_folder and not output)
        write = st.button("Write the files", key=_WRITE, type="primary", disabled=needs_folder and not output)
    request = replace(request, output=output, sidecar_name=naming, branch=branch, dry_run=dry_run)
    if (dry_run or write) and (exported := _attempt(request, "Going through the photos")):
        _show_outcome(exported.outcome, dry_run)


def _download_arrays(array_format: ArrayFormat, request: ExportRequest) -> None:
    st.caption(f"{array_format.about} No guesses go along.")
    if st.button("Make the file", key=_WRITE) and (exported := _attempt(request, "Making the file")):
        _show_notices(exported.outcome.notices)
        for name, data in exported.downloads.items():
            st.download_button(
                f"Download {name}", data, name, type="primary", icon=":material/download:", on_click="ignore"
            )


def _write_folder(folder_format: FolderFormat, name: str, ledger: Ledger) -> None:
    st.caption(f"{folder_format.about} No guesses go along.")
    output = _typed_folder(st.text_input("Into an empty folder", placeholder="A path on this machine"))
    group = None
    if groups := [each.name for each in ledger.groups]:
        group = st.selectbox("Class folders for", groups, index=None, placeholder="None: list the labels in a table")
    keeps = st.checkbox("Keep the photos' metadata", help="Such as GPS positions, serial numbers and people's names.")
    if not st.button("Write the training set", key=_WRITE, type="primary", disabled=not output) or not output:
        return
    request = ExportRequest(format=name, output=output, group=group, keep_metadata=keeps)
    if exported := _attempt(request, "Copying the photos"):
        _show_outcome(exported.outcome, dry_run=False)


def _typed_folder(typed: str) -> Path | None:
    return typed_path(typed) if typed.strip() else None


def _show_notices(notices: list[str]) -> None:
    if notices:
        st.info("\n\n".join(map(as_typed, notices)), icon=":material/info:")


def _show_outcome(outcome: exports.ExportOutcome, dry_run: bool) -> None:
    announce = st.warning if outcome.problems else st.success
    announce(outcome.sentence(dry_run))
    _show_notices(outcome.notices)
    for title, lines in {"Problems": outcome.problems, "Files": outcome.written}.items():
        if lines:
            st.dataframe({title: lines}, height=min(250, 36 + 35 * len(lines)))
