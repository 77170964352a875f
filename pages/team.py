from urllib.parse import urlencode

import streamlit as st

from annotator.ui import state
from annotator.ui.panels import gallery, settings, sharing
from annotator.ui.server.gallery_routes import GalleryView
from annotator.ui.words import when
from annotator.wording import counted
from annotator.workflow.gallery.filters import PhotoState
from annotator.workflow.history import team
from annotator.workflow.vocabulary.classes import noun_of

_REFRESH_SECONDS = 3

snapshot = state.snapshot()
person = state.person()
column = st.column_config.NumberColumn


@st.fragment(run_every=_REFRESH_SECONDS)
def people() -> None:
    rows = []
    for contribution in team.contributions(state.snapshot().ledger):
        row = contribution._asdict() | {"latest": when(contribution.latest)}
        if person.is_owner:
            row["work"] = f"activity?{urlencode({'who': contribution.who})}"
        rows.append(row)
    if not rows:
        st.caption("Each person's count and pace appear here after their first label.")
        return
    st.dataframe(
        rows,
        hide_index=True,
        placeholder="",
        column_config={
            "who": "Name",
            "labels": "Photos labelled",
            "partial": column("Yes-or-no answers", help="From the Gallery and from sweeps"),
            "seconds": column("Seconds a photo", format="%.1f", help="The median on the Label page"),
            "latest": "Last active",
            "work": st.column_config.LinkColumn("Work", display_text="Activity", help="See it, or take it back"),
        },
    )


@st.fragment(run_every=_REFRESH_SECONDS)
def agreement() -> None:
    latest = state.snapshot()
    noun = noun_of(latest.ledger)
    rows = team.agreement(latest.ledger)
    if not rows:
        way = "choose an overlap" if person.is_owner else "the owner sets how often that happens"
        st.caption(f"It appears here, per {noun}, once two people have labelled the same photos: {way}.")
        return
    st.dataframe(
        [row._asdict() for row in rows],
        hide_index=True,
        height=min(250, 36 + 35 * len(rows)),
        placeholder="always given",
        column_config={
            "keyword": noun.capitalize(),
            "alpha": column("Krippendorff's α", format="%.2f"),
            "given": "Photos given it",
            "in_dispute": column("Of those, in dispute", help="Their readers differ, and they are not settled yet"),
        },
    )
    page = noun.plural.capitalize()
    remedy = f"write that on the {page} page" if person.is_owner else "ask the owner to write that down"
    st.caption(
        f"On the {counted(len(team.read_twice(latest.ledger)), 'photo')} that two people labelled. 1 is full agreement "
        f"and 0 is chance. Below about 0.67, agree on what the {noun} means and {remedy}."
    )


st.title("Team")
if not (state.access and state.access.guest):
    st.caption("To label together, start the app with `annotator open FOLDER --share`. The link then appears here.")
elif person.is_owner:
    sharing.guests_link(state.access)
else:
    sharing.own_name(person.name)
tables = st.container(horizontal=True, gap="medium")  # unlike columns, these wrap before a table is cut
with tables.container(width=720):
    st.header("People", anchor=False)
    people()
    if person.is_owner:
        settings.overlap(snapshot)
with tables.container(width=540):
    st.header("Agreement", anchor=False)
    agreement()
st.header("Disagreements to settle" if person.is_owner else "Disagreements for the owner to settle", anchor=False)
gallery.show(snapshot, GalleryView.TEAM, {"state": PhotoState.DISPUTED})
