"""Widgets that edit a project's settings. Each saves as soon as it changes."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from annotator.project.settings import PRESETS
from annotator.ui import state, words
from annotator.ui.panels.frame import plain_errors
from annotator.wording import counted
from annotator.workflow.labelling.rounds import change_settings


def choice(label: str, name: str, options: Mapping[Any, str], hint: str) -> None:
    st.selectbox(label, options, format_func=options.__getitem__, help=hint, **_bound(name))


def strategy() -> None:
    choice(
        "Strategy",
        "strategy",
        words.STRATEGIES,
        "How the next photos are picked. Diverse looks for photos that resemble many uncovered targets. "
        "The paper's own takes those that the model is least sure of.",
    )


def targets() -> None:
    workspace = state.workspace()
    settings, folders = workspace.project.settings.read(), workspace.collection.folders()
    options = {"all": "The whole collection"}
    if settings.targets == "test" or workspace.project.history.ledger().test_photos:
        options["test"] = "The test photos"
    if settings.targets == "folder" or folders:
        options["folder"] = "A sub-folder"
    if settings.targets == "chosen" or settings.target_photos:
        options["chosen"] = f"{counted(len(settings.target_photos), 'photo')} from the Gallery"
    choice(
        "Targets", "targets", options, "The photos whose keywords you most want right. Rounds are picked to help them."
    )
    if settings.targets == "folder":
        known = {"": "All folders"} | {folder: folder for folder in [*folders, settings.target_folder] if folder}
        choice("Sub-folder", "target_folder", known, "Its own sub-folders are included.")


def model() -> None:
    hint = "Makes the suggestions and the automatic keywords. Only Detectors gives honest percentages."
    current = state.workspace().project.settings.read().model
    choice(
        "Model for suggestions", "model", {name: words.MODELS[name] for name in ("detectors", "clmfl", current)}, hint
    )


def encoders() -> None:
    workspace = state.workspace()
    kinds = workspace.project.settings.read().features
    with_text = "siglip" in kinds
    st.write(
        "**Understand keywords by their names.** A second encoder, SigLIP, suggests a keyword before any photo has it, "
        "searches by free text, and makes all keywords better. It takes a 775 MB download and makes indexing about "
        "five times slower. It is computed in the background while you label."
    )
    others = [kind for kind in kinds if kind != "siglip"]
    is_paper = kinds == PRESETS["paper"]["features"]
    changes: dict[str, Any] = {}
    with st.container(horizontal=True):
        if st.button("Switch SigLIP off" if with_text else "Switch SigLIP on", icon=":material/translate:"):
            changes = {"features": (others or ["dinov2"]) if with_text else [*others, "siglip"]}
        hint = "The paper's preset is blobs of image regions, CLMFL and the paper's own strategy. Your labels stay."
        if st.button("Use the recommended methods" if is_paper else "Use the 2004 paper's methods", help=hint):
            changes = PRESETS["default" if is_paper else "paper"]
    st.caption(f"Features in use: {words.as_typed(', '.join(workspace.collection.kinds))}")
    if changes:
        change_settings(workspace.project, **changes)
        workspace.start_indexing()
        st.rerun()


def round_size() -> None:
    hint = "The next round is picked with what the model has learned from this one."
    st.number_input("Photos in a round", 2, 500, step=5, help=hint, **_bound("round_size"))


def overlap() -> None:
    shares = {share: f"{share}%" for share in (0, 5, 10, 20, 50, 100)}
    choice("Overlap: photos that a second person labels too", "overlap", shares, "It holds from the next photo on.")


def checks() -> None:
    choice(
        "Check photos",
        "checks",
        {"auto": "Half until 60, then a fifth", "half": "Always half", "none": "None"},
        "Photos drawn at random to measure the model. Without them, or a reference, there are no curves.",
    )


def _bound(name: str) -> dict[str, Any]:
    """The project holds the value, so that every page and tab shows the same one."""
    project, key = state.workspace().project, f"setting-{name}"
    st.session_state[key] = getattr(project.settings.read(), name)

    def save() -> None:
        with plain_errors():
            change_settings(project, **{name: st.session_state[key]})

    return {"key": key, "on_change": save}
