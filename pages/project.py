import streamlit as st

from annotator.ui import settings, state
from annotator.ui.words import as_typed, indexing_line
from annotator.workflow import exporting
from annotator.workflow.indexing import status
from annotator.workflow.predictions import automatic_keywords

workspace = state.workspace()
project = workspace.project


@st.fragment(run_every=1)
def indexing_progress() -> None:
    if not (line := indexing_line(workspace.indexing)) or line["share"] is None:
        st.rerun()
    st.progress(line["share"], line["text"])


st.title("Project")
st.text(f"Photos: {project.folder}\nLabels: {project.directory}")
counts = status(project)
unreadable = counts.pop("unreadable")
for column, (name, count) in zip(st.columns(len(counts)), counts.items(), strict=True):
    column.metric(name.replace("_", " ").capitalize(), f"{count:,}", border=True)
if workspace.indexing and workspace.indexing.running:
    indexing_progress()
else:
    if workspace.indexing and workspace.indexing.error:
        st.error(as_typed(workspace.indexing.error))
    st.button("Look for new photos", on_click=workspace.start_indexing, icon=":material/refresh:")
if unreadable:
    st.subheader(f"Unreadable files: {len(unreadable):,}")
    st.dataframe(unreadable, hide_index=True)

st.subheader("Rounds")
for column, widget in zip(
    st.columns(4), (settings.strategy, settings.targets, settings.round_size, settings.checks), strict=True
):
    with column:
        widget()


def every_photo() -> bytes:
    automatic = automatic_keywords(workspace.learner(), project.history.ledger())
    return exporting.as_bytes(exporting.as_text(project, "csv", automatic), "csv")


st.download_button(
    "Download every photo's keywords", every_photo, "keywords.csv", "text/csv", icon=":material/download:"
)
