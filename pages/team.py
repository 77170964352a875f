import streamlit as st

from annotator.ui import state
from annotator.ui.panels import gallery, settings
from annotator.ui.server.gallery_routes import GalleryStart, GalleryView
from annotator.ui.words import when
from annotator.wording import counted
from annotator.workflow.labelling import team
from annotator.workflow.labelling.search import PhotoState

snapshot = state.snapshot()
ledger = snapshot.ledger
column = st.column_config.NumberColumn

st.title("Team")
if not state.access:
    st.caption(
        "To label together, start the app with `annotator open FOLDER --share` and send the link that it prints."
    )
people, agreement = st.columns(2, gap="large")
with people:
    st.header("People", anchor=False)
    if contributions := team.contributions(ledger):
        st.dataframe(
            [row._asdict() | {"latest": when(row.latest)} for row in contributions],
            hide_index=True,
            placeholder="",
            column_config={
                "who": "Name",
                "labels": "Photos labelled",
                "partial": column("Yes-or-no answers", help="From the Gallery and from sweeps"),
                "seconds": column("Seconds a photo", format="%.1f", help="The median on the Label page"),
                "latest": "Last active",
            },
        )
    else:
        st.caption("Each person's count and pace appear here after their first label.")
    if state.person().is_owner:
        settings.overlap(snapshot)
with agreement:
    st.header("Agreement", anchor=False)
    if rows := team.agreement(ledger):
        st.dataframe(
            [row._asdict() for row in rows],
            hide_index=True,
            height=min(250, 36 + 35 * len(rows)),
            placeholder="always given",
            column_config={
                "keyword": "Keyword",
                "alpha": column("Krippendorff's α", format="%.2f"),
                "given": "Photos given it",
                "differing": "Of those, in dispute",
            },
        )
        st.caption(
            f"On the {counted(len(team.read_twice(ledger)), 'photo')} that two people labelled. 1 is full agreement "
            "and 0 is chance. Below about 0.67, agree on what the keyword means and write that on the Keywords page."
        )
    else:
        st.caption("It appears here, per keyword, once two people have labelled the same photos: choose an overlap.")
if rows:
    st.header("Disagreements to settle", anchor=False)
    gallery.show(snapshot, GalleryView.TEAM, GalleryStart(state=PhotoState.DISPUTED))
