"""The routes that find the idioms of a text, and judge single uses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from app.service.dictionaries import chosen
from app.service.engine import engine_of
from app.service.lanes import Lane
from app.service.monitoring import CHARACTERS, USES
from app.service.openapi import WITH_BODY, request_body, responses
from app.service.refusals import RefusalError
from app.service.replies import json_reply
from app.service.schemas import (
    AnnotateRequest,
    Annotation,
    Annotations,
    Judgements,
    JudgeRequest,
    MarkedText,
    check_count,
    parse,
    refuse_field,
)
from app.service.slices import Slice, in_groups, slices
from compositionality.annotation.markup import mask
from compositionality.results import Judgement, Span, Use

SHORT_TEXT = 1000
"""Up to this many characters, as in a search query, a text is a small request."""
STEP = 2000
"""The characters that are marked in one turn."""
USES_A_STEP = 10
_USE = STEP
"""Judging a use costs about as much as reading this many characters."""

ANNOTATE_EXAMPLES: dict[str, dict[str, Any]] = {
    "A sentence": {"text": "The red car was held up by red tape until it kicked the bucket."},
    "With lists": {
        "text": "Dear {name}, your red car is stuck in red tape.",
        "threshold": 0.3,
        "allow": ["red car"],
        "deny": ["red tape"],
    },
    "Several texts, with their literal uses": {
        "texts": ["Setup is a piece of cake.", "I ate a piece of cake."],
        "kinds": ["idiom"],
        "literal": True,
    },
}
JUDGE_EXAMPLES: dict[str, dict[str, Any]] = {
    "Two uses of one phrase": {
        "uses": [
            {"phrase": "piece of cake", "text": "Setup is a piece of cake."},
            {"phrase": "piece of cake", "text": "I ate a piece of cake."},
        ]
    }
}

router = APIRouter(tags=["Texts"])


@router.post(
    "/annotate",
    summary="Mark the idioms of a text",
    responses=responses((Annotation, Annotations), *WITH_BODY),
    openapi_extra=request_body(AnnotateRequest, ANNOTATE_EXAMPLES),
)
async def annotate_text(request: Request) -> Response:
    """Marks the figurative uses of idioms. Offsets count code points.

    `text` is answered with `spans`, and `texts` with `results`. A span's `literalness` describes
    that one use, and its `score` the phrase in general.
    """
    engine = engine_of(request)
    asked = parse(AnnotateRequest, await request.body())
    texts, where = asked.all_texts(), "text" if asked.texts is None else "texts"
    length = sum(map(len, texts))
    check_count(len(texts), engine.config.max_phrases, where)
    _check_length(length, engine.config.max_text_characters, where)
    current = engine.current
    dictionaries = chosen(current.dictionaries, asked.dictionaries)
    mark = partial(current.annotator.mark, **asked.choices(), dictionaries=dictionaries)
    size = length + sum(map(len, asked.allow + asked.deny))
    lane = engine.small if size <= SHORT_TEXT else engine.texts

    def reply(marks: list[list[Span]]) -> Response:
        results = [
            MarkedText([replace(span, text=text[span.start : span.end]) for span in spans])
            for text, spans in zip(texts, marks, strict=True)
        ]
        signature, warnings = current.annotator.signature(dictionaries), current.annotator.warnings
        if asked.texts is None:
            return json_reply(Annotation(signature, results[0].spans, warnings))
        return json_reply(Annotations(signature, results, warnings))

    with lane.place(length):
        prose = await lane.step(request, lambda: list(map(mask, texts)))
        marks = await mark_in_turns(request, lane, prose, mark)
        return await lane.step(request, partial(reply, marks))


async def mark_in_turns(
    request: Request,
    lane: Lane,
    texts: Sequence[str],
    mark: Callable[[list[str]], list[list[Span]]],
) -> list[list[Span]]:
    """Each text's spans, for a request that has a place in the lane."""
    marks: list[list[Span]] = [[] for _ in texts]

    def plan() -> list[Sequence[Slice]]:
        pieces = (piece for number, text in enumerate(texts) for piece in slices(number, text))
        return in_groups(pieces, lambda piece: len(piece.text), STEP)

    def work(group: Sequence[Slice]) -> None:
        for piece, spans in zip(group, mark([piece.text for piece in group]), strict=True):
            marks[piece.number] += piece.placed(spans)
            CHARACTERS.inc(len(piece.own))

    for group in await lane.step(request, plan):
        await lane.step(request, partial(work, group))
    return marks


@router.post(
    "/judge",
    summary="Judge uses of phrases",
    responses=responses(Judgements, *WITH_BODY),
    openapi_extra=request_body(JudgeRequest, JUDGE_EXAMPLES),
)
async def judge_uses(request: Request) -> Response:
    """How literal each use is in its own sentence, from 0 (idiomatic) to 1 (literal).

    Results keep the request's order and length. A use that cannot be judged has its own `error`.
    """
    engine = engine_of(request)
    asked = parse(JudgeRequest, await request.body())
    check_count(len(asked.uses), engine.config.max_phrases, "uses")
    longest = max((len(use.text) for use in asked.uses), default=0)
    _check_length(longest, engine.config.max_text_characters, "uses")
    annotator = engine.current.annotator
    dictionaries = chosen(engine.current.dictionaries, asked.dictionaries)
    if annotator.use_model is None:
        message = "This service lacks the model of uses. `compositionality doctor` says why."
        raise RefusalError(503, "no_use_model", message)
    uses = [Use(use.phrase, use.text, use.start, use.end) for use in asked.uses]
    groups = in_groups(uses, lambda use: max(len(use.text), _USE), USES_A_STEP * _USE)
    lane = engine.small if len(groups) <= 1 and longest <= STEP else engine.batches
    judge = partial(annotator.judge_many, dictionaries=dictionaries)
    results: list[Judgement] = []
    with lane.place(len(uses)):
        for group in groups:
            results += await lane.step(request, partial(judge, group))
            USES.inc(len(group))
        return await lane.step(
            request, lambda: json_reply(Judgements(annotator.signature(dictionaries), results))
        )


def _check_length(length: int, limit: int, *where: str) -> None:
    if length > limit:
        message = f"The text is over {limit:,} characters. Send it a few paragraphs at a time."
        raise refuse_field("text_too_long", message, *where)
