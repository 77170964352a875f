"""The Export page's last step: the format, and the download or the writing of files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import assert_never

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.people import owner_name
from annotator.project.ledger import Ledger
from annotator.ui import state
from annotator.ui.words import as_typed
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.transfer.exporting import exports
from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.exporting.formats.base import (
    ArrayFormat,
    FolderFormat,
    PhotoFileFormat,
    SplitOptions,
    TableFormat,
)
from annotator.workflow.transfer.exporting.training_export import export_folder
from annotator.workflow.transfer.guesses import at_precision
from annotator.workflow.transfer.options import SidecarName

_WRITE = "export_write"
_DRY_RUN = "export_dry_run"
_SIDECAR_NAMES = {
    None: "As found, or else name.ext.xmp",
    SidecarName.FULL: "name.ext.xmp",
    SidecarName.STEM: "name.xmp (Lightroom)",
}


def show(snapshot: Snapshot, precision: float | None) -> None:
    """With a `precision`, the guesses go along. They are worked out only once a button asks for the export."""
    workspace = state.workspace()
    ledger = snapshot.ledger
    name = st.selectbox(
        "Format", FORMATS, format_func=lambda name: FORMATS[name].title, key="format", persist_state="session"
    )
    export_format = FORMATS[name]

    def keywords() -> exports.ProjectKeywords:
        automatic = {} if precision is None else at_precision(snapshot, precision).by_photo(snapshot)
        return exports.ProjectKeywords(workspace.project, ledger, automatic)

    match export_format:
        case TableFormat():
            _download(export_format, ledger, keywords)
        case PhotoFileFormat():
            _write_files(export_format, keywords, workspace.is_demo, has_guesses=precision is not None)
        case ArrayFormat():
            _download_arrays(export_format, snapshot)
        case FolderFormat():
            _write_folder(export_format, snapshot)
        case _:
            assert_never(export_format)


def shows_a_result() -> bool:
    """Whether this run of the page answers a button. Drawing the page again would take the answer away."""
    return any(st.session_state.get(button) for button in (_WRITE, _DRY_RUN))


def _download(table: TableFormat, ledger: Ledger, keywords: Callable[[], exports.ProjectKeywords]) -> None:
    button = partial(st.download_button, icon=":material/download:", on_click="ignore")
    for caveat in exports.caveats(ledger, table):
        st.caption(as_typed(caveat))
    with st.container(horizontal=True):
        button("Download the keywords", lambda: exports.as_bytes(keywords(), table), table.file_name, type="primary")
        for extra in table.extra_files:
            button(f"Download {extra.title}", extra.write(ledger.counts), extra.beside(Path(table.file_name)).name)


def _write_files(
    file_format: PhotoFileFormat, keywords: Callable[[], exports.ProjectKeywords], is_demo: bool, has_guesses: bool
) -> None:
    left, right = st.columns(2)
    needs_folder = file_format.copies_photos or is_demo
    placeholder = "A path on this machine" if needs_folder else "Beside the photos"
    output = _typed_path(left.text_input("Into the folder", placeholder=placeholder))
    naming = None
    if file_format.takes_sidecar_name:
        naming = right.selectbox("Sidecar names", _SIDECAR_NAMES, format_func=_SIDECAR_NAMES.__getitem__)
    branch = None
    if has_guesses:
        branch = st.text_input(
            "Put the model's keywords under",
            placeholder="Such as Auto",
            help="With Auto, the guess sky is written as Auto|sky, so you can filter or remove guesses together.",
        ).strip()
    with st.container(horizontal=True):
        dry_run = st.button("Show what would be written", key=_DRY_RUN, disabled=needs_folder and not output)
        write = st.button("Write the files", key=_WRITE, type="primary", disabled=needs_folder and not output)
    if dry_run or write:
        with st.spinner("Going through the photos"):
            outcome = export_files(keywords(), FileExport(file_format, output, naming, dry_run, branch), owner_name())
        _show_outcome(outcome, dry_run)


def _download_arrays(array_format: ArrayFormat, snapshot: Snapshot) -> None:
    st.caption(f"{array_format.about} The choice of guesses above does not apply.")
    if not st.button("Make the file", key=_WRITE):
        return
    try:
        with st.spinner("Making the file"):
            built = array_format.build(state.workspace().project, snapshot)
    except AnnotatorError as error:
        st.error(as_typed(str(error)))
        return
    _show_notices(built.notices)
    name = array_format.file_name
    st.download_button(
        f"Download {name}", built.data, name, type="primary", icon=":material/download:", on_click="ignore"
    )


def _write_folder(folder_format: FolderFormat, snapshot: Snapshot) -> None:
    st.caption(f"{folder_format.about} The choice of guesses above does not apply.")
    output = _typed_path(st.text_input("Into an empty folder", placeholder="A path on this machine"))
    group = None
    if names := [each.name for each in snapshot.ledger.groups]:
        group = st.selectbox("Class folders for", names, index=None, placeholder="No group: list every keyword")
    if not st.button("Write the training set", key=_WRITE, type="primary", disabled=not output) or not output:
        return
    project = state.workspace().project
    try:
        with st.spinner("Copying the photos"):
            layout = folder_format.lay_out(project, snapshot, SplitOptions(group=group))
            outcome = export_folder(project, layout, output, dry_run=False)
    except AnnotatorError as error:
        st.error(as_typed(str(error)))
        return
    _show_outcome(outcome, dry_run=False)


def _typed_path(typed: str) -> Path | None:
    return Path(typed.strip().strip('"')).expanduser() if typed.strip() else None


def _show_notices(notices: list[str]) -> None:
    if notices:
        st.info("\n\n".join(map(as_typed, notices)), icon=":material/info:")


def _show_outcome(outcome: exports.Outcome, dry_run: bool) -> None:
    announce = st.warning if outcome.problems else st.success
    announce(outcome.sentence(dry_run))
    _show_notices(outcome.notices)
    for title, lines in {"Problems": outcome.problems, "Files": outcome.written}.items():
        if lines:
            st.dataframe({title: lines}, height=min(250, 36 + 35 * len(lines)))
