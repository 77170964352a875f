"""The one project that this server has open."""

import threading

from annotator.workflow.demo import open_demo
from annotator.workflow.desk import Desk
from annotator.workflow.workspace import Workspace

_desk: Desk | None = None
_lock = threading.Lock()


def use(opened: Workspace) -> None:
    global _desk
    _desk = Desk(opened)


def desk() -> Desk:
    with _lock:
        if _desk is None:  # started by `streamlit run app.py`
            use(Workspace(open_demo(), is_demo=True))
    assert _desk
    return _desk


def workspace() -> Workspace:
    return desk().workspace
