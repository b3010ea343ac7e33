"""Every answer that is not 200 has one shape, and names no file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.exports import to_json
from app.service.monitoring import log
from app.starter import WITHOUT_CORPUS
from compositionality.errors import ResourceError, SettingError
from compositionality.results import Notice, Record

MAX_FAULTS = 10
_MAX_QUOTE = 400
_PLAINLY = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "greater_than": "must be above {gt:,.15g}",
    "greater_than_equal": "must be at least {ge:,.15g}",
    "less_than": "must be below {lt:,.15g}",
    "less_than_equal": "must be at most {le:,.15g}",
    "literal_error": "must be {expected}",
    "string_too_long": "must have at most {max_length:,} characters",
    "string_too_short": "must not be empty",
    "too_long": "must have at most {max_length:,} items",
    "int": "must be a whole number",
    "float": "must be a number",
    "finite": "must be a number",
    "bool": "must be true or false",
    "string": "must be text",
    "list": "must be a list",
    "dict": "must be an object",
    "model": "must be an object",
}
"""By the type of pydantic's error, or by its first word. Each follows the field's name."""


@dataclass(frozen=True)
class Fault(Record):
    """One thing that is wrong with a request."""

    loc: list[str | int]
    """Where, such as `["body", "phrases", 3]`."""
    msg: str
    type: str


@dataclass(frozen=True)
class Problem(Record):
    """Why a request was not answered."""

    error: Notice
    detail: list[Fault] = field(default_factory=list)
    """The fields at fault, at most ten."""


class RefusalError(Exception):
    """Raised anywhere in a request to answer it with a `Problem`."""

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        detail: Iterable[Fault] = (),
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.problem = Problem(Notice(code, message), list(detail))
        self.headers = headers

    def response(self) -> Response:
        return Response(to_json(self.problem), self.status, self.headers, "application/json")


def refuse_field(code: str, message: str, *where: str, part: str = "body") -> RefusalError:
    return RefusalError(422, code, message, detail=[Fault([part, *where], message, code)])


def no_corpus() -> RefusalError:
    return RefusalError(404, WITHOUT_CORPUS.code, WITHOUT_CORPUS.message)


def unavailable(code: str, message: str, seconds: int) -> RefusalError:
    return RefusalError(503, code, message, headers={"Retry-After": str(seconds)})


def overloaded(seconds: int = 1) -> RefusalError:
    return unavailable("overloaded", "The service is busy. Try again shortly.", seconds)


def index_damaged() -> RefusalError:
    message = "A file of the index was changed while in use. The service's log names it."
    return unavailable("index_damaged", message, 60)


def no_use_model() -> RefusalError:
    message = "This service was started with the model of uses turned off, so it judges no use."
    return RefusalError(503, "no_use_model", message)


def client_gone() -> RefusalError:
    """Nobody reads this answer: its status, which is nginx's, is for the log."""
    return RefusalError(499, "client_gone", "The client closed the connection.")


def invalid(errors: Iterable[Mapping[str, Any]], *where: str) -> RefusalError:
    """Pydantic's errors without the input, which may be huge or not encodable."""
    faults = [
        Fault(
            [
                part if isinstance(part, int) else part[:_MAX_QUOTE]
                for part in (*where, *error["loc"])
            ],
            _plainly(error),
            error["type"],
        )
        for error in list(errors)[:MAX_FAULTS]
    ]
    sentences = (f"{'.'.join(map(str, fault.loc[1:]))} {fault.msg}.".lstrip() for fault in faults)
    return RefusalError(422, "invalid_request", " ".join(sentences), detail=faults)


def _plainly(error: Mapping[str, Any]) -> str:
    wording = _PLAINLY.get(error["type"]) or _PLAINLY.get(error["type"].partition("_")[0])
    own: str = error["msg"].removeprefix("Value error, ")
    return wording.format(**error.get("ctx", {})) if wording else own


def handle_refusals(app: FastAPI) -> None:
    known = (RefusalError, RequestValidationError, SettingError, ResourceError, HTTPException)
    for kind in (*known, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case RefusalError():
            refusal = error
        case RequestValidationError():
            refusal = invalid(error.errors())
        case SettingError():
            refusal = RefusalError(422, "invalid_setting", str(error)[:_MAX_QUOTE])
        case ResourceError():
            log.error("%s", error)
            message = "The service cannot load a model that this needs. Its log has the remedy."
            refusal = unavailable("resource_unavailable", message, 60)
        case HTTPException():
            status = HTTPStatus(error.status_code)
            message = f"{status.phrase}. /docs lists the routes."
            refusal = RefusalError(
                status.value, status.name.lower(), message, headers=error.headers
            )
        case _:
            # The exception's own words may name a file, so only the log gets them.
            refusal = RefusalError(500, "internal_error", "The service failed. Its log says why.")
    return refusal.response()
