"""The Project page's export."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from annotator.ui import state
from annotator.ui.words import as_typed
from annotator.workflow.learning.predictions import Automatic, automatic_keywords, coverage
from annotator.workflow.people import owner_name
from annotator.workflow.transfer import exporting
from annotator.workflow.transfer.file_export import FileExport, export_files

_FORMATS = {
    "csv": "CSV, for a spreadsheet",
    "xmp": "XMP sidecars, for digiKam, darktable, Immich, and RAW in Lightroom",
    "embedded": "Copies of JPEG files with the keywords inside, for Lightroom",
    "jsonl": "JSON Lines, with partial labels and probabilities",
    "huggingface": "metadata.jsonl, for Hugging Face datasets",
    "captions": "Caption files, for training image models",
    "label-studio": "Label Studio tasks",
}
_SURENESS = {0.0: "Balanced: finds the most, and guesses at rare keywords"} | {
    share: f"Only those that are {share:.0%} sure" for share in (0.5, 0.7, 0.8, 0.9, 0.95)
}
_SIDECAR_NAMES = {None: "As found, or else name.ext.xmp", "full": "name.ext.xmp", "stem": "name.xmp (Lightroom)"}
_COUNTED_AT_ONCE = 10_000


def show() -> None:
    workspace = state.workspace()
    left, right = st.columns(2)
    name = left.selectbox("Format", _FORMATS, format_func=_FORMATS.__getitem__, key="format", persist_state="session")
    # Guesses go into a library's own files only when they are asked for.
    with_model = st.toggle("Add the model's keywords for the photos that have no label", name in exporting.TABLES)
    off = not with_model or not workspace.learner().calibrated
    chosen = right.selectbox("The model's keywords", _SURENESS, format_func=_SURENESS.__getitem__, disabled=off)

    def automatic() -> Automatic:
        return workspace.remembered(automatic_keywords, None if off or not chosen else chosen) if with_model else {}

    if with_model and (len(workspace.collection.present) <= _COUNTED_AT_ONCE or st.button("Count them")):
        st.caption(coverage(automatic()))
    (_download if name in exporting.TABLES else _write_files)(name, automatic)


def _download(name: str, automatic: Callable[[], Automatic]) -> None:
    project, button = (
        state.workspace().project,
        partial(st.download_button, icon=":material/download:", on_click="ignore"),
    )
    for caveat in exporting.caveats(project, name):
        st.caption(as_typed(caveat))
    with st.container(horizontal=True):
        file = exporting.TABLES[name].file_name
        button("Download the keywords", lambda: exporting.as_bytes(project, name, automatic()), file, type="primary")
        if name == "label-studio":
            button("Download the configuration", exporting.configuration(project), "tasks.config.xml")


def _write_files(name: str, automatic: Callable[[], Automatic]) -> None:
    workspace = state.workspace()
    left, right = st.columns(2)
    needs_folder = name == "embedded" or workspace.is_demo
    typed = left.text_input(
        "Into the folder", placeholder="A path on this machine" if needs_folder else "Beside the photos"
    )
    sidecar = (
        right.selectbox("Sidecar names", _SIDECAR_NAMES, format_func=_SIDECAR_NAMES.__getitem__)
        if name == "xmp"
        else None
    )
    output = Path(typed.strip().strip('"')).expanduser() if typed.strip() else None
    with st.container(horizontal=True):
        dry_run = st.button("Show what would be written", disabled=needs_folder and not output)
        write = st.button("Write the files", type="primary", disabled=needs_folder and not output)
    if dry_run or write:
        with st.spinner("Going through the photos"):
            outcome = export_files(
                workspace.project, FileExport(name, output, sidecar, dry_run), automatic(), owner_name()
            )
        (st.warning if outcome.problems else st.success)(outcome.sentence(dry_run))
        for title, lines in {"Problems": outcome.problems, "Files": outcome.written}.items():
            if lines:
                st.dataframe({title: lines}, height=min(250, 36 + 35 * len(lines)))
