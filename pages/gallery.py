import streamlit as st

from annotator.ui import state
from annotator.ui.panels import gallery
from annotator.ui.server.gallery_routes import GalleryStart, GalleryView

asked = st.query_params
start = GalleryStart(asked.to_dict(), sweep=asked.get("sweep", ""), guided="guided" in asked)
gallery.show(state.snapshot(), GalleryView.GALLERY, start)
