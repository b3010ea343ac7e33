"""The routes that find the idioms of a text, and judge single uses."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from app.service.bodies import parse
from app.service.dictionaries import opened
from app.service.engine import engine_of
from app.service.lanes import Lane
from app.service.monitoring import CHARACTERS, USES
from app.service.openapi import WITH_BODY, request_body, responses
from app.service.refusals import no_use_model, refuse_field
from app.service.replies import json_reply
from app.service.schemas import (
    AnnotateRequest,
    Annotation,
    Annotations,
    Judgements,
    JudgeRequest,
    MarkedText,
    check_count,
)
from app.service.slices import Slice, in_groups, slices
from compositionality import Annotator
from compositionality.annotation.documents import distinct_texts, placed_spans, typed, typed_spans
from compositionality.dictionaries.selection import Choice
from compositionality.formats.prose import Extraction
from compositionality.matching.matcher import phrase_list
from compositionality.results import Judgement, Span, Use
from compositionality.text.tokenized import read_passage

SHORT_TEXT = 1000
"""Up to this many characters, a text is searched for phrases to learn what it will cost."""
WORDS_A_PHRASE = 25
"""Looking for the corpus's own idioms in so many words costs about as much as one phrase."""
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
    that one use, and its `score` the phrase in general. A `text` in another language is refused,
    and one among `texts` has its own `error`.
    """
    engine = engine_of(request)
    asked, faults = parse(AnnotateRequest, await request.body(), "texts")
    texts, where = asked.all_texts(), "text" if asked.texts is None else "texts"
    length = sum(map(len, texts))
    check_count(len(texts), engine.config.max_phrases, where)
    _check_length(length, engine.config.max_text_characters, where)
    current = engine.current
    choices = opened(asked.choices(), current.dictionaries)
    allow, dictionaries = choices["allow"], choices["dictionaries"]
    annotator = current.annotator
    texts = ["" if at in faults else text for at, text in enumerate(texts)]
    lane = engine.texts
    if length + sum(map(len, allow + choices["deny"])) <= SHORT_TEXT:
        weigh = partial(_cost, annotator, texts, allow, dictionaries)
        lane = engine.lane_for(await engine.small.run(request, weigh), engine.texts)
    files: dict[int, Extraction] = {}

    def read(places: Sequence[int]) -> None:
        for at in places:
            file = typed(texts[at])
            if choices["language"] is None and (fault := annotator.language_fault(file)):
                faults[at] = fault
            else:
                files[at] = file

    def reply(marked: dict[str, list[Span]]) -> Response:
        results = [
            MarkedText([], faults[at])
            if at in faults
            else MarkedText(typed_spans(placed_spans(files[at], marked)))
            for at in range(len(texts))
        ]
        signature, warnings = annotator.signature(dictionaries), annotator.warnings
        if asked.texts is None:
            return json_reply(Annotation(signature, results[0].spans, warnings))
        return json_reply(Annotations(signature, results, warnings))

    with lane.place(length):
        for group in in_groups(range(len(texts)), lambda at: len(texts[at]), STEP):
            await lane.step(request, partial(read, group))
        if faults and asked.texts is None:
            raise refuse_field(faults[0].code, faults[0].message, "text")
        prose = distinct_texts(list(files.values()))
        marked = await mark_in_turns(request, lane, annotator, prose, choices)
        return await lane.step(request, partial(reply, marked))


def _cost(
    annotator: Annotator, texts: Sequence[str], allow: Sequence[str], dictionaries: Choice
) -> float:
    """In phrases to judge. Finding them takes a small part of the time that the model needs."""
    language = annotator.language
    finders = annotator.phrasebook.chosen(dictionaries), phrase_list(allow, language, "allow")
    passage = read_passage("\n\n".join(texts), language)
    found = {match.places for finder in finders for _, match in finder.find(passage)}
    return len(found) + len(passage) // WORDS_A_PHRASE


async def mark_in_turns(
    request: Request,
    lane: Lane,
    annotator: Annotator,
    texts: Sequence[str],
    choices: dict[str, Any],
) -> dict[str, list[Span]]:
    """Each text's spans, for a request that has a place in the lane. `choices` are `mark`'s."""
    language = annotator.language
    marks: list[list[Span]] = [[] for _ in texts]
    lists: dict[str, Any] = {}

    def plan() -> list[Sequence[Slice]]:
        # The request holds its own lists, since those of others may push them out of the cache.
        lists.update(
            {name: phrase_list(choices[name], language, name) for name in ("allow", "deny")}
        )
        pieces = (p for at, text in enumerate(texts) for p in slices(at, text, language))
        return in_groups(pieces, lambda piece: len(piece.text), STEP)

    def work(group: Sequence[Slice]) -> None:
        found = annotator.mark([piece.text for piece in group], **(choices | lists))
        for piece, spans in zip(group, found, strict=True):
            marks[piece.number] += piece.placed(spans)
            CHARACTERS.inc(len(piece.own))

    for group in await lane.step(request, plan):
        await lane.step(request, partial(work, group))
    return dict(zip(texts, marks, strict=True))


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
    asked, faults = parse(JudgeRequest, await request.body(), "uses")
    uses = [
        Use(u.phrase or "", u.text or "", u.start, u.end) if u else Use("", "") for u in asked.uses
    ]
    check_count(len(asked.uses), engine.config.max_phrases, "uses")
    longest = max((len(use.text) for use in uses), default=0)
    _check_length(longest, engine.config.max_text_characters, "uses")
    annotator = engine.current.annotator
    choices = opened(asked.choices(), engine.current.dictionaries)
    if annotator.use_model is None:
        raise no_use_model()
    sound = [use for at, use in enumerate(uses) if at not in faults]
    groups = in_groups(sound, lambda use: max(len(use.text), _USE), USES_A_STEP * _USE)
    lane = (
        engine.lane_for(len(uses), engine.batches)
        if len(groups) <= 1 and longest <= STEP
        else engine.batches
    )
    judge = partial(annotator.judge_many, **choices)
    judged: list[Judgement] = []

    def reply() -> Response:
        rest = iter(judged)
        results = [
            Judgement(use.phrase, error=faults[at]) if at in faults else next(rest)
            for at, use in enumerate(uses)
        ]
        return json_reply(Judgements(annotator.signature(choices["dictionaries"]), results))

    with lane.place(len(uses)):
        for group in groups:
            judged += await lane.step(request, partial(judge, group))
            USES.inc(len(group))
        return await lane.step(request, reply)


def _check_length(length: int, limit: int, *where: str) -> None:
    if length > limit:
        message = f"The text is over {limit:,} characters. Send it a few paragraphs at a time."
        raise refuse_field("text_too_long", message, *where)
