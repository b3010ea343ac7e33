"""The route that scores phrases."""

from collections.abc import AsyncGenerator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from app.exports import scores_writer
from app.service.bodies import parse
from app.service.dictionaries import opened
from app.service.engine import engine_of
from app.service.monitoring import PHRASES
from app.service.openapi import WITH_BODY, request_body, responses
from app.service.replies import Stream, accepted_output, download
from app.service.schemas import ScoreRequest, Scores, check_count
from compositionality.methods.ranked_lists import MEASURES
from compositionality.results import Result

SLICE = 10
"""A larger batch is scored and sent this many phrases at a time."""

EXAMPLES: dict[str, dict[str, Any]] = {
    "One phrase": {"phrase": "red tape"},
    "Several phrases": {"phrases": ["rule of thumb", "apple juice", "train station"]},
    "One phrase, with the evidence": {"phrase": "red tape", "explain": True},
    "Only the score": {"phrases": ["couch potato", "wooden table"], "metrics": ["score"]},
    "The ranked lists, with your own substitute": {
        "phrase": "red tape",
        "metrics": ["score", "cosrank", "pearson"],
        "substitutes": {"red": "blue"},
    },
    "Lioma and Hansen's paper, to the letter": {
        "phrases": ["red tape", "red car"],
        "metrics": ["score", *MEASURES],
        "preset": "paper",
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

    Results keep the request's order and length. Each metric has its raw `value`, and `scaled` on
    the scale of the score. One that has nothing to say is null, with a `reason`. `GET /methods`
    explains them. The answer to a batch is sent while it is being scored.
    """
    engine = engine_of(request)
    asked, faults = parse(ScoreRequest, await request.body(), "phrases")
    phrases = asked.all_phrases()
    check_count(len(phrases), engine.config.max_phrases, "phrases")
    scorer = engine.current.scorer
    choices = opened(asked.choices(), engine.current.dictionaries)
    given = {name: choices[name] for name in {*asked.model_fields_set, "dictionaries"} & {*choices}}
    settings = replace(engine.config.scoring, **given)
    form = output or accepted_output(request)
    writer = scores_writer(form, scorer.signature(settings), settings)
    headers = {"Vary": "Accept", **(download("scores.csv") if form == "csv" else {})}

    def piece(start: int) -> bytes:
        places = range(start, min(start + SLICE, len(phrases)))
        sound = iter(
            scorer.score_many([phrases[at] for at in places if at not in faults], settings)
        )
        results = [
            Result(phrases[at], [], error=faults[at]) if at in faults else next(sound)
            for at in places
        ]
        PHRASES.inc(len(results))
        head = writer.head if start == 0 else b""
        tail = writer.tail if start + SLICE >= len(phrases) else b""
        return head + writer.rows(results, first=start == 0) + tail

    if len(phrases) <= SLICE:
        body = await engine.lane_for(len(phrases), engine.batches).run(request, partial(piece, 0))
        return Response(body, headers=headers, media_type=writer.media_type)

    async def pieces() -> AsyncGenerator[bytes]:
        with engine.batches.place(len(phrases)):
            for start in range(0, len(phrases), SLICE):
                yield await engine.batches.step(request, partial(piece, start))

    return Stream(pieces(), writer.media_type, headers, engine.config.client_timeout)
