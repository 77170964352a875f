"""The Project page's choice of encoders."""

from typing import Any

import streamlit as st

from annotator.features.kinds import ENCODERS
from annotator.project.settings import PRESETS
from annotator.ui import words

_WITH_TEXT = (
    "**Understand keywords by their names.** It suggests a keyword before any photo has it, and searches by free text."
)


def choose_features(chosen: list[str], in_use: list[str]) -> dict[str, Any]:
    """Draw a switch for each encoder and one for the presets. Returns the settings that a click has changed.

    `chosen` are the features in the settings. `in_use` lags behind them while the photos are indexed.
    """
    changes: dict[str, Any] = {}
    st.write("An encoder turns a photo into the numbers that the model learns from. Several are joined.")
    for name in ENCODERS:
        if _switch_is_clicked(name, chosen):
            changes = {"features": _toggled(name, chosen)}
    is_paper = chosen == PRESETS["paper"]["features"]
    hint = "The paper's preset is blobs of image regions, CLMFL and the paper's own strategy. Your labels stay."
    if st.button("Use the recommended methods" if is_paper else "Use the 2004 paper's methods", help=hint):
        changes = PRESETS["default" if is_paper else "paper"]
    st.caption(
        f"Features in use: {words.as_typed(', '.join(in_use))}. "
        "An encoder that you switch on is computed in the background while you label."
    )
    return changes


def _switch_is_clicked(name: str, chosen: list[str]) -> bool:
    encoder = ENCODERS[name]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{encoder.title}** :green-badge[On]" if name in chosen else f"**{encoder.title}**")
            if encoder.reads_text:
                st.markdown(_WITH_TEXT)
            st.markdown(encoder.summary)
        has_no_effect = _toggled(name, chosen) == chosen
        return st.button(
            f"Switch {encoder.title} {'off' if name in chosen else 'on'}",
            disabled=has_no_effect,
            help="A project needs one encoder at least." if has_no_effect else None,
        )


def _toggled(name: str, chosen: list[str]) -> list[str]:
    """The features with this one added or taken away. The default takes the place of the last."""
    if name not in chosen:
        return [*chosen, name]
    return [kind for kind in chosen if kind != name] or list(PRESETS["default"]["features"])
