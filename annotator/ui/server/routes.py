"""The routes that the JavaScript components call. Each parses a request, calls one function, and sends its reply."""

import mimetypes
from collections.abc import Callable
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from annotator.errors import AnnotatorError
from annotator.locations import STATIC
from annotator.people import Person
from annotator.ui import state
from annotator.ui.server import gallery_routes, label_routes, start_routes, where_routes
from annotator.workflow.indexing.pictures import SIDES
from annotator.workflow.live.scheduling import shown_picture

mimetypes.add_type("text/javascript", ".js")  # Windows may have another type on record, which stops modules loading
mimetypes.add_type("text/css", ".css")
_NAMED_FAULTS = 5


class Call:
    """A route that takes and gives JSON. Its function's annotations declare both, for the JavaScript side too."""

    def __init__(self, function: Callable[[Any, Person], Any]) -> None:
        hints = get_type_hints(function)
        self.request = hints["request"]
        self.reply = hints["return"]
        self._function = function
        self._requests: TypeAdapter[Any] = TypeAdapter(self.request)
        self._replies: TypeAdapter[Any] = TypeAdapter(self.reply)

    async def endpoint(self, http: Request) -> Response:
        try:
            request = self._requests.validate_json(await http.body())
        except ValidationError as error:
            return PlainTextResponse(_faults(error), 400)
        try:
            reply = await run_in_threadpool(self._function, request, state.person(http.cookies))
        except AnnotatorError as error:
            return PlainTextResponse(str(error), 409)
        return Response(self._replies.dump_json(reply), media_type="application/json")


def _faults(error: ValidationError) -> str:
    """A line for each wrong field, such as `answers.0.seconds: Input should be a finite number`."""
    lines = []
    for fault in error.errors()[:_NAMED_FAULTS]:
        field = ".".join(map(str, fault["loc"])) or "request"
        lines.append(f"{field}: {fault['msg'].removeprefix('Value error, ')}")
    return "\n".join(lines)


def _photo(request: Request) -> Response:
    size = request.path_params["size"]
    if size not in SIDES:
        return PlainTextResponse(f"The sizes are {', '.join(SIDES)}.", 404)
    try:
        jpeg = shown_picture(state.workspace(), request.path_params["photo"], size)
    except AnnotatorError as error:
        return PlainTextResponse(str(error), 404)
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=300"})


CALLS = {
    "label": Call(label_routes.sync),
    "suggest": Call(label_routes.suggest),
    "place": Call(label_routes.place),
    "search": Call(gallery_routes.find),
    "tiles": Call(gallery_routes.describe),
    "detail": Call(gallery_routes.detail),
    "sweep": Call(gallery_routes.sweep),
    "guide": Call(gallery_routes.guide),
    "where": Call(where_routes.light),
    "close_ups": Call(where_routes.close_ups),
    "undo_preview": Call(gallery_routes.preview_undo),
    "change": Call(gallery_routes.change),
    "findings": Call(start_routes.findings),
    "pace": Call(start_routes.pace),
    "start": Call(start_routes.start),
    "download_again": Call(start_routes.download_again),
    "go_on_without": Call(start_routes.go_on_without),
}
ROUTES = [
    Route("/annotator/photo/{photo:int}/{size}", _photo),
    *(Route(f"/annotator/{name}", call.endpoint, methods=["POST"]) for name, call in CALLS.items()),
    Mount("/annotator/static", StaticFiles(directory=STATIC)),
]
