"""The routes that the JavaScript components call. They are internal: both ends change together."""

import mimetypes
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from annotator.errors import AnnotatorError
from annotator.locations import STATIC
from annotator.ui import state
from annotator.ui.server import gallery_routes as gallery_api
from annotator.ui.server import label_routes as label_api
from annotator.workflow.indexing.pictures import SIDES, picture
from annotator.workflow.labelling.search import Query
from annotator.workflow.people import Person

mimetypes.add_type("text/javascript", ".js")  # Windows may have another type on record, which stops modules loading


def _photo(request: Request) -> Response:
    if (size := request.path_params["size"]) not in SIDES:
        return PlainTextResponse(f"The sizes are {', '.join(SIDES)}.", 404)
    try:
        jpeg = picture(state.workspace().project, request.path_params["photo"], size)
    except AnnotatorError as error:
        return PlainTextResponse(str(error), 404)
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=300"})


def _call(name: str, question: type, answer: Callable[[Any, Person], Any]) -> Route:
    """A JSON request, checked against the dataclass `question`, and answered off the event loop."""
    adapter: TypeAdapter[Any] = TypeAdapter(question)

    async def endpoint(request: Request) -> Response:
        try:
            asked = adapter.validate_json(await request.body())
            return JSONResponse(await run_in_threadpool(answer, asked, state.person(request.cookies)))
        except ValidationError as error:
            return PlainTextResponse(str(error), 400)
        except AnnotatorError as error:
            return PlainTextResponse(str(error), 409)

    return Route(f"/annotator/{name}", endpoint, methods=["POST"])


ROUTES = [
    Route("/annotator/photo/{photo:int}/{size}", _photo),
    _call("label", label_api.Sync, label_api.sync),
    _call("suggest", label_api.Ticks, label_api.suggest),
    _call("search", Query, gallery_api.find),
    _call("tiles", gallery_api.Photos, gallery_api.tiles),
    _call("detail", gallery_api.Photos, gallery_api.detail),
    _call("sweep", gallery_api.Sweep, gallery_api.sweep),
    _call("change", gallery_api.Change, gallery_api.change),
    Mount("/annotator/static", StaticFiles(directory=STATIC)),
]
