"""Lioma and Hansen's near-synonym (section 4.1): WordNet proposes, and the corpus votes."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache

from compositionality.array_types import Ints
from compositionality.methods.base import Query
from compositionality.results import NearSynonym
from compositionality.store.index import Index
from compositionality.store.kernels import kernel
from compositionality.text.language import Language
from compositionality.text.tags import OPEN_CLASSES, Tag
from compositionality.text.wordnet import Synset

_CACHED = 4096
_chosen: WeakKeyDictionary[Index, LRUCache[object, NearSynonym]] = WeakKeyDictionary()
_lock = threading.Lock()


def candidates(word: str, tag: Tag | None, language: Language) -> list[str]:
    """Single words from the first sense in `tag` or, with no tag, from every sense.

    >>> from compositionality.text.language import open_language
    >>> "scarlet" in candidates("red", Tag.ADJECTIVE, open_language())
    True
    """
    synsets: list[Synset] = []
    own = {word}
    for open_class in OPEN_CLASSES if tag is None else (tag,):
        own.update(language.morphology.forms(word, open_class))
        lemma = language.morphology.lemma(word, open_class) or word
        if tag is None:
            synsets += [
                s.synset for w in {word, lemma} for s in language.wordnet.senses(w, open_class)
            ]
        elif first := language.wordnet.first_sense(lemma, open_class):
            synsets.append(first)

    def lemmas(numbers: Iterable[int]) -> list[str]:
        found = {lemma for number in numbers for lemma in language.wordnet.synset(number).lemmas}
        return sorted(lemma for lemma in found - own if lemma and " " not in lemma)

    parents = [language.wordnet.synset(number) for synset in synsets for number in synset.hypernyms]
    if relatives := lemmas(n for parent in parents for n in (parent.number, *parent.hyponyms)):
        return relatives
    classes = [
        language.wordnet.synset(number) for synset in synsets for number in synset.instance_of
    ]
    return lemmas(
        [n for synset in synsets for n in (synset.number, *synset.similar)]
        + [n for kind in classes for n in (kind.number, *kind.instances)]
    )


def near_synonym(query: Query, at: int) -> NearSynonym:
    """The substitute for one word of the phrase.

    Ties, within a document and between votes, go to the candidate that is more frequent in the
    corpus, and then to the first in byte order. That is the order of term ids.
    """
    settings = query.settings
    word, tag = query.phrase.words[at], query.phrase.tags[at]
    if word in settings.substitutes:
        return NearSynonym(word, settings.substitutes[word], "user", [], {})
    to_the_letter = settings.preset == "paper"
    if not to_the_letter and word in query.language.words.closed and tag != Tag.NOUN:
        return NearSynonym(word, None, "function_word", [], {})
    if to_the_letter:
        return _elected(query, word, None, frozenset())
    chosen = _elected(query, word, tag, frozenset())
    # "Read" is a kind of book, but "read a read" perturbs nothing.
    others = set(query.phrase.words) - {word}
    taken = set[str]().union(*map(query.language.morphology.family, others))
    barred = frozenset(taken.intersection(chosen.candidates))
    return _elected(query, word, tag, barred) if barred else chosen


def _elected(query: Query, word: str, tag: Tag | None, barred: frozenset[str]) -> NearSynonym:
    index, count = query.index, query.settings.top_documents
    key = (word, tag, count, barred)
    with _lock:
        chosen = _chosen.setdefault(index, LRUCache(_CACHED)).get(key)
    if chosen is None:
        proposed = [each for each in candidates(word, tag, query.language) if each not in barred]
        chosen = _elect(index, word, proposed, count)
        with _lock:
            _chosen[index][key] = chosen
    return replace(chosen, candidates=list(chosen.candidates), votes=dict(chosen.votes))


def _elect(index: Index, word: str, proposed: list[str], count: int) -> NearSynonym:
    found = sorted(zip(index.vocabulary.ids(proposed).tolist(), proposed, strict=True))
    ids = np.array([term for term, _ in found if term >= 0], np.int64)
    names = [name for term, name in found if term >= 0]
    if not names:
        return NearSynonym(word, None, "none", [], {})

    def ballots(documents: list[int]) -> Ints:
        voters = np.array(documents, np.int64)
        return _ballots(index.corpus.tokens, index.corpus.bounds, voters, ids, count)

    # Lucene answers a flat query in half the time. Its best documents are the right ones, once
    # those without a candidate are passed over; only if too few remain is the nested query needed.
    hits = index.lucene.top_documents_of_any([word, *names], 2 * count)
    votes = ballots(hits)
    if votes.sum() < count and len(hits) == 2 * count:
        votes = ballots(index.lucene.top_documents(word, names, count))
    ranking = np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]
    tally = {names[place]: int(votes[place]) for place in ranking}
    return NearSynonym(word, names[ranking[0]], "vote", sorted(names), tally)


@kernel
def _ballots(tokens: Ints, bounds: Ints, documents: Ints, ascending: Ints, most: int) -> Ints:
    """Each candidate's votes from the first documents that hold any."""
    # Nearly every token is no candidate, and a small filter says so without a search.
    maybe = np.zeros(1 << 14, np.bool_)
    for term in ascending:
        maybe[term & 0x3FFF] = True
    votes = np.zeros(len(ascending), np.int64)
    for document in documents:
        counts = np.zeros(len(ascending), np.int64)
        for term in tokens[bounds[document] : bounds[document + 1]]:
            if maybe[term & 0x3FFF]:
                place = np.searchsorted(ascending, np.int64(term))
                if place < len(ascending) and ascending[place] == term:
                    counts[place] += 1
        if counts.any():
            votes[counts.argmax()] += 1
            if votes.sum() == most:
                break
    return votes
