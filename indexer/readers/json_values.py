"""JSON as programs write it: with NaN, raw tabs, and halves of surrogate pairs."""

import json
import re
from typing import Any

from indexer.readers.faults import UnreadableError

_DECODER = json.JSONDecoder(strict=False)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(text: str) -> Any:
    """The one value that is the whole of `text`."""
    try:
        value, end = parse_at(text, 0)
        if end < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise invalid(error) from None
    return value


def parse_at(text: str, start: int) -> tuple[Any, int]:
    """The value at `start`, and its end. Bad syntax is a JSONDecodeError: more text may mend it."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if _ESCAPED_SURROGATE.search(text, start, end):
            value = _DECODER.decode(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError):
        raise UnreadableError(
            "a record is nested too deeply, or has too long a number. Mend the file"
        ) from None
    return value, end


def invalid(error: json.JSONDecodeError, line: int | None = None) -> UnreadableError:
    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return UnreadableError(
        f"the JSON is damaged or cut short ({cause}). Mend it, or name another --format", line
    )
