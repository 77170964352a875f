"""The Project page's choice of encoders."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from annotator.features.kinds import ENCODERS, offered_kinds
from annotator.project.settings import PRESETS
from annotator.ui import words
from annotator.workflow.live.downloads import FailedDownload, go_on_without, try_again
from annotator.workflow.workspace import Workspace

_INTRODUCTION = (
    "An encoder turns a photo into the numbers that the model learns from. With several switched on, the model sees "
    "the numbers of all of them side by side, each encoder with the same weight. Your labels stay in any case."
)
_WITH_TEXT = "**Understands names.** It suggests before any photo is labelled, and searches by free text."
_TO_THE_PAPER = (
    "To repeat the 2004 paper that this app builds on: its blobs of colour and texture replace the encoders above, "
    "its model (CLMFL) suggests, its strategy picks the photos, and the project becomes a study. "
    "Suggestions get much worse, and names are no longer understood."
)
_FROM_THE_PAPER = "Goes back to DINOv2 and the usual model and strategy, which suggest much better, and ends the study."


@dataclass(frozen=True)
class Choice:
    """What a click asks for."""

    settings: dict[str, Any] = field(default_factory=dict)
    downloads: list[str] = field(default_factory=list)
    """The encoders to fetch."""


def choose_features(chosen: list[str], in_use: list[str], is_indexing: bool) -> Choice | None:
    """Draw a switch for each encoder and one for the presets.

    `chosen` are the features in the settings. `in_use` lags behind them while the photos are indexed.
    """
    st.write(_INTRODUCTION)
    choices = [_encoder(name, chosen, is_indexing) for name in offered_kinds(chosen)]
    st.caption(
        f"Features in use: {words.as_typed(', '.join(in_use))}. "
        "An encoder that you switch on is computed in the background while you label."
    )
    choices.append(_preset(is_paper=chosen == PRESETS["paper"]["features"]))
    return next(filter(None, choices), None)


def offer_ways_on(workspace: Workspace, failure: FailedDownload) -> None:
    st.error(words.as_typed(failure.text))
    with st.container(horizontal=True):
        st.button("Try again", type="primary", on_click=try_again, args=[workspace])
        st.button(failure.without, on_click=go_on_without, args=[workspace])


def _encoder(name: str, chosen: list[str], is_indexing: bool) -> Choice | None:
    encoder = ENCODERS[name]
    is_on = name in chosen
    toggled = _toggled(name, chosen)
    is_the_last = toggled == chosen
    lacks_text_side = is_on and encoder.reads_text and not encoder.is_downloaded and not is_indexing
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{encoder.title}** :green-badge[On]" if is_on else f"**{encoder.title}**")
            if encoder.reads_text:
                st.markdown(_WITH_TEXT)
            st.markdown(encoder.description if is_on else encoder.summary)
            if is_the_last:
                st.caption("It stays on, because a project needs an encoder. Switch another on first.")
            if lacks_text_side:
                st.caption("It is not on this machine, so it reads no further names, meanings or searches.")
        wants_download = lacks_text_side and st.button(f"Download {encoder.title} ({encoder.download_megabytes} MB)")
        is_switched = st.button(f"Switch {encoder.title} {'off' if is_on else 'on'}", disabled=is_the_last)
    if is_switched:
        return Choice({"features": toggled}, downloads=[] if is_on else [name])
    return Choice(downloads=[name]) if wants_download else None


def _preset(is_paper: bool) -> Choice | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        is_clicked = st.button("Use the recommended methods" if is_paper else "Use the 2004 paper's methods")
        st.caption(_FROM_THE_PAPER if is_paper else _TO_THE_PAPER, width="stretch")
    return Choice(PRESETS["default" if is_paper else "paper"]) if is_clicked else None


def _toggled(name: str, chosen: list[str]) -> list[str]:
    """The features with this one added or taken away. The default takes the place of the last."""
    if name not in chosen:
        return [*chosen, name]
    return [kind for kind in chosen if kind != name] or list(PRESETS["default"]["features"])
