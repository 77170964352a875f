"""All that we use of Streamlit beyond its documented interface. Check each part before allowing a newer version."""

from collections.abc import Iterator
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.navigation.page import StreamlitPage as StreamlitPage
from streamlit.web.bootstrap import load_config_options

STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.25rem 1.75rem 0.5rem; }
@media (max-width: 40rem) { [data-testid="stMainBlockContainer"] { padding-inline: 1rem; } }
@media (max-width: 62rem) { .st-key-halves > * > * > [data-testid="stColumn"] { min-width: 100%; } }
[data-testid="stHeader"] { background: var(--page); }
[data-testid="stCaptionContainer"] { opacity: 0.8; }
button[data-variant="segmented_control"][data-selected] p { color: CanvasText; font-weight: 600; }
[data-testid="stElementContainer"]:has(script) { display: none; }
</style>"""
"""The rules that name Streamlit's own elements."""


def configure(config: dict[str, Any], overrides: dict[str, Any]) -> None:
    """Apply the tables of a config.toml, which Streamlit would read from the working folder alone."""
    load_config_options(dict(_flattened(config)) | overrides)


def is_upload(path: str) -> bool:
    """Whether a request carries a file for `st.file_uploader`."""
    return "/upload_file" in path


class NoErrorDialogs:
    """Middleware that keeps Streamlit's "Connection error" dialog shut.

    The dialog would take the keyboard in the middle of a word, though the Label page goes on without its server.
    Only this reply can switch it off, and no option changes the reply.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") == "/_stcore/host-config":
            reply = JSONResponse({"allowedOrigins": [], "metricsUrl": "", "blockErrorDialogs": True})
            await reply(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
