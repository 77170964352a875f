"""Serve app.py."""

import contextlib
import errno
import runpy
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Callable

import uvicorn

from annotator.errors import AnnotatorError
from annotator.locations import BUNDLED
from annotator.ui import state, streamlit_internals
from annotator.ui.server.access import Access
from annotator.workflow.learning.learned import store_checkpoint
from annotator.workflow.workspace import Workspace

_LOOPBACK_OF_ANY = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}
_LOOP = "asyncio:SelectorEventLoop"
"""The same on every system. Windows would get another, on which the server is not tested."""


def listen(host: str, port: int) -> socket.socket:
    """The socket to serve on. It is taken before any other work, so that a busy port is reported at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise AnnotatorError(
                f"Port {port} is in use. Stop the program that has it.", in_terminal="Or choose another with --port."
            ) from error
        raise AnnotatorError(
            f"Cannot listen on {host}, port {port}: {error.strerror}.",
            in_terminal="If the system reserves that port, choose another with --port.",
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    workspace: Workspace,
    listener: socket.socket,
    announce: Callable[[dict[str, str]], None],
    browser: bool,
    share: bool,
) -> None:
    """Serve the app until Ctrl+C."""
    host, port = listener.getsockname()[:2]
    config = tomllib.loads((BUNDLED / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    own = {"server.address": host, "server.port": port, "client.showErrorDetails": "none" if share else "full"}
    streamlit_internals.configure(config, own)
    state.use(workspace, Access.kept_in(workspace.project.directory) if share else None)
    app = runpy.run_path(str(BUNDLED / "app.py"))["app"]
    links = _links(host, port, state.access)
    state.public_address = links.get("share", "").partition("?")[0]
    announce(links)
    if browser:
        threading.Thread(target=webbrowser.open, args=[links["address"]], daemon=True).start()
    server = uvicorn.Server(uvicorn.Config(app, loop=_LOOP, log_level="warning", timeout_graceful_shutdown=2))
    with contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
    workspace.jobs.stop(seconds=3)
    store_checkpoint(workspace.snapshot())


def _links(host: str, port: int, access: Access | None) -> dict[str, str]:
    """The owner's address and, if the project is shared, the guests'."""
    if host in _LOOPBACK_OF_ANY:
        own = _LOOPBACK_OF_ANY[host]
        public = socket.gethostname()
    else:
        own = public = f"[{host}]" if ":" in host else host
    if not access:
        return {"address": f"http://{own}:{port}/"}
    return {
        "share": f"http://{public}:{port}/?secret={access.guest}",
        "address": f"http://{own}:{port}/?secret={access.owner}",
    }
