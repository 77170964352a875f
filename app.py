"""The app that `annotator demo` and `annotator open` serve."""

import streamlit as st
from starlette.middleware import Middleware

from annotator.ui import state
from annotator.ui.panels import frame, sharing
from annotator.ui.server.gate import Gate
from annotator.ui.server.routes import ROUTES
from annotator.ui.streamlit_internals import NoErrorDialogs


def main() -> None:
    if not state.person().is_owner:
        sharing.leave_when_renewed()
    frame.show()


state.use_demo_unless_open()
app = st.App(main, routes=ROUTES, middleware=[Middleware(Gate), Middleware(NoErrorDialogs)])
