"""The route that lists the corpus's idioms."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.exports import for_output, idioms_file
from app.service.engine import engine_of
from app.service.openapi import LONG_ADDRESS, responses
from app.service.refusals import no_corpus
from app.service.replies import accepted_output, download, json_reply
from app.service.schemas import IdiomsPage, IdiomsQuery

PAGE = 100

router = APIRouter(tags=["Idioms"])


@router.get(
    "/idioms",
    summary="List the corpus's idioms",
    responses=responses(IdiomsPage, 401, 404, 422, 503, texts=("text/csv", "text/plain"))
    | LONG_ADDRESS,
)
async def list_idioms(request: Request, query: Annotated[IdiomsQuery, Query()]) -> Response:
    """The corpus's own non-compositional phrases, the most idiomatic first, or its terms.

    The first request starts the search in the background. Until that ends, the answer is 503
    with the code `discovering` and a `Retry-After` header.
    """
    engine = engine_of(request)
    current = engine.current
    output = query.output or accepted_output(request)
    if engine.idioms is None:
        raise no_corpus()
    choices = for_output(query.choices(), output)
    top = choices.pop("top")
    found = await engine.idioms.get(request, current.scorer, current.dictionaries, choices)

    def reply() -> Response:
        listed = found.idioms[: top or None]
        limit = query.limit or (PAGE if output == "json" else len(listed))
        page = listed[query.offset : query.offset + limit]
        if not engine.config.scoring.examples:
            page = [replace(idiom, example=None) for idiom in page]
        if output == "json":
            place = len(listed), query.offset, limit
            answer = json_reply(IdiomsPage(found.signature, *place, found.cut_off, page))
        else:
            kind, name = (
                ("text/csv", "idioms.csv") if output == "csv" else ("text/plain", "synonyms.txt")
            )
            body = idioms_file(output, page, keep_words=query.keep_words)
            answer = Response(body, headers=download(name), media_type=kind)
        answer.headers.update({"X-Total-Count": str(len(listed)), "Vary": "Accept"})
        return answer

    # A synonyms file spells out every form of every phrase, which takes seconds.
    if output == "synonyms":
        return await engine.lists.run(request, reply)
    is_page = output == "json" and (query.limit or PAGE) <= PAGE
    return await (engine.small if is_page else engine.medium).run(request, reply)
