"""The panel that proposes keywords."""

import time
from collections.abc import Callable
from html import escape

import streamlit as st

from annotator.features.kinds import ENCODERS, TEXT_KIND, text_kind
from annotator.locations import STATIC
from annotator.ui import state
from annotator.ui.panels.frame import plain_errors
from annotator.ui.panels.undoing import thumbnail
from annotator.wording import counted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary import proposals
from annotator.workflow.vocabulary.proposals import Proposal

_SHOWN = 6
_LOOKING_SECONDS = 0.6
"""A click that comes sooner than this after another is the second half of a double click."""


def show(snapshot: Snapshot) -> None:
    """Draw the proposals, each with a button to adopt it and one to drop it. It is for the owner."""
    if not snapshot.collection.features.text:
        _offer_text_encoder(snapshot)
        return
    st.subheader("Your photos seem to show…", anchor=False)
    with plain_errors():
        with st.spinner("Looking through the photos"):
            shown = proposals.proposed(snapshot, _SHOWN)
        _cards(snapshot, shown)


def _offer_text_encoder(snapshot: Snapshot) -> None:
    if kind := text_kind(snapshot.settings.features):
        st.caption(f"Keywords are proposed here once {ENCODERS[kind].title} has looked at the photos.")
        return
    encoder = ENCODERS[TEXT_KIND]
    st.caption(
        f"The encoder {encoder.title}, a download of {encoder.download_megabytes} MB, can propose keywords for your "
        "photos. Switch it on under Encoders on the Project page."
    )


def _cards(snapshot: Snapshot, shown: list[Proposal]) -> None:
    project = state.workspace().project
    who = state.person().name
    if shown:
        st.caption("Adopting adds a keyword to your list and gives it to no photo. The counts are rough.")
    else:
        st.caption("There is nothing more to propose.")
    st.html(STATIC / "shared" / "proposals.css")
    with st.container(key="proposals"):
        for proposal in shown:
            name = proposal.keyword
            with st.container(border=True, gap="xsmall", key=f"proposal-{name}"):
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                    st.html(_title(proposal))
                    _button("Adopt", name, ":material/add:", proposals.adopt, project, who, [proposal])
                    _button("Drop", name, None, proposals.drop, project, name)
                st.html(f'<div class="strip">{"".join(map(thumbnail, proposal.examples))}</div>')
    with st.container(horizontal=True):
        if shown:
            names = "-".join(proposal.keyword for proposal in shown)
            _button("Adopt all shown", names, ":material/done_all:", proposals.adopt, project, who, shown)
        if dropped := snapshot.settings.dropped_proposals:
            label = f"Bring back {counted(len(dropped), 'dropped keyword')}"
            _button(label, "dropped", ":material/undo:", proposals.forget_dropped, project)


def _title(proposal: Proposal) -> str:
    count = f"about {counted(proposal.photos, 'photo')}"
    if 0 < proposal.undescribed < proposal.photos:
        count += f", {proposal.undescribed:,} that no keyword describes"
    return f'<b title="{escape(proposal.meaning)}">{escape(proposal.keyword)}</b><small>{count}</small>'


def _button(label: str, subject: str, icon: str | None, change: Callable[..., None], *arguments: object) -> None:
    """A button whose key names its subject, so that a late click never reaches what has taken its place."""
    st.button(label, f"{label}-{subject}", icon=icon, on_click=_apply, args=(change, *arguments))


def _apply(change: Callable[..., None], *arguments: object) -> None:
    if time.monotonic() < st.session_state.get("proposals_open_at", 0):
        return
    with plain_errors():
        change(*arguments)
    st.session_state.proposals_open_at = time.monotonic() + _LOOKING_SECONDS
