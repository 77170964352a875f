import streamlit as st

from annotator.ui import gallery_api

gallery_api.show("gallery", **{name: st.query_params.get(name, "") for name in ("text", "sweep", "earlier")})
