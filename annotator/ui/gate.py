"""Who may reach the server at all."""

from urllib.parse import urlsplit

from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Gate:
    """Another site's page can neither call in nor, by pointing its own name at this machine, read from here."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_ours(HTTPConnection(scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse("Open the address that Annotator printed.", 403)(scope, receive, send)


def _is_ours(connection: HTTPConnection) -> bool:
    host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    return urlsplit(f"//{host}").hostname in _LOOPBACK and (origin is None or urlsplit(origin).netloc == host)


MIDDLEWARE = [Middleware(Gate)]
