import streamlit as st

from annotator.ui.server import gallery_routes as gallery_api

gallery_api.show("gallery", **{name: st.query_params.get(name, "") for name in ("text", "sweep", "earlier")})
