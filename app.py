"""Navigation. `annotator demo` and `annotator open` serve this app."""

import streamlit as st

from annotator.ui.frame import page, show
from annotator.ui.gate import MIDDLEWARE
from annotator.ui.routes import ROUTES


def main() -> None:
    show(
        [
            page("label", "Label", "sell", default=True),
            page("progress", "Progress", "trending_up"),
            page("experiments", "Experiments", "science"),
            page("project", "Project", "folder"),
        ]
    )


app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE)
