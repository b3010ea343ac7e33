"""A phrase's uses in an index as the model of uses reads them. This needs no Java."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from compositionality.annotation.contexts import context_of
from compositionality.annotation.inputs import Case
from compositionality.annotation.readings import Judge
from compositionality.dictionaries import Entry
from compositionality.neural.pieces import Context
from compositionality.neural.uses import UseModel
from compositionality.results import Example
from compositionality.store.index import Index
from compositionality.store.matching import Matches
from compositionality.store.occurrences import opens_sentence, sentence_around
from compositionality.text.language import Language
from compositionality.text.tokenized import read_passage
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN

_CONSIDERED = 200
_REACH = 9
"""Words on each side. A mean over several uses can spare some, and the time grows with them."""


def typical(index: Index, matches: Matches, most: int) -> Matches:
    """A fixed sample from different documents. Names are taken only for lack of other uses."""
    sample, corpus = matches.sample(_CONSIDERED), index.corpus
    plain = np.flatnonzero(corpus.flags[sample.stops - 1] & CAPITAL == 0)
    among = plain if len(plain) else np.arange(len(sample))
    apart = among[np.unique(corpus.document_of(sample.starts[among]), return_index=True)[1]]
    chosen = apart if len(apart) >= most else among
    return Matches(sample.starts[chosen], sample.lengths[chosen]).sample(most)


def contexts_in(index: Index, matches: Matches) -> Iterator[Context]:
    """The index's tokens keep capitals and the places of punctuation, which is enough here."""
    for start, stop in zip(matches.starts.tolist(), matches.stops.tolist(), strict=True):
        left, right = sentence_around(index, start, stop, _REACH)
        written = [_written(index, at, at == left) for at in range(left, right)]
        ends = opens_sentence(index, right)
        passage = read_passage("".join(written) + "." * ends, index.language)
        offsets = (len("".join(written[: at - left])) for at in (start, stop))
        yield context_of(passage, passage.between(*offsets))


def judged(
    examples: Sequence[Example], entries: Sequence[Entry], model: UseModel, language: Language
) -> list[Example]:
    """Quoted sentences, each with the literalness of its own use."""
    passages = [read_passage(example.text, language) for example in examples]
    contexts = [
        context_of(passage, passage.between(example.start, example.end))
        for example, passage in zip(examples, passages, strict=True)
    ]
    cases = [Case(context, tuple(entries)) for context in contexts]
    values = [verdict.literalness for verdict in Judge(model, language).verdicts(cases)]
    return [replace(each, literalness=value) for each, value in zip(examples, values, strict=True)]


def _written(index: Index, at: int, first: bool) -> str:
    flag, word = index.corpus.flags[at], index.vocabulary[index.corpus.tokens[at]]
    before = "" if first else ", " if flag & BREAK else "-" if flag & HYPHEN else " "
    return before + (word.capitalize() if flag & CAPITAL else word)
