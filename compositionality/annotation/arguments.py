"""The texts and uses that a caller gives, checked."""

from collections.abc import Iterable
from numbers import Integral

from compositionality.errors import SettingError
from compositionality.options import MAX_CHARACTERS
from compositionality.results import Notice, Use


def checked_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise SettingError("Give a list of texts. For one text, call annotate.")
    return list(map(checked_text, texts))


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise SettingError(f"The text is a {type(text).__name__}: give a string.")
    return text


def fault_of(use: Use) -> Notice | None:
    """Why a use cannot be judged, as far as that shows before the phrase is sought."""
    if not isinstance(use, Use) or not isinstance(use.phrase, str):
        raise SettingError('A use is a phrase and its text, such as Use("red tape", text).')
    length, start, end = len(checked_text(use.text)), use.start, use.end
    if len(use.phrase) > MAX_CHARACTERS:
        return Notice("too_long", f"The phrase has over {MAX_CHARACTERS} characters. Shorten it.")
    if start is None and end is None:
        return None
    if (
        isinstance(start, Integral)
        and isinstance(end, Integral)
        and 0 <= int(start) < end <= length
    ):
        return None
    return Notice(
        "bad_offsets",
        f"start is {start} and end is {end}: give both or neither, with start before end, "
        f"from 0 to the text's length of {length}.",
    )
