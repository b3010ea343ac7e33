"""Reading a JSON body. A batch's item that holds no text fails alone."""

import json
import re
from typing import Any, TypeVar

import pydantic_core
from pydantic import ValidationError

from app.service.asking import Body
from app.service.refusals import invalid, refuse_field
from compositionality.options import Settings, declared
from compositionality.results import Notice

B = TypeVar("B", bound=Body)

MAX_NESTING = 200
"""Where pydantic's JSON parser stops. No valid request is deeper than three levels."""
MAX_KEYS = 100
MAX_SUBSTITUTES = declared(Settings)["substitutes"].request_limit or MAX_KEYS

_ESCAPE = re.compile(
    rb"\\(?:\\|ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(ud[89a-f][\da-f]{2}))", re.IGNORECASE
)
"""Its group is half a surrogate pair. The rest is matched only to be passed over."""
_HALF = "holds half a surrogate pair, as when a text is cut within an emoji"
_NULL = Notice("not_text", "This is null, where a text is needed.")
_CUT = Notice("not_text", f"This {_HALF}. Cut it between characters.")


def parse(model: type[B], body: bytes, batch: str) -> tuple[B, dict[int, Notice]]:
    """The request, and by their places the errors of those items of `batch` that hold no text.

    It reads strict JSON whatever the Content-Type, as `curl -d` sends a wrong one. FastAPI's own
    reading lets NaN and lone surrogates through, and recurses without a limit.
    """
    body = body.removeprefix(b"\xef\xbb\xbf")
    mended = _ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], body)
    data = _object(mended)
    sent = data if mended == body else json.loads(body)
    if sent is not data and sent | {batch: None} != data | {batch: None}:
        raise refuse_field("invalid_json", f"The body {_HALF}.")
    try:
        asked = model.model_validate(data)
    except ValidationError as error:
        raise invalid(error.errors(include_input=False, include_url=False), "body") from None
    items = data.get(batch) or []
    faults = {at: _NULL for at, item in enumerate(items) if _is_null(item)}
    if sent is not data:
        faults |= {at: _CUT for at, item in enumerate(items) if item != sent[batch][at]}
    return asked, faults


def _is_null(item: object) -> bool:
    return None in (item["phrase"], item["text"]) if isinstance(item, dict) else item is None


def _object(body: bytes) -> dict[str, Any]:
    try:
        data = pydantic_core.from_json(body, allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise refuse_field("too_deep", f"The JSON nests over {MAX_NESTING} levels.") from None
        raise refuse_field("invalid_json", f"The body is not JSON in UTF-8: {error}.") from None
    if not isinstance(data, dict):
        raise refuse_field("invalid_request", "The body must be a JSON object; /docs has examples.")
    # Pydantic would spend the event loop's time on one error for each of 100,000 keys.
    inner = (value if isinstance(value, list) else [value] for value in data.values())
    widths = [len(item) for items in inner for item in items if isinstance(item, dict)]
    if len(data) > MAX_KEYS or max(widths, default=0) > MAX_SUBSTITUTES:
        message = f"An object has too many keys: `substitutes` takes {MAX_SUBSTITUTES:,}."
        raise refuse_field("invalid_request", message)
    return data
