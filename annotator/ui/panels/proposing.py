"""The panel that proposes keywords."""

from collections.abc import Sequence

import streamlit as st

from annotator.features.kinds import ENCODERS, TEXT_KIND, text_kind
from annotator.locations import STATIC
from annotator.ui import state
from annotator.ui.panels.frame import go_to, plain_errors
from annotator.ui.panels.undoing import thumbnail
from annotator.wording import counted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary import proposals
from annotator.workflow.vocabulary.proposals import Proposal

_SHOWN = 40
_PICTURES = 3


def show(snapshot: Snapshot) -> None:
    """Draw the proposals as one list to tick, for the owner."""
    if not snapshot.collection.features.text:
        _offer_text_encoder(snapshot)
        return
    adopted = st.session_state.get("adopted")
    if adopted and adopted <= snapshot.ledger.counts.keys():
        _lead_on(len(adopted))
        return
    st.subheader("Your photos seem to show…", anchor=False)
    with plain_errors():
        with st.spinner("Looking through the photos"):
            shown = proposals.proposed(snapshot, _SHOWN)
        if shown:
            _form(shown)
        else:
            st.caption("There is nothing more to propose.")
    if dropped := snapshot.settings.dropped_proposals:
        label = f"Bring back {counted(len(dropped), 'dropped keyword')}"
        st.button(label, icon=":material/undo:", on_click=proposals.forget_dropped, args=[state.workspace().project])


def _lead_on(adopted: int) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":green[:material/check_circle:] **Adopted {counted(adopted, 'keyword')}.**", width="stretch")
        st.button("Propose more", on_click=st.session_state.pop, args=["adopted", None])
        if st.button("Label photos", type="primary", icon=":material/arrow_forward:"):
            go_to("label")


def _offer_text_encoder(snapshot: Snapshot) -> None:
    if kind := text_kind(snapshot.settings.features):
        st.caption(f"Keywords are proposed here once {ENCODERS[kind].title} has looked at the photos.")
        return
    encoder = ENCODERS[TEXT_KIND]
    st.caption(
        f"The encoder {encoder.title}, a download of {encoder.download_megabytes} MB, can propose keywords for your "
        "photos. Switch it on under Encoders on the Project page."
    )


def _form(shown: Sequence[Proposal]) -> None:
    project = state.workspace().project
    st.caption("Tick those that you want on your list. No photo gets one yet, and the counts of photos are rough.")
    st.html(STATIC / "shared" / "proposals.css")
    with st.form("proposals", border=False):
        ticked = _ticks(shown)
        with st.container(horizontal=True, key="adopting"):
            adopts = st.form_submit_button("Adopt the ticked", type="primary")
            adopts_all = st.form_submit_button(f"Adopt all {len(shown)}")
            drops = st.form_submit_button("Drop the ticked", type="tertiary")
    if (adopts or drops) and not ticked:
        st.toast("Tick some keywords first.")
    elif drops:
        proposals.drop(project, *(proposal.keyword for proposal in ticked))
        st.rerun()
    elif adopts or adopts_all:
        chosen = shown if adopts_all else ticked
        st.session_state.adopted = {proposal.keyword for proposal in chosen}  # first: a second click ends this run
        proposals.adopt(project, state.person().name, chosen)
        st.rerun()


def _ticks(shown: Sequence[Proposal]) -> list[Proposal]:
    """Draw the list, and return what is ticked."""
    ticked = []
    with st.container(key="proposals"):
        for heading, listed in proposals.under_headings(shown).items():
            with st.container(gap="xsmall"):
                st.markdown(f"**{heading}**")
                ticked += [proposal for proposal in listed if _row(proposal)]
    return ticked


def _row(proposal: Proposal) -> bool:
    name = proposal.keyword
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        label = f"{name} &nbsp;:gray[{proposal.photos:,}]"
        is_ticked = st.checkbox(label, key=f"proposal-{name}", help=proposal.meaning or None, width="stretch")
        st.html(f'<div class="strip">{"".join(map(thumbnail, proposal.examples[:_PICTURES]))}</div>', width="content")
    return is_ticked
