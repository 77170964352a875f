"""Serve app.py."""

import contextlib
import errno
import runpy
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Callable, Iterator
from typing import Any

import uvicorn
from streamlit.web.bootstrap import load_config_options

from annotator.errors import AnnotatorError
from annotator.locations import BUNDLED
from annotator.ui import state
from annotator.ui.server.access import Access
from annotator.workflow.workspace import Workspace


def listen(host: str, port: int) -> socket.socket:
    """Taken before any other work, so that a busy port is reported at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise AnnotatorError(
                f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            ) from error
        raise AnnotatorError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    workspace: Workspace,
    listener: socket.socket,
    announce: Callable[[dict[str, str]], None],
    browser: bool,
    share: bool,
) -> None:
    """Until Ctrl+C."""
    host, port = listener.getsockname()[:2]
    config = tomllib.loads((BUNDLED / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    own = {"server.address": host, "server.port": port, "client.showErrorDetails": "none" if share else "full"}
    load_config_options(dict(_flattened(config)) | own)
    state.use(workspace, Access.kept_in(workspace.project.directory) if share else None)
    app = runpy.run_path(str(BUNDLED / "app.py"))["app"]
    announce(links := _links(host, port, state.access))
    if browser:
        threading.Thread(target=webbrowser.open, args=[links["address"]], daemon=True).start()
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    with contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
    if workspace.indexing:
        workspace.indexing.cancel()
        workspace.indexing.wait(3)


def _links(host: str, port: int, access: Access | None) -> dict[str, str]:
    own, public = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host), socket.gethostname()
    if not own:
        own = public = f"[{host}]" if ":" in host else host
    if not access:
        return {"address": f"http://{own}:{port}/"}
    return {
        "share": f"http://{public}:{port}/?secret={access.guest}",
        "address": f"http://{own}:{port}/?secret={access.owner}",
    }


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
