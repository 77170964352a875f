"""Navigation. `annotator demo` and `annotator open` serve this app."""

import streamlit as st
from starlette.middleware import Middleware

from annotator.ui import state
from annotator.ui.dialogs import NoErrorDialogs
from annotator.ui.frame import page, show
from annotator.ui.gate import Gate
from annotator.ui.routes import ROUTES


def main() -> None:
    pages = [
        page("label", "Label", "sell", default=True),
        page("progress", "Progress", "trending_up"),
        page("gallery", "Gallery", "photo_library"),
        page("keywords", "Keywords", "label"),
        page("review", "Review", "fact_check"),
        page("team", "Team", "group"),
    ]
    if state.person().is_owner:
        pages += [page("experiments", "Experiments", "science"), page("project", "Project", "folder")]
    show(pages)


app = st.App(main, routes=ROUTES, middleware=[Middleware(Gate), Middleware(NoErrorDialogs)])
