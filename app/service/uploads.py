"""The routes whose body is a file: a phrase list, or a document to annotate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from app.service.asking import Asked, with_options
from app.service.dictionaries import opened
from app.service.engine import engine_of
from app.service.openapi import LONG_ADDRESS, WITH_BODY, file_body, responses
from app.service.parsers import TooLongError, read_document, read_list
from app.service.refusals import Fault, RefusalError, refuse_field
from app.service.replies import json_reply
from app.service.schemas import Phrases, check_count
from app.service.texts import mark_in_turns
from compositionality import tables
from compositionality.annotation import PlacedSpan
from compositionality.annotation.documents import distinct_texts, placed_spans
from compositionality.errors import InputError
from compositionality.formats.not_text import ZIP, kind_of
from compositionality.formats.prose import FORMATS, Extraction
from compositionality.options import AnnotateOptions
from compositionality.results import Notice, Record
from compositionality.tables import PhraseList

T = TypeVar("T")

Name = Annotated[str, Field(max_length=255)]
if TYPE_CHECKING:
    FormatName = str
else:
    FormatName = Literal[tuple(FORMATS)]

UNPACKED = 2
"""A list's cells may hold this many characters for each byte that the limit on a body allows."""
_NAME = "The file's name, for its ending and for messages."


@with_options(AnnotateOptions)
class FileQuery(Asked):
    name: Name = Field("upload", description=_NAME)
    format: FormatName | None = Field(None, description="By default, told by the name.")


@dataclass(frozen=True)
class FileAnnotation(Record):
    """The idiomatic phrases of a file's prose, in the file's order."""

    signature: str
    format: str
    """What the file was read as."""
    spans: list[PlacedSpan]
    source: str
    """The file as text, to which the offsets refer. A Word document has a line a paragraph."""
    warnings: list[Notice]


router = APIRouter()


@router.post(
    "/annotate/file",
    tags=["Texts"],
    summary="Mark the idioms of a file",
    responses=responses(FileAnnotation, *WITH_BODY) | LONG_ADDRESS,
    openapi_extra=file_body("The permit was held up by red tape.\n"),
)
async def annotate_upload(request: Request, query: Annotated[FileQuery, Query()]) -> Response:
    """Reads a document or a message catalogue as the command `annotate` does.

    Code, comments, keys and translations are not prose. Each span has its line and column.
    """
    engine = engine_of(request)
    annotator, limit = engine.current.annotator, engine.config.max_text_characters
    choices = opened(query.choices(), engine.current.dictionaries)

    read = partial(read_document, name=query.name, format=query.format, characters=limit)
    with engine.files.place():
        file = await _read(request, read)
        detect = partial(annotator.language_fault, file)
        if choices["language"] is None and (fault := await engine.files.step(request, detect)):
            raise refuse_field(fault.code, fault.message)
        texts = await engine.files.step(request, partial(distinct_texts, [file]))

    def reply() -> Response:
        spans = placed_spans(file, marked)
        warnings = [*annotator.warnings, *_doubts(file, query.name)]
        signature = annotator.signature(choices["dictionaries"])
        return json_reply(FileAnnotation(signature, file.format, spans, file.source, warnings))

    with engine.texts.place(sum(map(len, texts))):
        marked = await mark_in_turns(request, engine.texts, annotator, texts, choices)
        return await engine.texts.step(request, reply)


def _doubts(file: Extraction, name: str) -> list[Notice]:
    doubts = []
    if file.fallback:
        doubts.append(Notice("not_utf8", f"{name} is not UTF-8, and was read as Windows-1252."))
    if not file.passages:
        unread = "Code, keys, comments and translations are not read."
        doubts.append(Notice("no_prose", f"{name} has no prose. {unread}"))
    return doubts


@router.post(
    "/phrases",
    tags=["Phrases"],
    summary="Read a phrase list",
    responses=responses((Phrases, PhraseList), *WITH_BODY),
    openapi_extra=file_body("phrase;note\nred tape;idiom\nred car;literal\n"),
)
async def read_phrase_list(
    request: Request,
    name: Annotated[Name, Query(description=_NAME)] = "upload",
    column: Annotated[Name | None, Query(description="The column that holds the phrases.")] = None,
    sheet: Annotated[Name | None, Query(description="The sheet of a workbook.")] = None,
    rows: Annotated[
        bool, Query(description="Adds the column that was read, and the cells of every row.")
    ] = False,
) -> Response:
    """The phrases of a text, CSV, TSV or Excel file, as `score --file` reads them."""
    engine = engine_of(request)
    limit = engine.config.max_phrases
    read = partial(
        read_list,
        characters=UNPACKED * engine.config.max_body_bytes,
        name=name,
        column=column or None,
        sheet=sheet or None,
        max_rows=limit,
    )
    with engine.files.place():
        found = await _read(request, read)
        check_count(len(found.phrases), limit, "phrases")
        reply = partial(json_reply, found if rows else Phrases(found.phrases))
        return await engine.files.step(request, reply)


async def _read(request: Request, read: Callable[[bytes], T]) -> T:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise refuse_field("unreadable_file", "Send the file itself as the body, not a form.")
    content = await request.body()
    try:
        return await engine_of(request).reader.run(request, partial(read, content))
    except TooLongError as error:
        raise refuse_field("text_too_long", str(error)) from None
    except tables.TooLargeError as error:
        raise refuse_field("too_many_phrases", str(error)) from None
    except InputError as error:
        cause = "unreadable_file" if kind_of(content) in (None, ZIP) else "not_text"
        detail = [Fault(["body"], str(error), cause)]
        raise RefusalError(422, "unreadable_file", str(error), detail=detail) from None
