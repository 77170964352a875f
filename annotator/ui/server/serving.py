"""Serve app.py."""

import contextlib
import errno
import html
import ipaddress
import runpy
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from annotator.errors import AnnotatorError
from annotator.locations import BUNDLED
from annotator.ui import state, streamlit_internals
from annotator.ui.server.access import Access
from annotator.ui.server.certificates import Certificate
from annotator.ui.server.private import private_path, write_private
from annotator.workflow.workspace import Workspace

_LOOPBACK_OF_ANY = {"0.0.0.0": "127.0.0.1", "::": "::1"}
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
    certificate: Certificate | None,
) -> None:
    """Serve the app until Ctrl+C."""
    host, port = listener.getsockname()[:2]
    config = tomllib.loads((BUNDLED / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    own = {"server.address": host, "server.port": port, "client.showErrorDetails": "none" if share else "full"}
    streamlit_internals.configure(config, own)
    directory = workspace.project.directory
    access = None if workspace.is_demo else Access.kept_in(directory)
    if access and not share:
        access = access.without_guests()
    state.use(workspace, access)
    app = runpy.run_path(str(BUNDLED / "app.py"))["app"]
    own_host = _LOOPBACK_OF_ANY.get(host, host)
    public_host = socket.gethostname() if host in _LOOPBACK_OF_ANY else host
    printed = {}
    if not (certificate or _is_loopback(host)):
        certificate = Certificate.self_made(directory, [public_host, own_host])
        printed["fingerprint"] = certificate.fingerprint
    scheme = "https" if certificate else "http"
    printed["address"] = _link(scheme, own_host, port, access.owner if access else "")
    if access and share:
        printed["share"] = _link(scheme, public_host, port, access.guest)
        state.public_address = _link(scheme, public_host, port)
    announce(printed)
    if browser:
        start = _page_leading_to(printed["address"], directory) if access else printed["address"]
        threading.Thread(target=webbrowser.open, args=[start], daemon=True).start()
    _run(app, listener, certificate)
    workspace.jobs.stop(seconds=3)


def _run(app: ASGIApp, listener: socket.socket, certificate: Certificate | None) -> None:
    config = uvicorn.Config(
        app,
        loop=_LOOP,
        log_level="warning",
        timeout_graceful_shutdown=2,
        ssl_certfile=certificate.path if certificate else None,
        ssl_keyfile=certificate.key if certificate else None,
    )
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback


def _link(scheme: str, host: str, port: int, secret: str = "") -> str:
    name = f"[{host}]" if ":" in host else host
    query = f"?secret={secret}" if secret else ""
    return f"{scheme}://{name}:{port}/{query}"


def _page_leading_to(link: str, directory: Path) -> str:
    """The address of a private file that sends a browser on. Every account can read a browser's command line."""
    path = private_path(directory, "app.html")
    target = html.escape(link)
    write_private(path, f'<meta http-equiv="refresh" content="0;url={target}"><a href="{target}">Open Annotator</a>')
    return path.resolve().as_uri()
