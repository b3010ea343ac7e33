"""A phrase's occurrences as a reader wants them: the forms counted, and example sentences."""

import numpy as np

from compositionality.results import Example, Form
from compositionality.store.index import Index
from compositionality.store.matching import Matches
from compositionality.store.tokenizer import tokenize
from compositionality.text.tokens import CAPITAL, DOCUMENT, SENTENCE

EXAMPLES = 5
_CONSIDERED = 60
_REACH = 30


def forms(index: Index, matches: Matches) -> list[Form]:
    """Each form with its count, the commonest first."""
    corpus = index.corpus
    keys = np.zeros(len(matches), np.uint64)
    for offset in range(int(matches.lengths.max(initial=0))):
        terms = corpus.tokens[matches.starts + np.minimum(offset, matches.lengths - 1)]
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + terms
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    found = [
        Form(corpus.spell(start, start + length), int(count))
        for start, length, count in zip(
            matches.starts[first], matches.lengths[first], counts, strict=True
        )
    ]
    return sorted(found, key=lambda form: (-form.count, form.form))


def examples(index: Index, matches: Matches, most: int = EXAMPLES) -> list[Example]:
    """Sentences from different documents, preferring a readable length and no proper names."""
    corpus = index.corpus
    sample = matches.sample(_CONSIDERED * 50)
    documents, first = np.unique(corpus.document_of(sample.starts), return_index=True)
    options = []
    for at in np.unique(np.linspace(0, len(first) - 1, min(len(first), _CONSIDERED), dtype=int)):
        start = int(sample.starts[first[at]])
        stop = start + int(sample.lengths[first[at]])
        left, right = sentence_around(index, start, stop, _REACH)
        rank = (bool(corpus.flags[stop - 1] & CAPITAL), abs(right - left - 20) // 8)
        options.append((rank, int(documents[at]), (left, start, stop, right)))
    return [_quote(index, document, span) for _, document, span in sorted(options)[:most]]


def sentence_around(index: Index, start: int, stop: int, reach: int) -> tuple[int, int]:
    """The bounds of these tokens' sentence, at most `reach` tokens away on each side."""
    left, right = start, stop
    while not opens_sentence(index, left) and start - left < reach:
        left -= 1
    while not opens_sentence(index, right) and right - stop < reach:
        right += 1
    return left, right


def opens_sentence(index: Index, at: int) -> bool:
    """The index's flags take the full stop of an abbreviation for a sentence's."""
    flags, tokens = index.corpus.flags, index.corpus.tokens
    if at == len(flags) or flags[at] & DOCUMENT:
        return True
    if not flags[at] & SENTENCE:
        return False
    before, word = index.vocabulary[tokens[at - 1]], index.vocabulary[tokens[at]]
    had_capital, has_capital = bool(flags[at - 1] & CAPITAL), bool(flags[at] & CAPITAL)
    return not index.language.goes_on(before, had_capital, word, has_capital)


def _quote(index: Index, document: int, span: tuple[int, int, int, int]) -> Example:
    identifier, text = index.lucene.document(document)
    tokens = tokenize(text)
    left, start, stop, right = (position - int(index.corpus.bounds[document]) for position in span)
    begin, end = int(tokens.starts[left]), int(tokens.ends[right - 1])
    # Punctuation and markup that cling to the first and the last word belong to the sentence.
    lowest = max(int(tokens.ends[left - 1]) if left else 0, begin - _REACH)
    highest = min(int(tokens.starts[right]) if right < len(tokens.ids) else len(text), end + _REACH)
    while begin > lowest and not text[begin - 1].isspace():
        begin -= 1
    while end < highest and not text[end].isspace():
        end += 1
    return Example(
        document=identifier,
        # One space for each character, so that the offsets hold.
        text="".join(" " if character.isspace() else character for character in text[begin:end]),
        start=int(tokens.starts[start]) - begin,
        end=int(tokens.ends[stop - 1]) - begin,
    )
