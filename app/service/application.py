"""Puts the service together."""

from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.routing import APIRoute

from app.config import Config
from app.service import concordance, idioms, scoring, status, texts, uploads
from app.service.bodies import MAX_NESTING
from app.service.engine import Engine
from app.service.gate import OPEN_PATHS, Gate
from app.service.monitoring import Monitor, start_logging
from app.service.openapi import complete
from app.service.pages import add_pages
from app.service.refusals import handle_refusals
from compositionality import __version__
from compositionality.options import MAX_CHARACTERS

DESCRIPTION = """\
Tells how far an English phrase means what its words mean: "red car" does, "red tape" does not.

Limits: {config.max_phrases:,} phrases, uses or texts a request, {characters} characters a phrase,
{config.max_text_characters:,} characters a text, {config.max_body_bytes:,} bytes a body, and
{nesting} levels of JSON. A busy service answers 503 with `Retry-After`.
"""
ROUTERS = (
    scoring.router,
    concordance.router,
    texts.router,
    uploads.router,
    idioms.router,
    status.router,
)


class _Service(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            complete(super().openapi(), self.state.engine.config)
        return super().openapi()


def create_app(config: Config) -> FastAPI:
    """The service. It opens its index when the server starts it."""
    start_logging()
    engine = Engine(config)
    app = _Service(
        title="compositionality",
        version=__version__,
        description=DESCRIPTION.format(
            config=config, characters=MAX_CHARACTERS, nesting=MAX_NESTING
        ),
        docs_url=None,
        redoc_url=None,
        lifespan=engine.running,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.engine = engine
    for router in ROUTERS:
        app.include_router(router)
    add_pages(app)
    handle_refusals(app)

    # The last added is the first passed: refusals too are logged and carry the CORS headers.
    app.add_middleware(Gate, engine=engine)
    if config.origins():
        app.add_middleware(
            CORSMiddleware,
            allow_origins=config.origins(),
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "Content-Type", "X-API-Key"],
            expose_headers=["Content-Disposition", "Retry-After", "X-Total-Count", "X-Warnings"],
        )
    paths = {r.path for router in ROUTERS for r in router.routes if isinstance(r, APIRoute)}
    app.add_middleware(Monitor, routes=paths | OPEN_PATHS, log_requests=config.request_log)
    return app
