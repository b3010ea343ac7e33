"""The OpenAPI schema.

Routes only refer to their answers' schemas, which are made when the schema is first asked for.
As `response_model` they would add over a second to every start.
"""

from typing import Any

from pydantic import BaseModel, TypeAdapter

from app.config import SCORING, Config
from app.service.refusals import Problem

_ANSWERS: dict[str, type] = {}
"""The records to which the routes have referred, by name."""
TEXT = {"schema": {"type": "string"}}
_REFERENCE = "#/components/schemas/{model}"
_REFUSALS = {
    401: "The service has an API key, and the request lacks it.",
    403: "The service has no key, and does not know the request's host or origin; or it does not "
    "quote its corpus.",
    404: "The service has no corpus.",
    408: "The body did not arrive in time.",
    413: "The body is over the limit.",
    415: "The body is compressed.",
    422: "The request is malformed, or over a limit.",
    503: "The service is busy, and says in `Retry-After` when to ask again; or it lacks a part.",
}
WITH_BODY = (401, 408, 413, 415, 422, 503)
# The HTTP parser gives this answer itself, so it is no `Problem`.
LONG_ADDRESS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The address is over 64 KiB.", "content": {"text/plain": TEXT}}
}


def responses(
    answer: type | tuple[type, ...] | None, *refusals: int, texts: tuple[str, ...] = ()
) -> dict[int | str, dict[str, Any]]:
    """A route's entries: one of these records or a text of these media types, and its refusals."""
    content = (_json(answer) if answer else {}) | dict.fromkeys(texts, TEXT)
    entries: dict[int | str, dict[str, Any]] = {200: {"content": content}}
    for status in sorted({403, *refusals}):
        entries[status] = {"description": _REFUSALS[status], "content": _json(Problem)}
    if 503 in entries:
        wait = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
        entries[503]["headers"] = {"Retry-After": wait}
    return entries


def _json(records: type | tuple[type, ...]) -> dict[str, Any]:
    def reference(record: type) -> dict[str, str]:
        _ANSWERS[record.__name__] = record
        return {"$ref": _REFERENCE.format(model=record.__name__)}

    several = isinstance(records, tuple) and {"anyOf": list(map(reference, records))}
    return {
        "application/json": {"schema": reference(records) if isinstance(records, type) else several}
    }


def request_body(model: type[BaseModel], examples: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """The entry for a body that `bodies.parse` reads; `examples` maps a summary to a body."""
    content = {
        "schema": model.model_json_schema(ref_template=_REFERENCE),
        "examples": {name: {"summary": name, "value": body} for name, body in examples.items()},
    }
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def file_body(example: str) -> dict[str, Any]:
    """The entry for a body that is a file."""
    binary = {"type": "string", "format": "binary"}
    content = {"application/octet-stream": {"schema": binary, "example": example}}
    described = "The file itself, not a form. Any `Content-Type` will do."
    return {"requestBody": {"required": True, "description": described, "content": content}}


def complete(schema: dict[str, Any], config: Config) -> None:
    """Adds the answers' schemas, and this server's own limits, defaults and key."""
    _, definitions = TypeAdapter.json_schemas(
        [(answer, "serialization", TypeAdapter(answer)) for answer in _ANSWERS.values()],
        ref_template=_REFERENCE,
    )
    components = schema.setdefault("components", {})
    components.setdefault("schemas", {}).update(definitions["$defs"])

    def properties(path: str) -> Any:
        body = schema["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]
        components["schemas"].update(body.pop("$defs", {}))
        return body["properties"]

    texts = properties("/annotate")
    texts["text"]["anyOf"][0]["maxLength"] = config.max_text_characters
    texts["texts"]["anyOf"][0]["maxItems"] = config.max_phrases
    properties("/judge")["uses"]["maxItems"] = config.max_phrases
    use = components["schemas"]["AskedUse"]["properties"]
    use["text"]["anyOf"][0]["maxLength"] = config.max_text_characters
    scores = properties("/compositionality")
    scores["phrases"]["anyOf"][0]["maxItems"] = config.max_phrases
    for name in SCORING:
        scores[name]["default"] = getattr(config.scoring, name)
    if config.api_key:
        components["securitySchemes"] = {
            "key": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
            "bearer": {"type": "http", "scheme": "bearer"},
        }
        schema["security"] = [{"key": []}, {"bearer": []}]
        schema["paths"]["/health"]["get"]["security"] = []
