import streamlit as st

from annotator.ui import state
from annotator.ui.panels import gallery
from annotator.ui.server.gallery_routes import GalleryView
from annotator.workflow.live.scheduling import follow_files

workspace = state.workspace()
if not workspace.results.collection.is_large:  # a browser keeps its tiles, so it would not meet a changed file
    follow_files(workspace, patience=5)

gallery.show(state.snapshot(), GalleryView.GALLERY, st.query_params.to_dict())
