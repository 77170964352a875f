"""Who may reach the server at all."""

import html
from string import Template
from urllib.parse import quote, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from annotator.locations import STATIC
from annotator.ui import state, streamlit_internals
from annotator.ui.server.access import Access, name_problem, tidy_name

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_COOKIE_SECONDS = 90 * 24 * 3600


class Gate:
    """Middleware that stands before every route.

    Another site's page can neither call in nor, by pointing its own name at this machine, read from here.
    A shared project wants its secret from everybody: behind a proxy, every request looks local.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        instead = None if scope["type"] == "lifespan" else _instead(HTTPConnection(scope))
        if instead is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await instead(scope, receive, send)


def _instead(connection: HTTPConnection) -> Response | None:
    """What to answer in place of the app, if anything."""
    host = connection.headers.get("host", "")
    origin = connection.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != host:
        return _refusal()
    access = state.access
    if access is None:
        return None if urlsplit(f"//{host}").hostname in _LOOPBACK else _refusal()
    held = connection.cookies.get(access.cookie, "")
    secret = connection.query_params.get("secret", "")
    if access.admits(secret):
        # An owner who tries the guests' link stays the owner.
        return _home_with_cookie(connection, access.cookie, held if held == access.owner else secret)
    if person := access.person(connection.cookies):
        return _refusal() if streamlit_internals.is_upload(connection.url.path) and not person.is_owner else None
    is_page = "text/html" in connection.headers.get("accept", "") or connection.url.path == "/"
    return _ask_name(connection, access) if access.admits(held) and is_page else _refusal()


def _ask_name(connection: HTTPConnection, access: Access) -> Response:
    name = tidy_name(connection.query_params.get("name", ""))
    problem = name_problem(name)
    if not problem:
        return _home_with_cookie(connection, access.name_cookie, quote(name, safe=""))
    form = Template((STATIC / "shared" / "welcome.html").read_text(encoding="utf-8"))
    return HTMLResponse(form.substitute(problem=html.escape(problem) if "name" in connection.query_params else ""))


def _home_with_cookie(connection: HTTPConnection, name: str, value: str) -> Response:
    response = RedirectResponse("/", 303)
    response.set_cookie(name, value, _COOKIE_SECONDS, httponly=True, secure=connection.url.scheme == "https")
    return response


def _refusal() -> Response:
    return PlainTextResponse("Open the link that Annotator printed.", 403)
