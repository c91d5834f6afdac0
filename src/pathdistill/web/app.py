"""The web app: one page that shares the report's views, over the JSON API."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi_offline import FastAPIOffline

from pathdistill._version import __version__
from pathdistill.errors import InputError
from pathdistill.outputs.report import assets
from pathdistill.web import api
from pathdistill.web.config import Config
from pathdistill.web.guard import Guard
from pathdistill.web.jobs import BusyError
from pathdistill.web.reading import UnreadableError

_SECONDS_BETWEEN_SWEEPS = 60

_pages = APIRouter(include_in_schema=False)


def create_app(config: Config) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, api.Services]]:
        services = api.Services(config)
        sweeper = asyncio.create_task(_sweep(services))
        try:
            yield {"services": services}
        finally:
            sweeper.cancel()
            services.close()

    app = FastAPIOffline(
        title="pathdistill",
        summary="Distil a gene list into a few pathway concepts.",
        version=__version__,
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers={InputError: _mend, RequestValidationError: _invalid, BusyError: _busy},
    )
    app.add_middleware(Guard, config=config)
    app.include_router(api.router)
    app.include_router(_pages)
    return app


@_pages.get("/")
def _page() -> Response:
    return HTMLResponse(assets.source("app.html"))


@_pages.get("/app.js")
def _script() -> Response:
    return Response(assets.script("app.js"), media_type="text/javascript")


@_pages.get("/app.css")
def _style() -> Response:
    return Response(assets.style("styles", "app"), media_type="text/css")


async def _sweep(services: api.Services) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        services.expire()


async def _mend(request: Request, error: InputError) -> Response:
    files = {"files": error.files} if isinstance(error, UnreadableError) else {}
    return JSONResponse({"detail": str(error), **files}, 422)


async def _busy(request: Request, error: BusyError) -> Response:
    return JSONResponse({"detail": str(error)}, 429, {"Retry-After": "5"})


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """One sentence for each field, where FastAPI would echo the whole request."""
    causes = (each.get("ctx", {}).get("error") for each in error.errors()[:20])
    if refusals := [str(cause)[:300] for cause in causes if isinstance(cause, InputError)]:
        return JSONResponse({"detail": " ".join(refusals)}, 422)
    problems: dict[str, str] = {}
    for each in error.errors()[:20]:
        place = [part for part in each["loc"][1:] if isinstance(part, str)]
        field = ".".join(place[: 2 if place[:1] == ["options"] else 1]) or "The JSON body"
        problems.setdefault(field[:80], each["msg"])
    detail = " ".join(f"{field}: {message}." for field, message in problems.items())
    return JSONResponse({"detail": f"{detail} The API docs, at /docs, show what is taken."}, 422)
