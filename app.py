"""Navigation. `annotator demo` and `annotator open` serve this app."""

import streamlit as st
from starlette.middleware import Middleware

from annotator.ui import state
from annotator.ui.panels import sharing
from annotator.ui.panels.frame import page, show
from annotator.ui.server.gate import Gate
from annotator.ui.server.routes import ROUTES
from annotator.ui.streamlit_internals import NoErrorDialogs


def main() -> None:
    pages = [
        page("label", "Label", "sell", default=True),
        page("progress", "Progress", "trending_up"),
        page("gallery", "Gallery", "photo_library"),
        page("keywords", "Keywords", "label"),
        page("review", "Review", "fact_check"),
        page("team", "Team", "group"),
        page("activity", "Activity", "history"),
    ]
    if state.person().is_owner:
        pages += [page("export", "Export", "download")]
        pages += [page("experiments", "Experiments", "science"), page("project", "Project", "folder")]
    else:
        pages += map(sharing.closed_page, ["export", "experiments", "project"])
        sharing.leave_when_renewed()
    show(pages)


state.use_demo_unless_open()
app = st.App(main, routes=ROUTES, middleware=[Middleware(Gate), Middleware(NoErrorDialogs)])
