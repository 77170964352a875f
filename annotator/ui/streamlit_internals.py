"""Keep Streamlit's "Connection error" dialog shut. It would take the keyboard in the middle of a word, though the
Label page goes on without its server. Only this reply can switch it off, and no option changes the reply."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class NoErrorDialogs:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_asked = scope.get("path") == "/_stcore/host-config"
        answer = (
            JSONResponse({"allowedOrigins": [], "metricsUrl": "", "blockErrorDialogs": True}) if is_asked else self._app
        )
        await answer(scope, receive, send)
