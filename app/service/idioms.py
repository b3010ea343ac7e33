"""The route that lists the corpus's idioms."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.exports import idioms_file
from app.service.engine import engine_of
from app.service.openapi import LONG_ADDRESS, responses
from app.service.replies import accepted_output, download, json_reply
from app.service.schemas import IdiomsPage, IdiomsQuery

PAGE = 100

router = APIRouter(tags=["Idioms"])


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
