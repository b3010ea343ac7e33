"""How a term is written in the documents, which tells code and names from words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.store.index import Index
from compositionality.store.tokenizer import tokenize
from compositionality.text.tokens import HYPHEN, SENTENCE, Tokens

_CODE_BEFORE = re.compile(r"(?:[_$@\\=]|--|\w[./:]|(?<!\w)[-.])\Z")
_CODE_AFTER = re.compile(r"[_(\[=]|[./:]\w| =")
_EDGE = 2


@dataclass(frozen=True)
class Spellings:
    """What each term's sampled occurrences show. `code` and `title` are shares of them."""

    code: Floats
    """Written as an identifier, an option or a command: `max_size`, `--dry-run`, `ORDER BY`."""
    title: Floats
    """Of the others, those whose last word has a capital, and is no acronym."""
    phrases: list[str]
    """Each term with the capitals and hyphens that most of those others have, as in "B-tree"."""


def spellings(index: Index, samples: Sequence[Ints], phrases: Sequence[str]) -> Spellings:
    """Each document is read once, however many of the terms it has."""
    corpus = index.corpus
    by_document: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for term, starts in enumerate(samples):
        for document, start in zip(
            corpus.document_of(starts).tolist(), starts.tolist(), strict=True
        ):
            by_document[document].append((term, start - int(corpus.bounds[document])))
    code, title = np.zeros((2, len(samples)))
    words = [phrase.split(" ") for phrase in phrases]
    votes = [[Counter[str]() for _ in range(2 * len(each) - 1)] for each in words]
    for document, uses in sorted(by_document.items()):
        text = index.lucene.document(document)[1]
        tokens = tokenize(text)
        for term, first in uses:
            last = first + len(words[term]) - 1
            start, end = int(tokens.starts[first]), int(tokens.ends[last])
            if is_code(text, start, end):
                code[term] += 1
            else:
                title[term] += text[tokens.starts[last] : end].istitle()
                for at, piece in _pieces(text, tokens, first, words[term]):
                    votes[term][at][piece] += 1
    sizes = np.array([len(starts) for starts in samples])
    written = list(map(_usual, phrases, votes))
    return Spellings(code / sizes, title / np.maximum(sizes - code, 1), written)


def _pieces(
    text: str, tokens: Tokens, first: int, words: Sequence[str]
) -> Iterator[tuple[int, str]]:
    """One occurrence's words and the joints between them, numbered in turn."""
    for number, word in enumerate(words):
        at = first + number
        if number:
            yield 2 * number - 1, "-" if tokens.flags[at] & HYPHEN else " "
        # Cut to the word's length, "B-trees" shows how "B-tree" is written.
        written = text[tokens.starts[at] : tokens.ends[at]][: len(word)]
        if written.lower() == word and not (tokens.flags[at] & SENTENCE and written.istitle()):
            yield 2 * number, written


def _usual(phrase: str, votes: Sequence[Counter[str]]) -> str:
    return "".join(
        next((piece for piece, count in cast.items() if 2 * count > cast.total()), plain)
        for plain, cast in zip(re.split("( )", phrase), votes, strict=True)
    )


def is_code(text: str, start: int, end: int) -> bool:
    """
    >>> [is_code(text, 2, 9) for text in ("a dry run.", "--dry-run", "a dry_run", "a DRY RUN")]
    [False, True, True, True]
    """
    written = text[start:end]
    if "_" in written or written.isupper() or _CODE_AFTER.match(text, end):
        return True
    return bool(_CODE_BEFORE.search(text, max(start - _EDGE, 0), start))
