"""Lin's test, graded: are the phrases made with each word's neighbours as likely as the phrase?"""

import functools
import math
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods.base import NO_CONTENT, NO_VECTORS, UNSEEN, Measurement, Query
from compositionality.methods.declarations import FROM_OCCURRENCES, Features, Metric
from compositionality.results import Notice, Substitute
from compositionality.store.collocations import OBJECT, pack
from compositionality.store.matching import find
from compositionality.store.phrase import read_phrase
from compositionality.text.tags import Tag

SMOOTHING = 0.5
"""Added to a count, so that a pool of unseen phrases has a logarithm."""
_NONE_ATTESTED = -6.0


@dataclass(frozen=True)
class _Pool:
    """One word and then its neighbours, each put in that word's place."""

    words: list[str]
    alone: Ints
    """How often each occurs in the corpus."""
    counts: Floats
    """How often each stands in the phrase."""

    @functools.cached_property
    def rates(self) -> Floats:
        return np.log((self.counts + SMOOTHING) / self.alone)

    @property
    def pooled(self) -> float:
        """The neighbours' pooled PMI minus the phrase's. The other words' counts cancel."""
        pooled = (self.counts[1:].sum() + SMOOTHING) / self.alone[1:].sum()
        return float(math.log(pooled) - self.rates[0])


def substitution(query: Query) -> Measurement:
    phrase, seen = query.phrase, len(query.matches) > 0
    if not phrase.content:
        return Measurement({"substitution": NO_CONTENT})
    pools = {at: pool for at in phrase.content if (pool := _pool(query, at))}
    words = {at: _features(pool) for at, pool in pools.items() if seen}
    evidence = {"substitutes": _substitutes(query, pools)} if query.settings.explain else {}
    value: float | Notice = NO_VECTORS if seen else UNSEEN
    parts = {}
    if seen and pools:
        value = fmean(pool.pooled for pool in pools.values())
        parts["substitution"] = {phrase.words[at]: pool.pooled for at, pool in pools.items()}
    return Measurement({"substitution": value}, parts, word_features=words, evidence=evidence)


def _features(pool: _Pool) -> dict[str, float]:
    attested = pool.counts[1:] > 0
    return {
        "attested": math.sqrt(attested.mean()),
        "pooled": pool.pooled,
        "best": float((pool.rates[1:] - pool.rates[0])[attested].max(initial=_NONE_ATTESTED)),
        "share": math.log((pool.counts[1:].sum() + SMOOTHING) / (pool.counts.sum() + 1)),
        "word_share": math.log(pool.counts[0] / pool.alone[0]),
    }


def _pool(query: Query, at: int) -> _Pool | None:
    phrase, index, row = query.phrase, query.index, query.uses[at].row
    if row < 0 or not len(phrase.slots[at]):
        return None
    lemmas = index.vectors.lemmas[index.vectors.neighbours(row, phrase.tags[at])[0]]
    if not len(lemmas):
        return None
    words = [index.vocabulary[lemma] for lemma in lemmas.tolist()]
    tag = Tag.NOUN if phrase.tags[at] == Tag.UNKNOWN else phrase.tags[at]
    forms = [
        query.language.morphology.forms(word, tag) if phrase.inflects(at) else [word]
        for word in words
    ]
    ids = index.vocabulary.ids([form for each in forms for form in each])
    owners = np.repeat(np.arange(len(forms)), [len(each) for each in forms])[ids >= 0]
    terms = ids[ids >= 0]
    own = len(query.matches)
    if _is_counted_as_object(query):
        counts = _as_objects(query, at, lemmas)
        own, counts = max(own, counts[0]), counts[1:]
    else:
        counts = np.bincount(owners, _in_place(query, at, terms), len(words))
    alone = np.bincount(owners, index.corpus.counts(terms), len(words))
    return _Pool(
        words,
        np.concatenate([[max(index.corpus.counts(phrase.slots[at]).sum(), own)], alone]),
        np.concatenate([[own], counts]),
    )


def _in_place(query: Query, at: int, terms: Ints) -> Ints:
    """How often each term stands in the phrase in place of one word."""
    corpus, slots = query.index.corpus, list(query.phrase.slots)
    slots[at] = terms
    if len(slots) == 2:
        return np.diff(corpus.pair_slices(*slots)).sum(axis=(1 - at, 2))  # type: ignore[no-any-return]
    slots[at] = np.unique(terms)
    found = np.sort(corpus.tokens[corpus.find(slots) + at])
    return found.searchsorted(terms, "right") - found.searchsorted(terms)


def _as_objects(query: Query, at: int, neighbours: Ints) -> Ints:
    """The collocation database has verb and object counted already, whatever stands between."""
    phrase, index = query.phrase, query.index
    verb, noun = index.vocabulary.ids([phrase.lemmas[0], phrase.lemmas[-1]]).tolist()
    lemmas = np.concatenate([[noun if at else verb], neighbours])
    keys = pack(verb, OBJECT, lemmas) if at else pack(lemmas, OBJECT, noun)
    return index.collocations.triples[keys]


def _substitutes(query: Query, pools: dict[int, _Pool]) -> list[Substitute]:
    corpus, words = query.index.corpus, query.phrase.words
    shares = [max(corpus.counts(slot).sum(), 1) / len(corpus) for slot in query.phrase.slots]
    made = []
    for at, pool in pools.items():
        rest = math.prod(shares) / shares[at]
        for word, alone, count in zip(pool.words, pool.alone[1:], pool.counts[1:], strict=True):
            pmi = math.log(count / (alone * rest)) if count else None
            variant = query.language.fitted([*words[:at], word, *words[at + 1 :]])
            exact, loose = int(count), None
            if _is_counted_as_object(query):
                exact, loose = _frequency(query, variant), int(count)
            made.append(Substitute(" ".join(variant), words[at], word, exact, pmi, loose))
    return sorted(made, key=lambda each: (-each.count, -(each.in_any_wording or 0)))


def _is_counted_as_object(query: Query) -> bool:
    return query.phrase.pattern == "verb-object" and len(query.phrase.content) == 2


def _frequency(query: Query, words: list[str]) -> int:
    phrase = read_phrase(words, query.index, query.language)
    return len(find(query.index.corpus, phrase.slots, phrase.gap))


METRICS = (
    Metric(
        "substitution",
        1,
        substitution,
        "How readily the corpus puts a word's 20 nearest neighbours in its place.",
        "mean over the words of the substituted phrases' pooled PMI minus the phrase's PMI",
        "mostly -10 to 0",
        "after Lin 1999",
    ),
)
FEATURES = Features(
    "substitution", substitution, "Whether similar words can stand in it.", FROM_OCCURRENCES
)
