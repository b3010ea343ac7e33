"""The one tokenizer, for corpus, query and running text alike.

Words are cut from the text as it stands, so offsets point into the original. Each distinct
spelling is then normalised once, which keeps Python out of the loop over a corpus.
"""

import functools
import sys
import unicodedata
from dataclasses import dataclass
from types import FunctionType, SimpleNamespace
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

_interpreted_left = 2_000_000
"""Python reads this many characters in the time that it takes to import and start the compiler."""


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


def tokenize(text: str) -> Tokens:
    """Cut a text into tokens, with offsets in code points.

    >>> tokens = tokenize("Red-tape. It\u2019s over")
    >>> tokens.words, tokens.starts.tolist()
    (['red', 'tape', "it's", 'over'], [0, 4, 10, 15])
    >>> [bool(flag & BREAK) for flag in tokens.flags]
    [True, False, True, False]
    """
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    cut = _cut_compiled if _pays_to_compile(len(text)) else _cut_interpreted
    starts, ends, flags, spelling_ids, spellings = cut(text, codes)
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


def _pays_to_compile(length: int) -> bool:
    global _interpreted_left
    _interpreted_left -= length
    return _interpreted_left < 0 or "numba" in sys.modules


def _cut_compiled(text: str, codes: Ints) -> tuple[Ints, Ints, Flags, Ints, str]:
    """The tokens' offsets and flags, each one's number among the spellings, and those in lines."""
    loops = _compiled()
    for code in loops._unclassified(codes, _CLASSES):
        _CLASSES[code] = _classify(chr(code))
    starts, ends, flags = loops._scan(codes, _CLASSES)
    ids, spellings = loops._intern(codes, _CLASSES, starts, ends)
    return starts, ends, flags, ids, spellings.tobytes().decode("utf-32-le")


def _cut_interpreted(text: str, codes: Ints) -> tuple[Ints, Ints, Flags, Ints, str]:
    """The same from the same scan, for a process that reads little and should start quickly."""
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


@functools.cache
def _compiled() -> SimpleNamespace:
    """Copies of the loops below as kernels, in a scope where they call one another."""
    from compositionality.kernels import kernel

    scope = dict(globals())
    for loop in (_unclassified, _word_end, _scan, _same, _table_of, _intern):
        scope[loop.__name__] = kernel(FunctionType(loop.__code__, scope))
    return SimpleNamespace(**scope)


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


def _unclassified(codes: Ints, classes: Ints) -> set[int]:
    found = set()
    for code in codes:
        if classes[code] == 0:
            found.add(code)
    return found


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


def _same(codes: Ints, start: int, end: int, kept: Ints, kept_start: int, kept_end: int) -> bool:
    if end - start != kept_end - kept_start:
        return False
    for offset in range(end - start):  # noqa: SIM110 (numba has no generators)
        if codes[start + offset] != kept[kept_start + offset]:
            return False
    return True


def _table_of(hashes: Ints, size: int) -> Ints:
    table = np.zeros(size, np.uint32)
    for number in range(len(hashes)):
        slot = hashes[number] & (size - 1)
        while table[slot]:
            slot = (slot + 1) & (size - 1)
        table[slot] = number + 1
    return table


def _intern(codes: Ints, classes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Number the distinct spellings, and list them one to a line."""
    # The table grows with the spellings, not the tokens, so that it stays in the processor's cache.
    table: Ints = np.zeros(16, np.uint32)
    # For the same reason the spellings are copied together. A row has a hash, and a copy's start.
    kept, spellings = np.empty(len(codes), np.uint32), np.empty((len(starts) + 1, 2), np.uint32)
    spellings[0, 1] = 0
    ids = np.empty(len(starts), np.uint32)
    lines = np.empty(len(codes) + 1, np.uint32)
    count, used = 0, 0
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        if 2 * count >= len(table):
            table = _table_of(spellings[:count, 0], 4 * len(table))
        code = 0
        for at in range(start, end):
            code = (code ^ int(codes[at])) * 0x100000001B3 + 0x9E3779B9
        code = ((code ^ (code >> 32)) * 0x2545F4914F6CDD1D >> 30) & 0xFFFFFFFF
        slot = code & (len(table) - 1)
        while table[slot]:
            known = table[slot] - 1
            if spellings[known, 0] == code and _same(
                codes, start, end, kept, spellings[known, 1], spellings[known + 1, 1]
            ):
                break
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            copy = spellings[count, 1]
            spellings[count, 0], spellings[count + 1, 1] = code, copy + end - start
            count += 1
            table[slot] = count
            full = used + _LONGEST_SPELLING
            for at in range(start, end):
                kept[at - int(start) + int(copy)] = codes[at]
                kind = classes[codes[at]]
                if kind != _INVISIBLE and used < full:
                    lines[used] = 39 if kind == _APOSTROPHE else codes[at]
                    used += 1
            lines[used] = 10
            used += 1
        ids[token] = table[slot] - 1
    return ids, lines[:used]
