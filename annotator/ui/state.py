"""The one project that this server has open."""

import threading
from collections.abc import Mapping

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.ui.server.access import Access
from annotator.workflow.demo import open_demo
from annotator.workflow.labelling.leases import Desk
from annotator.workflow.people import Person, owner_name
from annotator.workflow.workspace import Workspace

access: Access | None = None
"""Set where the project is shared."""
_desk: Desk | None = None
_lock = threading.Lock()


def use(opened: Workspace, shared: Access | None = None) -> None:
    global _desk, access
    _desk, access = Desk(opened), shared


def person(cookies: Mapping[str, str] | None = None) -> Person:
    """At the browser with these cookies; by default, the one that this page is being drawn for."""
    if not access:
        return Person(owner_name(), is_owner=True)
    if not (found := access.person(st.context.cookies if cookies is None else cookies)):
        raise AnnotatorError("Open the link that Annotator printed.")
    return found


def desk() -> Desk:
    with _lock:
        if _desk is None:  # started by `streamlit run app.py`
            use(Workspace(open_demo(), is_demo=True))
    assert _desk
    return _desk


def workspace() -> Workspace:
    return desk().workspace
