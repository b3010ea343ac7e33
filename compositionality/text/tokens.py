"""The one tokenizer, for corpus, query and running text alike.

Words are cut from the text as it stands, so offsets point into the original. Each distinct
spelling is then normalised once, which keeps Python out of the loop over a corpus.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from compositionality.array_types import Flags, Ints

VERSION = 1
LONGEST_TERM = 64
_LONGEST_SPELLING = 8 * LONGEST_TERM
"""Normalising takes quadratic time in a run of accents, so only this much of a word is read.
It joins at most four characters into one, so the cut lies far beyond the end of the term."""
PARAGRAPH_BREAK = "\n\n"

# A token's flags.
BREAK = 1  # Punctuation or a boundary stands before it, so no phrase runs into it.
SENTENCE = 2
CAPITAL = 4
HYPHEN = 8  # A hyphen joins it to the token before.
QUOTED = 16  # An opening quotation mark stands directly before it.
DOCUMENT = 32  # It opens a document. The indexer sets this one.

# Classes of characters. Those up to _MARK can stand inside a word.
_UPPER, _LETTER, _MARK, _INVISIBLE, _APOSTROPHE, _SPACE, _NEWLINE, _PARAGRAPH = range(1, 9)
_HYPHEN, _STOP, _QUOTE, _OTHER = range(9, 13)

_BY_CHARACTER = {
    **dict.fromkeys("'\u2018\u2019\u02bc", _APOSTROPHE),
    **dict.fromkeys("_\u200b", _SPACE),
    **dict.fromkeys("\n\r\x85\u2028", _NEWLINE),
    **dict.fromkeys("\f\u2029", _PARAGRAPH),
    **dict.fromkeys("-\u2010", _HYPHEN),
    **dict.fromkeys(".!?", _STOP),
    **dict.fromkeys('"\u201c\u201e\u00ab`', _QUOTE),
}

# Filled as characters are met: classifying all of Unicode would cost a second at start-up.
_CLASSES = np.zeros(0x110000, np.uint8)


@dataclass(frozen=True)
class Tokens:
    """A text's tokens. Token `i` is `terms[ids[i]]`, from `starts[i]` to `ends[i]`."""

    terms: list[str]
    ids: Ints
    flags: Flags
    starts: Ints
    ends: Ints

    @property
    def words(self) -> list[str]:
        return [self.terms[i] for i in self.ids.tolist()]


Cut = tuple[Ints, Ints, Flags, Ints, str]
"""The tokens' offsets and flags, each one's number among the spellings, and those in lines."""


def tokenize(text: str, cut: Callable[[str, Ints], Cut] | None = None) -> Tokens:
    """Cut a text into tokens, with offsets in code points.

    >>> tokens = tokenize("Red-tape. It\u2019s over")
    >>> tokens.words, tokens.starts.tolist()
    (['red', 'tape', "it's", 'over'], [0, 4, 10, 15])
    >>> [bool(flag & BREAK) for flag in tokens.flags]
    [True, False, True, False]
    """
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    starts, ends, flags, spelling_ids, spellings = (cut or _cut)(text, codes)
    numbers: dict[str, int] = {}
    terms = (w.lower() if w.isascii() else _normalise(w) for w in spellings.split("\n")[:-1])
    term_ids = [numbers.setdefault(term[:LONGEST_TERM], len(numbers)) for term in terms]
    return Tokens(list(numbers), np.array(term_ids, np.uint32)[spelling_ids], flags, starts, ends)


def words(text: str) -> list[str]:
    """The terms of a text, in order.

    >>> words("Caf\u00e9_Society, \ufb01ne")
    ['caf\u00e9', 'society', 'fine']
    """
    return tokenize(text).words


def _cut(text: str, codes: Ints) -> Cut:
    """In plain Python. `store.tokenizer` compiles the same scan, for a corpus."""
    # Python indexes a view several times as fast as an array.
    classes: Any = _CLASSES.data
    changes: dict[int, str] = {}
    for code in map(ord, set(text)):
        kind = classes[code] = classes[code] or _classify(chr(code))
        if kind in (_INVISIBLE, _APOSTROPHE):
            changes[code] = "'" * (kind == _APOSTROPHE)
    view: Any = codes.data
    starts, ends, flags = _scan(view, classes)
    found = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    lines = [(w.translate(changes) if changes else w)[:_LONGEST_SPELLING] for w in found]
    return starts, ends, flags, np.arange(len(found)), "\n".join([*lines, ""])


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def _classify(character: str) -> int:
    normal = _normalise(character)
    if normal in _BY_CHARACTER:
        return _BY_CHARACTER[normal]
    if character.isspace():
        return _SPACE
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return _INVISIBLE
    kinds = [unicodedata.category(c)[0] for c in normal if c not in _BY_CHARACTER]
    # A sign that only expands to letters, such as the trade mark, is no part of its word.
    if len(kinds) < len(normal) or set(kinds) - set("LNM") or (category[0] == "S" and kinds[1:]):
        return _OTHER
    if category[0] == "M" or kinds[0] == "M":
        return _MARK
    return _UPPER if character.istitle() else _LETTER


def _word_end(codes: Ints, classes: Ints, start: int) -> int:
    end = start + 1
    at = end
    while at < len(codes):
        kind = classes[codes[at]]
        if kind <= _MARK:
            end = at + 1
        elif kind != _INVISIBLE and not (
            kind == _APOSTROPHE and at + 1 < len(codes) and classes[codes[at + 1]] <= _LETTER
        ):
            break
        at += 1
    return end


def _scan(codes: Ints, classes: Ints) -> tuple[Ints, Ints, Flags]:
    most = len(codes) // 2 + 1
    starts, ends = np.empty(most, np.uint32), np.empty(most, np.uint32)
    flags = np.empty(most, np.uint8)
    count, at, end = 0, 0, -1
    pending = BREAK | SENTENCE
    newlines, stopped, initial = 0, False, False
    while at < len(codes):
        kind = classes[codes[at]]
        if kind <= _LETTER:
            end = _word_end(codes, classes, at)
            before = classes[codes[at - 1]] if at else _SPACE
            if kind == _UPPER:
                pending |= CAPITAL
            if before in (_QUOTE, _APOSTROPHE):
                pending |= QUOTED
            starts[count], ends[count] = at, end
            flags[count] = pending & ~HYPHEN if pending & BREAK else pending
            count += 1
            initial = kind == _UPPER and end == at + 1
            at, pending, newlines, stopped = end, 0, 0, False
            continue
        if kind in (_SPACE, _NEWLINE):
            if stopped:
                pending |= SENTENCE
            if kind == _NEWLINE and not (codes[at] == 10 and at and codes[at - 1] == 13):
                newlines += 1
            if newlines > 1:
                pending |= BREAK | SENTENCE
        elif kind == _PARAGRAPH:
            pending |= BREAK | SENTENCE
        elif kind == _HYPHEN and at == end:
            pending |= HYPHEN
        elif kind != _INVISIBLE:
            pending |= BREAK
            # The full stop of an initial ("J. Smith", "U.S.") ends no sentence.
            stopped = stopped or (kind == _STOP and not (initial and at == end))
        at += 1
    return starts[:count], ends[:count], flags[:count]
