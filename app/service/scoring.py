"""The routes that score phrases and read phrase lists."""

from collections.abc import AsyncGenerator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from app.exports import scores_writer
from app.service.dictionaries import chosen
from app.service.engine import engine_of
from app.service.monitoring import PHRASES
from app.service.openapi import TEXT, WITH_BODY, request_body, responses
from app.service.replies import Stream, accepted_output, download, json_reply
from app.service.schemas import Phrases, ScoreRequest, Scores, check_count, parse, refuse_field
from compositionality.errors import InputError

SLICE = 10
"""Up to this many phrases are a small request. A batch is scored this many at a time."""

EXAMPLES: dict[str, dict[str, Any]] = {
    "Several phrases": {"phrases": ["red tape", "red car", "kicked the bucket"]},
    "One phrase, with the evidence": {"phrase": "red tape", "explain": True},
    "Only the score": {"phrases": ["couch potato", "wooden table"], "metrics": ["score"]},
    "The ranked lists, with your own substitute": {
        "phrase": "red tape",
        "metrics": ["pearson", "chebyshev"],
        "substitutes": {"red": "blue"},
        "preset": "paper",
        "list_length": 500,
    },
}

router = APIRouter(tags=["Phrases"])


@router.post(
    "/compositionality",
    summary="Score phrases",
    responses=responses(Scores, *WITH_BODY, texts=("text/csv",)),
    openapi_extra=request_body(ScoreRequest, EXAMPLES),
)
async def score(
    request: Request,
    output: Annotated[
        Literal["json", "csv"] | None, Query(description="By default, by `Accept`.")
    ] = None,
) -> Response:
    """How far each phrase means what its words mean, from 0 (idiomatic) to 1 (literal).

    Results keep the request's order and length. A metric that cannot be had is null, with a
    `reason`. The answer to a batch is sent while it is being scored.
    """
    engine = engine_of(request)
    asked = parse(ScoreRequest, await request.body())
    phrases = asked.all_phrases()
    check_count(len(phrases), engine.config.max_phrases, "phrases")
    scorer = engine.current.scorer
    dictionaries = chosen(engine.current.dictionaries, asked.dictionaries)
    settings = replace(engine.settings, **asked.choices(), dictionaries=dictionaries)
    form = output or accepted_output(request)
    writer = scores_writer(form, scorer.signature(settings), settings)
    headers = {"Vary": "Accept", **(download("scores.csv") if form == "csv" else {})}

    def piece(start: int) -> bytes:
        results = scorer.score_many(phrases[start : start + SLICE], settings)
        PHRASES.inc(len(results))
        head = writer.head if start == 0 else b""
        tail = writer.tail if start + SLICE >= len(phrases) else b""
        return head + writer.rows(results, first=start == 0) + tail

    if len(phrases) <= SLICE:
        body = await engine.small.run(request, partial(piece, 0))
        return Response(body, headers=headers, media_type=writer.media_type)

    async def pieces() -> AsyncGenerator[bytes]:
        with engine.batches.place(len(phrases)):
            for start in range(0, len(phrases), SLICE):
                yield await engine.batches.step(request, partial(piece, start))

    return Stream(pieces(), writer.media_type, headers, engine.config.client_timeout)


@router.post(
    "/phrases",
    summary="Read a phrase list",
    responses=responses(Phrases, *WITH_BODY),
    openapi_extra={
        "requestBody": {
            "required": True,
            "description": "The file itself, not a form.",
            "content": {
                "text/plain": {**TEXT, "example": "phrase;note\nred tape;idiom\nred car;literal\n"},
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
            },
        }
    },
)
async def read_phrase_list(
    request: Request,
    name: Annotated[
        str, Query(max_length=255, description="The file's name, for its ending and for messages.")
    ] = "upload",
    column: Annotated[
        str | None, Query(max_length=255, description="The column that holds the phrases.")
    ] = None,
    sheet: Annotated[
        str | None, Query(max_length=255, description="The sheet of a workbook.")
    ] = None,
) -> Response:
    """The phrases of a text, CSV, TSV or Excel file, as `score --file` reads them."""
    from compositionality.tables import TooLargeError, read_phrases

    engine = engine_of(request)
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise refuse_field("unreadable_file", "Send the file itself as the body, not a form.")
    content = await request.body()
    read = partial(read_phrases, content, name=name, column=column or None, sheet=sheet or None)
    try:
        phrases = await engine.lists.run(request, partial(read, max_rows=engine.config.max_phrases))
    except TooLargeError as error:
        raise refuse_field("too_many_phrases", str(error)) from None
    except InputError as error:
        raise refuse_field("unreadable_file", str(error)) from None
    check_count(len(phrases), engine.config.max_phrases, "phrases")
    return json_reply(Phrases(phrases))
