"""The tokenizer, compiled, for the long texts of a corpus."""

from types import FunctionType

import numpy as np

from compositionality.array_types import Ints
from compositionality.store.kernels import kernel
from compositionality.text import tokens
from compositionality.text.tokens import _APOSTROPHE, _CLASSES, _INVISIBLE, _LONGEST_SPELLING

# Copies of the plain tokenizer's loops, in a scope where they call one another.
_scope = dict(vars(tokens))
for _loop in (tokens._word_end, tokens._scan):
    _scope[_loop.__name__] = kernel(FunctionType(_loop.__code__, _scope))


def tokenize(text: str) -> tokens.Tokens:
    """What `text.tokens.tokenize` gives."""
    return tokens.tokenize(text, _cut)


def _cut(text: str, codes: Ints) -> tokens.Cut:
    for code in _unclassified(codes, _CLASSES):
        _CLASSES[code] = tokens._classify(chr(code))
    starts, ends, flags = _scope["_scan"](codes, _CLASSES)
    ids, spellings = _intern(codes, _CLASSES, starts, ends)
    return starts, ends, flags, ids, spellings.tobytes().decode("utf-32-le")


@kernel
def _unclassified(codes: Ints, classes: Ints) -> set[int]:
    found = set()
    for code in codes:
        if classes[code] == 0:
            found.add(code)
    return found


@kernel
def _same(codes: Ints, start: int, end: int, kept: Ints, kept_start: int, kept_end: int) -> bool:
    if end - start != kept_end - kept_start:
        return False
    for offset in range(end - start):  # noqa: SIM110 (numba has no generators)
        if codes[start + offset] != kept[kept_start + offset]:
            return False
    return True


@kernel
def _table_of(hashes: Ints, size: int) -> Ints:
    table = np.zeros(size, np.uint32)
    for number in range(len(hashes)):
        slot = hashes[number] & (size - 1)
        while table[slot]:
            slot = (slot + 1) & (size - 1)
        table[slot] = number + 1
    return table


@kernel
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
