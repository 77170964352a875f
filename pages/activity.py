import streamlit as st

from annotator.ui import state
from annotator.ui.panels import activity

project = state.workspace().project
person = state.person()

st.title("Activity")
whose = "any of them" if person.is_owner else "your own"
st.caption(f"Every action in this project, newest first. You can undo or redo {whose}, after a look at what changes.")
wanted = activity.filters(project)
activity.undo_all_button(project, person, wanted)
activity.listing(project, person, wanted)
