"""What is around every page."""

import contextlib
from collections.abc import Iterator
from typing import Any

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.locations import STATIC
from annotator.ui import state
from annotator.ui.panels import navigation
from annotator.ui.streamlit_internals import STYLE
from annotator.ui.words import as_typed
from annotator.workflow.live.new_photos import look_for_new_photos
from annotator.workflow.live.scheduling import keep_up


def go_to(name: str, **query: str) -> None:
    st.switch_page(navigation.page(name), query_params=query)


def show() -> None:
    st.set_page_config(page_title="Annotator", page_icon=STATIC / "shared" / "icon.svg", layout="wide")
    st.html(STATIC / "shared" / "frame.css")
    st.html(STYLE)
    project = state.workspace().project
    with contextlib.suppress(AnnotatorError):  # the page itself reports it
        keep_up(state.workspace(), state.snapshot())  # the look at the file restores that if need be
    look_for_new_photos(state.workspace())
    if project.restored and state.person().is_owner and st.session_state.get("warned") != project.restores:
        st.session_state.warned = project.restores
        st.toast(as_typed(project.restored), icon=":material/restore:", duration="infinite")
    with plain_errors():
        current = navigation.current_page()
        if current.url_path:  # the Label page has none, and sends its own
            _send_waiting_answers()
        current.run()


def _send_waiting_answers() -> None:
    """Send, and mention, the answers that the Label page has left in this browser."""
    identity = state.workspace().project.settings.read().identity
    component("waiting", project=identity, who=state.person().name)


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """Show an error as the sentence that the command line prints. The rest of the page stays."""
    try:
        yield
    except AnnotatorError as error:
        st.error(as_typed(error), icon=":material/error:")


def component(name: str, **data: Any) -> str | None:
    """Mount static/NAME.js on static/NAME.html. It talks to the routes itself, so no click waits for a rerun.

    Returns the destination that it has asked to go on to, if any.
    """
    mount = st.components.v2.component(
        name,
        html=(STATIC / name / f"{name}.html").read_text(encoding="utf-8"),
        css="".join((STATIC / f"{part}.css").read_text(encoding="utf-8") for part in ("shared/base", f"{name}/{name}")),
        # Streamlit takes a single line with a slash in it for the path of a file.
        js=f"const module = await import(location.origin + '/annotator/static/{name}/{name}.js');\n"
        "export default module.mount;",
    )
    onward: str | None = mount(key=name, data=data, on_onward_change=lambda: None).get("onward")
    return onward
