"""Lioma and Hansen's near-synonym (section 4.1): WordNet proposes, and the corpus votes."""

from collections.abc import Iterable

import numpy as np

from compositionality.grammar import CLOSED_CLASSES, OPEN_CLASSES, Tag
from compositionality.kernels import Array, kernel
from compositionality.lexicon import Lexicon, Synset
from compositionality.methods.base import Query
from compositionality.results import NearSynonym


def candidates(word: str, tag: Tag | None, lexicon: Lexicon) -> list[str]:
    """Single words from the first sense in `tag` or, with no tag, from every sense.

    >>> from compositionality.lexicon import open_lexicon
    >>> "scarlet" in candidates("red", Tag.ADJECTIVE, open_lexicon())
    True
    """
    synsets: list[Synset] = []
    own = {word}
    for open_class in OPEN_CLASSES if tag is None else (tag,):
        own.update(lexicon.forms(word, open_class))
        lemma = lexicon.lemma(word, open_class) or word
        if tag is None:
            synsets += [s.synset for w in {word, lemma} for s in lexicon.senses(w, open_class)]
        elif first := lexicon.first_sense(lemma, open_class):
            synsets.append(first)

    def lemmas(numbers: Iterable[int]) -> list[str]:
        found = {lemma for number in numbers for lemma in lexicon.synset(number).lemmas}
        return sorted(lemma for lemma in found - own if lemma and " " not in lemma)

    parents = [lexicon.synset(number) for synset in synsets for number in synset.hypernyms]
    if relatives := lemmas(n for parent in parents for n in (parent.number, *parent.hyponyms)):
        return relatives
    classes = [lexicon.synset(number) for synset in synsets for number in synset.instance_of]
    return lemmas(
        [n for synset in synsets for n in (synset.number, *synset.similar)]
        + [n for kind in classes for n in (kind.number, *kind.instances)]
    )


def near_synonym(query: Query, at: int) -> NearSynonym:
    """The substitute for one word of the phrase.

    Ties, within a document and between votes, go to the candidate that is more frequent in the
    corpus, and then to the first in byte order. That is the order of term ids.
    """
    settings, index = query.settings, query.index
    word, tag = query.phrase.words[at], query.phrase.tags[at]
    if word in settings.substitutes:
        return NearSynonym(word, settings.substitutes[word], "user", [], {})
    to_the_letter = settings.preset == "paper"
    if not to_the_letter and word in CLOSED_CLASSES and tag != Tag.NOUN:
        return NearSynonym(word, None, "function_word", [], {})
    proposed = candidates(word, None if to_the_letter else tag, query.lexicon)
    found = sorted(zip(index.vocabulary.ids(proposed).tolist(), proposed, strict=True))
    ids = np.array([term for term, _ in found if term >= 0], np.int64)
    names = [name for term, name in found if term >= 0]
    if not names:
        return NearSynonym(word, None, "none", [], {})
    documents = np.array(index.lucene.top_documents(word, names, settings.top_documents))
    votes = _vote(index.corpus.tokens, index.corpus.bounds, documents, ids)
    ranking = np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]
    tally = {names[place]: int(votes[place]) for place in ranking}
    return NearSynonym(word, names[ranking[0]], "vote", sorted(names), tally)


@kernel
def _vote(tokens: Array, bounds: Array, documents: Array, ascending: Array) -> Array:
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
        votes[counts.argmax()] += 1
    return votes
