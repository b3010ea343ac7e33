"""The occurrences that count for a phrase, alike in a score and in a concordance."""

import functools
from collections.abc import Sequence

import numpy as np

from compositionality.array_types import Bools, Flags, Ints
from compositionality.dictionaries.base import spelling
from compositionality.matching.phrasebook import open_phrasebook
from compositionality.store.index import Index
from compositionality.store.matching import Matches, find
from compositionality.store.phrase import Phrase
from compositionality.text.language import Language
from compositionality.text.tags import LINKS
from compositionality.text.tokens import BREAK, QUOTED


def uses_of(phrase: Phrase, marks: Flags | None, index: Index, language: Language) -> Matches:
    """`marks` are the flags of a phrase that was given with punctuation."""
    found = find(index.corpus, phrase.slots, phrase.gap, marks)
    if phrase.pattern == "verb-object" and len(phrase.gap):
        kept = ~_are_another_phrase(phrase, found, index, language)
        found = Matches(found.starts[kept], found.lengths[kept])
    if not any("'" in word for word in phrase.words):
        return found
    parted = _with_clitics_apart(phrase, marks, index)
    starts, first = np.unique(np.concatenate([found.starts, parted.starts]), return_index=True)
    return Matches(starts, np.concatenate([found.lengths, parted.lengths])[first])


def _are_another_phrase(phrase: Phrase, found: Matches, index: Index, language: Language) -> Bools:
    """A determiner may turn one listed phrase into another: "take place", "take its place".

    One that is not listed bare, as "change mind" is not, stands for all its wordings.
    """
    another = np.zeros(len(found), np.bool_)
    apart = np.flatnonzero(found.lengths > len(phrase.words))
    own = _listed(phrase.words, language) if len(apart) else frozenset()
    if not any(listed.count(" ") == 1 for listed in own):
        return another
    corpus, starts = index.corpus, found.starts[apart]
    after = np.minimum(starts + 3, len(corpus) - 1)
    linked = np.isin(index.words.tags[corpus.tokens[after]], list(LINKS))
    linked &= (after == starts + 3) & (corpus.flags[after] & BREAK == 0)
    links = np.where(linked, corpus.tokens[after].astype(np.int64), -1)
    rows = np.column_stack([corpus.tokens[starts + 1], corpus.tokens[starts + 2], links])
    wordings, which = np.unique(rows, axis=0, return_inverse=True)
    spelled = (
        (phrase.lemmas[0], *(index.vocabulary[term] for term in terms if term >= 0))
        for terms in wordings.tolist()
    )
    another[apart] = np.array([not _listed(each, language) <= own for each in spelled])[which]
    return another


@functools.lru_cache(16384)
def _listed(words: Sequence[str], language: Language) -> frozenset[str]:
    """A count is a fact of the corpus, so only the language's own dictionaries bear on it."""
    entries = open_phrasebook(tuple(language.dictionaries()), language).look_up(" ".join(words))
    return frozenset(spelling(entry.phrase) for entry in entries)


def _with_clitics_apart(phrase: Phrase, marks: Flags | None, index: Index) -> Matches:
    """A corpus that was tokenised before writes "the bee 's knees" and "do n't"."""
    cues = index.language.corpus_words
    parts: list[Sequence[str]] = []
    breaks: list[int] = []
    apostrophes: list[int] = []
    for at, (word, forms) in enumerate(zip(phrase.words, phrase.forms, strict=True)):
        breaks.append(0 if marks is None else int(marks[at]))
        host, _, clitic = word.rpartition("'")
        if word not in forms or not host or clitic not in cues.clitics:
            parts.append(forms)
        elif cues.negative_clitic and word.endswith(cues.negative_clitic):
            parts += [[word.removesuffix(cues.negative_clitic)], [cues.negative_clitic]]
            breaks.append(0)
        else:
            apostrophes.append(len(parts) + 1)
            parts += [[host], [clitic]]
            breaks.append(BREAK)
    corpus, slots = index.corpus, [index.vocabulary.known(list(forms)) for forms in parts]
    starts: Ints = np.zeros(0, np.int64)
    if len(slots) > len(phrase.words):
        starts = corpus.find_punctuated(slots, np.array(breaks, np.uint8))
    for at in apostrophes:
        starts = starts[corpus.flags[starts + at] & QUOTED != 0]
    return Matches(starts, np.full(len(starts), len(slots), np.int8))
