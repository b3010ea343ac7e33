"""The routes that find idioms: in a text, and in the corpus."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from app.exports import idioms_file
from app.service.engine import engine_of
from app.service.openapi import LONG_ADDRESS, WITH_BODY, request_body, responses
from app.service.replies import accepted_output, download, json_reply
from app.service.schemas import (
    AnnotateRequest,
    Annotation,
    IdiomsPage,
    IdiomsQuery,
    parse,
    refuse_field,
)

SHORT_TEXT = 1000
"""Up to this many characters, as in a search query, a text is a small request."""
PAGE = 100

EXAMPLES: dict[str, dict[str, Any]] = {
    "A sentence": {"text": "The red car was held up by red tape until it kicked the bucket."},
    "With lists": {
        "text": "Dear {name}, your red car is stuck in red tape.",
        "threshold": 0.3,
        "allow": ["red car"],
        "deny": ["red tape"],
    },
}

router = APIRouter(tags=["Idioms"])


@router.post(
    "/annotate",
    summary="Mark the idioms of a text",
    responses=responses(Annotation, *WITH_BODY),
    openapi_extra=request_body(AnnotateRequest, EXAMPLES),
)
async def annotate_text(request: Request) -> Response:
    """Offsets count code points. A score describes the phrase in general, not that one use."""
    engine = engine_of(request)
    asked = parse(AnnotateRequest, await request.body())
    if len(asked.text) > (limit := engine.config.max_text_characters):
        message = f"The text is over {limit:,} characters. Send it a few paragraphs at a time."
        raise refuse_field("text_too_long", message, "text")
    scorer = engine.current.scorer

    def work() -> Response:
        from compositionality.annotation import annotate

        spans = annotate(scorer, **asked.model_dump(exclude_none=True))
        return json_reply(Annotation(scorer.signature(), spans))

    size = len(asked.text) + sum(map(len, asked.allow + asked.deny))
    lane = engine.small if size <= SHORT_TEXT else engine.texts
    return await lane.run(request, work, len(asked.text))


@router.get(
    "/idioms",
    summary="List the corpus's idioms",
    responses=responses(IdiomsPage, 401, 422, 503, texts=("text/csv", "text/plain")) | LONG_ADDRESS,
)
async def list_idioms(request: Request, query: Annotated[IdiomsQuery, Query()]) -> Response:
    """The corpus's own non-compositional phrases, the most idiomatic first.

    The first request starts the search in the background. Until that ends, the answer is 503
    with the code `discovering` and a `Retry-After` header.
    """
    engine = engine_of(request)
    scorer = engine.current.scorer
    idioms = await engine.idioms.get(request, scorer, query.method, query.filters())
    output = query.output or accepted_output(request)

    def reply() -> Response:
        from compositionality.discovery import signature

        signed = signature(scorer, query.wordnet_phrases)
        listed = idioms[: query.top or None]
        limit = query.limit or (PAGE if output == "json" else len(listed))
        page = listed[query.offset : query.offset + limit]
        if output == "json":
            answer = json_reply(IdiomsPage(signed, len(listed), query.offset, limit, page))
        else:
            kind, name = (
                ("text/csv", "idioms.csv") if output == "csv" else ("text/plain", "synonyms.txt")
            )
            answer = Response(idioms_file(output, page), headers=download(name), media_type=kind)
        answer.headers.update({"X-Total-Count": str(len(listed)), "Vary": "Accept"})
        return answer

    return await engine.small.run(request, reply)
