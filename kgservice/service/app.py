"""The application: its routes, its limits, and how failures become statuses."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from anyio import to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import PlainTextResponse

from kgservice import __version__
from kgservice.api.kg import KG
from kgservice.errors import InputError, KgError, NotFoundError, TooLargeError
from kgservice.service import conceptnet, routes
from kgservice.service.bodies import MAX_BODY, Failure
from kgservice.service.guard import MAX_WAITING, Guard, refusal
from kgservice.service.metrics import Metrics, Timing

EXPLORER = Path(__file__).parent / "explorer"
STATUSES = {TooLargeError: 413, NotFoundError: 404, InputError: 422, KgError: 503}  # The most specific first.
FAILURES = {
    400: "The body cannot be read",
    401: "The token is missing or wrong",
    403: "Another host's name, or another site's page",
    404: "No such term or run",
    413: "Past a limit of size",
    422: "The input cannot be used",
    429: "Too many requests are waiting",
    503: "Neo4j or a model is not available",
}


def create_app(kg: KG, token: str | None = None) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        redoc_url=None,
        title="kgservice",
        summary="The unstated commonsense between two sentences, and the graph that keeps it.",
        version=__version__,
        lifespan=_lifespan,
        responses={status: {"model": Failure, "description": text} for status, text in FAILURES.items()},
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],  # For the docs. The guard checks it.
        exception_handlers={KgError: _expected, RequestValidationError: _invalid, HTTPException: _refused},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.kg, metrics = kg, Metrics()
    kg.batcher.on_batch = metrics.batches.observe
    app.include_router(routes.router)
    app.include_router(conceptnet.router)
    app.mount("/explorer", StaticFiles(directory=EXPLORER))

    @app.get("/", include_in_schema=False)
    async def explorer() -> FileResponse:
        return FileResponse(EXPLORER / "index.html")

    @app.get("/metrics", tags=["Operation"], response_class=PlainTextResponse)
    async def prometheus() -> Response:
        """Requests by route and status, the sizes of batches, and the process's memory."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY)
    app.add_middleware(Guard, token=token)
    app.add_middleware(Timing, metrics=metrics)
    return app


@asynccontextmanager
async def _lifespan(_app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = 3 * MAX_WAITING  # A thread for all that the guard admits.
    yield


async def _expected(_request: Request, error: KgError) -> Response:
    return refusal(next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error))


async def _invalid(_request: Request, error: RequestValidationError) -> Response:
    problems = error.errors()[:5]
    text = " ".join(f"{'.'.join(map(str, one['loc'][1:] or one['loc']))[:80]}: {one['msg']}." for one in problems)
    return refusal(413 if any(one["type"].endswith("too_long") for one in problems) else 422, text)


async def _refused(request: Request, error: HTTPException) -> Response:
    headers = dict(error.headers or {})
    if "Allow" in headers:  # Starlette names only the methods of the first route with this path.
        alike = (r for r in routes.router.routes if isinstance(r, APIRoute) and r.path_regex.match(request.url.path))
        headers["Allow"] = ", ".join(sorted({method for r in alike for method in r.methods or ()})) or headers["Allow"]
    return refusal(error.status_code, error.detail, headers)
