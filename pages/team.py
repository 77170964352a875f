from urllib.parse import urlencode

import streamlit as st

from annotator.ui import state
from annotator.ui.panels import gallery, settings, sharing
from annotator.ui.server.gallery_routes import GalleryView
from annotator.ui.words import as_typed, when
from annotator.wording import counted
from annotator.workflow.gallery.filters import PhotoState
from annotator.workflow.history import team
from annotator.workflow.vocabulary.classes import noun_of

_REFRESH_SECONDS = 3
_ROWS_IN_VIEW = 6

snapshot = state.snapshot()
person = state.person()


def name_of(who: str) -> str:
    return f"[{as_typed(who)}](activity?{urlencode({'who': who})})" if person.is_owner else as_typed(who)


@st.fragment(run_every=_REFRESH_SECONDS)
def people() -> None:
    rows = [
        {
            "Name": name_of(contribution.who),
            "Photos labelled": f"{contribution.labels:,}",
            "Yes-or-no answers": f"{contribution.partial:,}",
            "Seconds a photo": "" if contribution.seconds is None else f"{contribution.seconds:.1f}",
            "Last active": when(contribution.latest),
        }
        for contribution in team.contributions(state.snapshot().ledger)
    ]
    if not rows:
        st.caption("Each person's count and pace appear here after their first label.")
        return
    st.table(rows, hide_index=True, border="horizontal")
    work = " A name leads to that person's work, which you can take back." if person.is_owner else ""
    st.caption(f"Yes-or-no answers come from the Gallery and sweeps. Seconds are the median on the Label page.{work}")


@st.fragment(run_every=_REFRESH_SECONDS)
def agreement() -> None:
    latest = state.snapshot()
    noun = noun_of(latest.ledger)
    rows = team.agreement(latest.ledger)
    if not rows:
        way = "choose an overlap" if person.is_owner else "the owner sets how often that happens"
        st.caption(f"It appears here, per {noun}, once two people have labelled the same photos: {way}.")
        return
    cells = [
        {
            noun.capitalize(): as_typed(row.keyword),
            "Krippendorff's α": "always given" if row.alpha is None else f"{row.alpha:.2f}",
            "Photos given it": f"{row.given:,}",
            "Of those, in dispute": f"{row.in_dispute:,}",
        }
        for row in rows
    ]
    st.table(cells, hide_index=True, border="horizontal", height=250 if len(rows) > _ROWS_IN_VIEW else "content")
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
