"""The pages outside the app: a guest follows a link, gives or changes a name, or learns that the link is renewed."""

import html
from collections.abc import Mapping
from dataclasses import dataclass
from string import Template
from urllib.parse import quote, unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from annotator.locations import STATIC
from annotator.ui import state
from annotator.ui.server.access import Access, name_problem, tidy_name
from annotator.ui.server.names import Names

NAME_PATH = "/name"
_COOKIE_SECONDS = 90 * 24 * 3600


@dataclass(frozen=True)
class _NameForm:
    template: str
    own_name: str
    """The name that this browser has or had. It is offered, and taken without a question."""
    path: str
    destination: str


def follow_link(request: Request, access: Access) -> Response:
    """Let in a browser that brings a valid secret. If it had an earlier link, it is asked its name again."""
    held = request.cookies.get(access.cookie, "")
    response = RedirectResponse("/", 303)
    # An owner who tries the guests' link stays the owner.
    _set_cookie(request, response, access.cookie, held if held == access.owner else request.query_params["secret"])
    name = request.cookies.get(access.name_cookie)
    if name and not access.admits(held):
        _set_cookie(request, response, access.former_name_cookie, unquote(name))
        response.delete_cookie(access.name_cookie)
    return response


async def ask_name(request: Request, access: Access, names: Names) -> Response:
    former = unquote(request.cookies.get(access.former_name_cookie, ""))
    fields = await _posted(request) or request.query_params
    return await _answer(request, access, names, _NameForm("welcome", former, "/", "/"), fields)


async def change_name(request: Request, access: Access, names: Names, name: str) -> Response:
    # Only a posted form counts, since any site can send a browser to an address.
    return await _answer(request, access, names, _NameForm("rename", name, NAME_PATH, "/team"), await _posted(request))


def renewed_page() -> Response:
    return _page("renewed", 403)


def uninvited_page() -> Response:
    return _page("uninvited", 403)


async def _posted(request: Request) -> dict[str, str]:
    async with request.form(max_files=0) as form:
        return {field: str(value) for field, value in form.items()}


async def _answer(
    request: Request, access: Access, names: Names, form: _NameForm, fields: Mapping[str, str]
) -> Response:
    """The form, the question whether they are the name's bearer, or the way in."""
    if "name" not in fields:
        return _page(form.template, name=form.own_name, problem="")
    name = tidy_name(fields["name"])
    if problem := name_problem(name):
        return _page(form.template, name=form.own_name, problem=problem)
    in_use = await run_in_threadpool(names.in_use, name, state.workspace().project.history)
    if in_use and in_use != form.own_name and "mine" not in fields:
        return _page("taken", name=in_use, back=form.path)
    name = in_use or name
    names.note_present(name)
    response = RedirectResponse(form.destination, 303)
    _set_cookie(request, response, access.name_cookie, name)
    return response


def _page(template: str, status: int = 200, **texts: str) -> Response:
    content = _template(template).substitute({field: html.escape(text) for field, text in texts.items()})
    return HTMLResponse(_template("frame").substitute(content=content), status, {"Cache-Control": "no-store"})


def _template(name: str) -> Template:
    return Template((STATIC / "joining" / f"{name}.html").read_text(encoding="utf-8"))


def _set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    is_secure = request.url.scheme == "https"
    response.set_cookie(name, quote(value, safe=""), _COOKIE_SECONDS, httponly=True, secure=is_secure)
