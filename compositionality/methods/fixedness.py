"""How the phrase is written and how freely it varies. This feeds the score, and is no metric."""

import math

import numpy as np

from compositionality.array_types import Bools
from compositionality.methods.base import Measurement, Query
from compositionality.methods.declarations import FROM_OCCURRENCES, Features
from compositionality.store.collocations import OBJECT, pack
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN, QUOTED


def fixedness(query: Query) -> Measurement:
    if not len(query.matches):
        return Measurement({})
    features = _spelling(query) | _surroundings(query)
    # A phrase that is given with its determiner has no gap, and shows no variation.
    if query.phrase.pattern == "verb-object" and len(query.phrase.gap):
        features |= _as_object(query)
    return Measurement({}, features=features)


def _root(share: Bools) -> float:
    """Most of these shares are near 0, where a small difference says the most."""
    return math.sqrt(np.count_nonzero(share) / len(share))


def _spelling(query: Query) -> dict[str, float]:
    corpus, sample, phrase = query.index.corpus, query.sample, query.phrase
    first, last = corpus.flags[sample.starts], corpus.flags[sample.stops - 1]
    solid = corpus.counts(query.index.vocabulary.known(["".join(phrase.words)])).sum()
    lemma = query.index.vocabulary.ids([phrase.lemmas[-1]])[0]
    plural = np.mean(corpus.tokens[sample.stops - 1] != lemma)
    return {
        "capitals": _root(last & CAPITAL),
        "hyphen": _root(last & HYPHEN),
        "quoted": _root(first & QUOTED),
        "one_word": math.sqrt(solid / (solid + len(query.matches))),
        "varies_in_number": math.sqrt(plural * (1 - plural)),
    }


def _surroundings(query: Query) -> dict[str, float]:
    corpus, sample, tags = query.index.corpus, query.sample, query.index.words.tags
    ends = np.minimum(sample.stops, len(corpus) - 1)
    opens = corpus.flags[sample.starts] & BREAK == 0
    closes = (corpus.flags[ends] & BREAK == 0) & (sample.stops < len(corpus))
    before, after = tags[corpus.tokens[sample.starts - 1]], tags[corpus.tokens[ends]]
    linked = closes & ((after == Tag.PREPOSITION) | (after == Tag.PARTICLE))
    commonest = np.unique(corpus.tokens[ends[linked]], return_counts=True)[1].max(initial=0)
    return {
        "modifies_noun": _root(closes & (after == Tag.NOUN)),
        "after_preposition": _root(
            opens & ((before == Tag.PREPOSITION) | (before == Tag.PARTICLE))
        ),
        "after_article": _root(opens & (before == Tag.DETERMINER)),
        "fixed_preposition": float(commonest / (len(sample) + 1)),
    }


def _as_object(query: Query) -> dict[str, float]:
    """An idiom's noun keeps to one determiner, and takes few adjectives (Fazly et al. 2009)."""
    index, sample, lemmas = query.index, query.sample, query.phrase.lemmas
    verb, noun = index.vocabulary.ids([lemmas[0], lemmas[-1]]).tolist()
    in_any_wording = index.collocations.triples[pack(np.array([verb]), OBJECT, noun)][0]
    seconds = index.corpus.tokens[sample.starts + 1].astype(np.int64)
    between = np.where(sample.lengths > 2, seconds, -1)
    shares = np.unique(between, return_counts=True)[1] / len(sample)
    return {
        "determiner_entropy": float(-shares @ np.log(shares)),
        "no_determiner": float(np.mean(between < 0)),
        "modified": math.log((in_any_wording + 1) / (len(query.matches) + 1)),
    }


FEATURES = Features(
    "fixedness", fixedness, "How it is spelled, quoted and varied.", FROM_OCCURRENCES
)
