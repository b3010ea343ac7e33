"""A sentence that shows a term in use, and is no heading, identifier or line of syntax."""

import re

from compositionality.discovery.terms.prose import are_in_prose
from compositionality.discovery.terms.spelling import is_code
from compositionality.results import Example
from compositionality.store.index import Index
from compositionality.store.matching import Matches
from compositionality.store.occurrences import examples

_SAMPLE = 1000
_TRIED = 8
_SYNTAX = re.compile(r"[][{}|=<>_\\$*]|\w\(")


def term_example(index: Index, matches: Matches) -> Example | None:
    sample = matches.sample(_SAMPLE)
    if not len(sample):
        return None
    length = int(sample.lengths.min())
    kept = (sample.lengths == length) & are_in_prose(index, sample.starts, length)
    if kept.any():
        sample = Matches(sample.starts[kept], sample.lengths[kept])
    # Each costs the reading of a document, and the first is mostly good.
    (first,) = examples(index, sample, 1)
    return min(examples(index, sample, _TRIED), key=_faults) if any(_faults(first)) else first


def _faults(example: Example) -> tuple[bool, int]:
    return is_code(example.text, example.start, example.end), len(_SYNTAX.findall(example.text))
