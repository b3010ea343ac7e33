"""The route that lists every use of a phrase."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from functools import partial
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from app.exports import concordance_csv, for_output
from app.service.asking import Asked, Term, with_options
from app.service.dictionaries import opened
from app.service.engine import engine_of
from app.service.lanes import Lane
from app.service.monitoring import USES
from app.service.openapi import LONG_ADDRESS, responses
from app.service.refusals import RefusalError, no_corpus, no_use_model, refuse_field
from app.service.replies import Stream, accepted_output, download, json_reply
from compositionality.concordance.concordancer import words_of
from compositionality.concordance.records import Concordance
from compositionality.concordance.search import QUOTED_A_STEP, Search
from compositionality.options import ConcordanceOptions

T = TypeVar("T")

MAX_JSON_LINES = 1000
MAX_LINES = 100_000
MAX_JUDGED = 2000

router = APIRouter(tags=["Phrases"])


@with_options(ConcordanceOptions)
class ConcordanceQuery(Asked):
    phrase: Term = Field(min_length=1, description="One to ten words.", examples=["red tape"])
    output: Literal["json", "csv"] | None = Field(None, description="By default, by `Accept`.")


@router.get(
    "/concordance",
    summary="List the uses of a phrase or a word",
    responses=responses(Concordance, 401, 404, 422, 503, texts=("text/csv",)) | LONG_ADDRESS,
)
async def concordance(request: Request, query: Annotated[ConcordanceQuery, Query()]) -> Response:
    """Every use in the corpus, in its original spelling, with its document's id.

    The JSON also has the spread over documents, the forms and the strongest collocates. CSV is
    sent while it is being made, and its warnings' codes stand in the header `X-Warnings`. An
    answer holds 1,000 lines as JSON and 100,000 as CSV, and a request may have 2,000 uses judged.
    """
    engine = engine_of(request)
    current, output = engine.current, query.output or accepted_output(request)
    is_csv = output == "csv"
    if engine.index is None:
        raise no_corpus()
    if not engine.config.scoring.examples:
        message = "This service does not quote its corpus: it was started with --no-examples."
        raise RefusalError(403, "examples_withheld", message)
    words_of(query.phrase)
    options = ConcordanceOptions(
        **opened(for_output(query.choices(), output), current.dictionaries)
    )
    _check_lines(options, options.limit or 0, MAX_LINES if is_csv else MAX_JSON_LINES)
    if options.judges and current.scorer.use_model is None:
        raise no_use_model()
    is_small = not options.judges and (options.limit or MAX_LINES) <= QUOTED_A_STEP
    lane = engine.medium if is_small else engine.batches
    weight = engine.config.max_phrases // 10 if options.judges else 0

    with lane.place(weight):
        begin = partial(Search, current.scorer.concordancer, query.phrase, options)
        search = await lane.step(request, begin)
        async for count in _in_turns(request, lane, search.judging()):
            USES.inc(count)
        headers = {"X-Total-Count": str(search.total), "Vary": "Accept"}
        if not is_csv:
            pieces = _in_turns(request, lane, search.pieces())
            lines = [line async for piece in pieces for line in piece]
            sign = partial(current.scorer.signature, dictionaries=options.dictionaries)
            answer = await lane.step(request, lambda: json_reply(search.page(sign(), lines)))
            answer.headers.update(headers)
            return answer
    _check_lines(options, len(search.rows), MAX_LINES)
    if search.warnings:
        headers["X-Warnings"] = " ".join(warning.code for warning in search.warnings)

    async def rows() -> AsyncGenerator[bytes]:
        with lane.place(weight):
            async for piece in _in_turns(request, lane, concordance_csv(search.pieces())):
                yield piece

    headers |= download("concordance.csv")
    return Stream(rows(), "text/csv", headers, engine.config.client_timeout)


async def _in_turns(request: Request, lane: Lane, steps: Iterator[T]) -> AsyncIterator[T]:
    """Takes each step in the lane, for as long as the client waits."""
    while (done := await lane.step(request, lambda: next(steps, None))) is not None:
        yield done


def _check_lines(options: ConcordanceOptions, lines: int, most: int) -> None:
    if options.selects_by_literalness:
        judged, name = options.sample or 0, "sample"
    else:
        judged, name = min(lines, options.sample or lines) if options.literalness else 0, "limit"
    if judged > MAX_JUDGED:
        message = (
            f"A request may have {MAX_JUDGED:,} uses judged. Give a {name} of that size at the "
            "most, or use the command `concordance`, which has no limit."
        )
        raise refuse_field("too_many_uses", message, name, part="query")
    if lines > most:
        message = (
            f"An answer holds {MAX_JSON_LINES:,} lines as JSON and {MAX_LINES:,} as CSV. Ask for "
            "pages with offset and limit, or for a sample."
        )
        raise refuse_field("too_many_lines", message, "limit", part="query")
