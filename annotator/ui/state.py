"""The one project that this server has open. It is set before the first request; only the guests' link changes."""

from collections.abc import Mapping

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.people import Person, owner_name
from annotator.ui.server.access import RENEWED, Access
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.demo import open_demo
from annotator.workflow.workspace import Workspace

access: Access | None = None
"""None in the demo, which has no secret."""
public_address = ""
"""Where other machines reach the server."""
_workspace: Workspace | None = None


def use(opened: Workspace, secrets: Access | None = None) -> None:
    global _workspace, access
    _workspace = opened
    access = secrets


def renew_guests_link() -> None:
    global access
    assert access is not None, "only a shared project has a link"
    access = access.renewed(workspace().project.directory)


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
        raise AnnotatorError(RENEWED)
    return found
