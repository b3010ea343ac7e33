"""The routes that describe the service."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from app.catalogue import Methods, methods
from app.service.engine import engine_of
from app.service.monitoring import exposition
from app.service.openapi import responses
from app.service.refusals import index_damaged
from app.service.replies import json_reply
from app.service.schemas import Health
from app.starter import WITHOUT_CORPUS
from compositionality import __version__
from compositionality.options import Preset
from compositionality.results import Notice
from compositionality.store import IndexInfo

router = APIRouter(tags=["Service"])


@router.get("/methods", summary="List the metrics", responses=responses(Methods, 401, 422, 503))
async def list_methods(
    request: Request,
    preset: Annotated[Preset | None, Query(description="By default, the service's own.")] = None,
) -> Response:
    """Each metric's meaning, formula, range, direction and source, as the preset computes it."""
    return json_reply(methods(preset or engine_of(request).config.scoring.preset))


@router.get(
    "/index", summary="Describe the index", responses=responses((IndexInfo, Notice), 401, 503)
)
async def describe_index(request: Request) -> Response:
    """What was read, how it was indexed, and the fingerprint that stands in signatures.

    A service with no corpus gives the notice `no_corpus`.
    """
    engine = engine_of(request)
    return json_reply(engine.current.scorer.info if engine.index else WITHOUT_CORPUS)


@router.head("/health", include_in_schema=False)
@router.get("/health", summary="Check the service", responses=responses(Health, 503))
async def health(request: Request) -> Response:
    """Needs no key, and waits in no queue. It fails while a file of the index is not as built."""
    engine = engine_of(request)
    if engine.is_damaged:
        raise index_damaged()
    return json_reply(Health("ok", __version__, bool(engine.config.api_key), bool(engine.index)))


@router.get(
    "/metrics",
    summary="Metrics for Prometheus",
    response_class=PlainTextResponse,
    responses=responses(None, 401),
)
def prometheus_metrics() -> Response:
    """Requests, their times, the queues and the cache, summed over all workers."""
    return Response(exposition(), media_type=CONTENT_TYPE_LATEST)
