"""Who may reach the server at all."""

import asyncio
from functools import partial
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotator.ui import state, streamlit_internals
from annotator.ui.server import joining
from annotator.ui.server.access import LOOPBACK, RENEWED, Access
from annotator.ui.server.names import Names

_RECHECK_SECONDS = 0.25


class Gate:
    """Middleware that stands before every route.

    Another site's page can neither call in nor, by pointing its own name at this machine, read from here.
    All but the demo want a secret from everybody: another account's requests look local, and so do a proxy's.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._names = Names()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        match scope["type"]:
            case "http":
                instead = await self._instead(Request(scope, receive))
                await (instead or self._app)(scope, receive, send)
            case "websocket":
                connection = HTTPConnection(scope)
                if _is_admitted(connection):
                    await self._app(scope, partial(_receive_while_admitted, connection, receive), send)
                else:
                    await send({"type": "websocket.close"})
            case _:
                await self._app(scope, receive, send)

    async def _instead(self, request: Request) -> Response | None:
        """What to answer in place of the app, if anything."""
        access = state.access
        if access is None or _is_from_another_site(request):
            return None if _is_admitted(request) else _refusal()
        if access.admits(request.query_params.get("secret", "")):
            return joining.follow_link(request, access)
        person = access.person(request.cookies)
        if person is None:
            return await self._for_nameless(request, access)
        if person.is_owner:
            return None
        self._names.note_present(person.name)
        if request.url.path == joining.NAME_PATH:
            return await joining.change_name(request, access, self._names, person.name)
        return _refusal() if streamlit_internals.is_upload(request.url.path) else None

    async def _for_nameless(self, request: Request, access: Access) -> Response:
        is_page = "text/html" in request.headers.get("accept", "") or request.url.path == "/"
        held = request.cookies.get(access.cookie, "")
        if access.admits(held):
            return await joining.ask_name(request, access, self._names) if is_page else _refusal()
        if access.guest and (held or request.query_params.get("secret")):
            return joining.renewed_page() if is_page else PlainTextResponse(RENEWED, 403)
        return joining.uninvited_page() if is_page else _refusal()


def _is_from_another_site(connection: HTTPConnection) -> bool:
    origin = connection.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != connection.headers.get("host", "")


def _is_admitted(connection: HTTPConnection) -> bool:
    if _is_from_another_site(connection):
        return False
    if state.access is None:
        return urlsplit(f"//{connection.headers.get('host', '')}").hostname in LOOPBACK
    return state.access.person(connection.cookies) is not None


async def _receive_while_admitted(connection: HTTPConnection, receive: Receive) -> Message:
    """A websocket's next message, or its end once the link that it came by is renewed."""
    arriving = asyncio.ensure_future(receive())
    try:
        while True:
            await asyncio.wait([arriving], timeout=_RECHECK_SECONDS)
            if not _is_admitted(connection):
                return {"type": "websocket.disconnect", "code": 1008}
            if arriving.done():
                return arriving.result()
    finally:
        arriving.cancel()


def _refusal() -> Response:
    return PlainTextResponse("Open the link that Annotator printed, or that the project's owner sent you.", 403)
