import streamlit as st

from annotator.ui import state
from annotator.ui.panels import folders, importing, indexing, settings
from annotator.ui.panels.encoders import offer_ways_on
from annotator.ui.panels.frame import plain_errors
from annotator.ui.words import as_typed
from annotator.wording import counted
from annotator.workflow.indexing.scan import status
from annotator.workflow.jobs import JobKind
from annotator.workflow.live.downloads import failed_download
from annotator.workflow.live.job_lines import indexing_line
from annotator.workflow.live.scheduling import start_indexing
from annotator.workflow.vocabulary.classes import noun_of

workspace = state.workspace()
project = workspace.project
snapshot = workspace.snapshot()

st.title("Project")
st.text(f"Photos: {project.folder}\nLabels: {project.directory}")
facts = status(project)
unreadable = facts["unreadable"]
counts = {name: count for name, count in facts.items() if isinstance(count, int)}
with st.container(key="counts"):
    for name, count in counts.items():
        title = noun_of(snapshot.ledger).plural if name == "keywords" else name.replace("_", " ")
        st.metric(title.capitalize(), f"{count:,}", border=True, height="stretch")
if indexing_line(workspace):
    indexing.progress()
elif download := failed_download(workspace):
    offer_ways_on(workspace, download)
else:
    if failure := workspace.jobs.failure(JobKind.INDEXING, JobKind.DOWNLOAD, JobKind.PLANNING):
        st.error(as_typed(failure))
    st.button("Look for new photos", on_click=start_indexing, args=[workspace], icon=":material/refresh:")
if left_out := facts["left_out"]:
    st.caption(f"Left out: {counted(len(left_out), 'sub-folder')}, such as {as_typed(left_out[0])}. See Folders below.")
if unreadable:
    st.subheader(f"Unreadable files: {len(unreadable):,}")
    st.dataframe(unreadable, hide_index=True)

first = "Import" if "import" in st.query_params else None
tab_names = ["Rounds", "Encoders", "Folders", "Import"]
rounds, encoders, sub_folders, keywords_in = st.tabs(tab_names, default=first, key="tab", on_change="rerun")
with rounds:
    widgets = (settings.model, settings.strategy, settings.targets, settings.round_size, settings.checks)
    for column, widget in zip(st.columns(len(widgets)), widgets, strict=True):
        with column:
            widget(snapshot)
    settings.study(snapshot)
for tab, draw in ((encoders, settings.encoders), (sub_folders, folders.show), (keywords_in, importing.show)):
    if tab.open:
        with tab, plain_errors():
            draw(snapshot)

if counts["duplicates"]:
    with st.expander("Duplicates: each counts as one photo with its original"):
        st.dataframe([{"File": path, "Same as": original} for path, original in project.catalogue.copies()])
