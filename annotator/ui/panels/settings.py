"""Widgets that edit a project's settings. Each saves as soon as it changes."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from annotator.project.settings import Checks, Settings, Targets
from annotator.ui import state, words
from annotator.ui.panels.encoders import choose_features
from annotator.ui.panels.frame import plain_errors
from annotator.wording import counted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.job_lines import indexing_line
from annotator.workflow.live.scheduling import start_indexing
from annotator.workflow.rounds.offering import change_settings, set_goal


def strategy(snapshot: Snapshot) -> None:
    hint = (
        "How the next photos are picked. Diverse looks for photos that resemble many uncovered targets. "
        "The paper's own takes those that the model is least sure of."
    )
    options = {name: words.STRATEGIES.get(name, name) for name in (*words.STRATEGIES, snapshot.settings.strategy)}
    _choice(snapshot.settings, "Strategy", "strategy", options, hint)


def targets(snapshot: Snapshot) -> None:
    settings = snapshot.settings
    folders = snapshot.collection.folders()
    options = {Targets.ALL: "The whole collection"}
    if settings.targets == Targets.TEST or snapshot.ledger.test_photos:
        options[Targets.TEST] = "The test photos"
    if settings.targets == Targets.FOLDER or folders:
        options[Targets.FOLDER] = "A sub-folder"
    if settings.targets == Targets.CHOSEN or settings.target_photos:
        options[Targets.CHOSEN] = f"{counted(len(settings.target_photos), 'photo')} from the Gallery"
    hint = "The photos that you most want right. Rounds are picked to help them."
    _choice(settings, "Targets", "targets", options, hint)
    if settings.targets == Targets.FOLDER:
        known = {"": "All folders"} | {folder: folder for folder in [*folders, settings.target_folder] if folder}
        _choice(settings, "Sub-folder", "target_folder", known, "Its own sub-folders are included.")


def model(snapshot: Snapshot) -> None:
    options = {name: words.MODELS.get(name, name) for name in ("detectors", "clmfl", snapshot.settings.model)}
    hint = "Makes the suggestions, but not the guesses. Only Detectors gives honest percentages, and reads names."
    _choice(snapshot.settings, "Model for suggestions", "model", options, hint)
    if snapshot.collection.features.text and snapshot.settings.model != "detectors":
        st.warning(
            "This model does not read names or meanings. It suggests only what "
            "labelled photos have. Choose Detectors to get the rest back."
        )


def encoders(snapshot: Snapshot) -> None:
    workspace = state.workspace()
    is_busy = indexing_line(workspace) is not None
    if choice := choose_features(snapshot.settings.features, snapshot.collection.kinds, is_busy):
        change_settings(workspace.project, **choice.settings)
        start_indexing(workspace, choice.downloads)
        st.rerun()


def round_size(snapshot: Snapshot) -> None:
    hint = "The next round is picked with what the model has learned from this one."
    st.number_input("Photos in a round", 2, 500, None, step=5, help=hint, **bound(snapshot.settings, "round_size"))


def overlap(snapshot: Snapshot) -> None:
    shares = {share: f"{share}%" for share in (0, 5, 10, 20, 50, 100)}
    title = "Overlap: photos that a second person labels too"
    _choice(snapshot.settings, title, "overlap", shares, "It holds from the next photo on.")


def checks(snapshot: Snapshot) -> None:
    options = {Checks.AUTO: "Few; in a study, half until 60", Checks.HALF: "Always half", Checks.NONE: "None"}
    hint = "Photos drawn at random to measure the model. Without them, or a reference, there are no curves."
    _choice(snapshot.settings, "Check photos", "checks", options, hint)


def study(snapshot: Snapshot) -> None:
    hint = "Progress then leads with the curves against random photos, and every round is picked by the strategy."
    title = "This is a study"
    st.toggle(title, help=hint, **bound(snapshot.settings, "is_study"))


def goal(snapshot: Snapshot) -> None:
    def save() -> None:
        if st.session_state.goal is None:
            return
        with plain_errors():
            set_goal(state.workspace().project, round(st.session_state.goal / 100, 4))

    hint = "The collection is finished once random checks show that it is at least this right."
    st.session_state.goal = 100 * snapshot.settings.goal
    st.number_input("Your goal, in %", 1.0, 100.0, None, step=0.5, format="%g", help=hint, key="goal", on_change=save)


def curves_model(snapshot: Snapshot) -> None:
    options = {name: words.MODELS[name] for name in ("clmfl", "detectors", "clm", "rlm")}
    hint = (
        "CLMFL is the 2004 paper's model, and picks the photos in any case. CLM and RLM are that paper's baselines. "
        "Detectors is the model that the account uses; its curves leave out the help of names."
    )
    _choice(snapshot.settings, "Draw the curves of", "curves_model", options, hint)


def _choice(settings: Settings, title: str, name: str, options: Mapping[Any, str], hint: str) -> None:
    st.selectbox(title, list(options), format_func=options.__getitem__, help=hint, **bound(settings, name))


def bound(settings: Settings, name: str) -> dict[str, Any]:
    """The arguments that tie a widget to a setting. The project holds the value, so every tab shows the same.

    A number that is emptied comes back. Its widget needs a `value` of None, or Streamlit puts its least in instead.
    """
    key = f"setting-{name}"
    st.session_state[key] = getattr(settings, name)

    def save() -> None:
        if st.session_state[key] is None:
            return
        with plain_errors():
            change_settings(state.workspace().project, **{name: st.session_state[key]})

    return {"key": key, "on_change": save}
