"""The one project that this server has open. It is set before the first request, and never changes."""

from collections.abc import Mapping

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.people import Person, owner_name
from annotator.ui.server.access import Access
from annotator.workflow.demo import open_demo
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.workspace import Workspace

access: Access | None = None
"""Set where the project is shared."""
_workspace: Workspace | None = None


def use(opened: Workspace, shared: Access | None = None) -> None:
    global _workspace, access
    _workspace = opened
    access = shared


def use_demo_unless_open() -> None:
    """For `streamlit run app.py`, which names no folder."""
    if _workspace is None:
        use(Workspace(open_demo(), is_demo=True))


def workspace() -> Workspace:
    assert _workspace is not None, "app.py opens a project before it serves"
    return _workspace


def snapshot() -> Snapshot:
    """A page or a route calls this once, and passes the result down."""
    return workspace().snapshot()


def person(cookies: Mapping[str, str] | None = None) -> Person:
    """The person at the browser with these cookies; by default, at the one that this page is being drawn for."""
    if not access:
        return Person(owner_name(), is_owner=True)
    found = access.person(st.context.cookies if cookies is None else cookies)
    if found is None:
        raise AnnotatorError("Open the link that Annotator printed.")
    return found
