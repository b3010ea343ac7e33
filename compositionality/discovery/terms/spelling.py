"""How a term is written in the documents, which tells code and names from words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.store.index import Index
from compositionality.text import tokenize

_CODE_BEFORE = re.compile(r"(?:[_$@\\=]|--|\w[./:]|(?<!\w)[-.])\Z")
_CODE_AFTER = re.compile(r"[_(\[=]|[./:]\w| =")
_EDGE = 2


@dataclass(frozen=True)
class Spellings:
    """For each term, shares of its sampled occurrences."""

    code: Floats
    """Written as an identifier, an option or a command: `max_size`, `--dry-run`, `ORDER BY`."""
    title: Floats
    """Of the others, those whose last word has a capital, and is no acronym."""


def spellings(index: Index, samples: Sequence[Ints], lengths: Sequence[int]) -> Spellings:
    """Each document is read once, however many of the terms it has."""
    corpus = index.corpus
    by_document: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for term, starts in enumerate(samples):
        for document, start in zip(
            corpus.document_of(starts).tolist(), starts.tolist(), strict=True
        ):
            by_document[document].append((term, start - int(corpus.bounds[document])))
    code, title = np.zeros((2, len(samples)))
    for document, uses in sorted(by_document.items()):
        text = index.lucene.document(document)[1]
        tokens = tokenize(text)
        for term, first in uses:
            last = first + lengths[term] - 1
            start, end = int(tokens.starts[first]), int(tokens.ends[last])
            if is_code(text, start, end):
                code[term] += 1
            else:
                title[term] += text[tokens.starts[last] : end].istitle()
    sizes = np.array([len(starts) for starts in samples])
    return Spellings(code / sizes, title / np.maximum(sizes - code, 1))


def is_code(text: str, start: int, end: int) -> bool:
    """
    >>> [is_code(text, 2, 9) for text in ("a dry run.", "--dry-run", "a dry_run", "a DRY RUN")]
    [False, True, True, True]
    """
    written = text[start:end]
    if "_" in written or written.isupper() or _CODE_AFTER.match(text, end):
        return True
    return bool(_CODE_BEFORE.search(text, max(start - _EDGE, 0), start))
