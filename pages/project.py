import streamlit as st

from annotator.ui import state
from annotator.ui.panels import exporting, importing, settings
from annotator.ui.panels.frame import plain_errors
from annotator.ui.words import as_typed, indexing_line
from annotator.workflow.indexing.scan import status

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

first = "Import" if "import" in st.query_params else None
rounds, encoders, keywords_in, keywords_out = st.tabs(
    ["Rounds", "Encoders", "Import", "Export"], default=first, key="tab", on_change="rerun"
)
with rounds:
    widgets = (settings.model, settings.strategy, settings.targets, settings.round_size, settings.checks)
    for column, widget in zip(st.columns(len(widgets)), widgets, strict=True):
        with column:
            widget()
for tab, draw in ((encoders, settings.encoders), (keywords_in, importing.show), (keywords_out, exporting.show)):
    if tab.open:
        with tab, plain_errors():
            draw()

if counts["duplicates"]:
    with st.expander("Duplicates: each counts as one photo with its original"):
        st.dataframe([{"File": path, "Same as": original} for path, original in project.catalogue.copies()])
