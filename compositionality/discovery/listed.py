"""The phrases of a dictionary that a corpus has."""

import functools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from compositionality.dictionaries import Dictionary, Entry
from compositionality.dictionaries.base import spelling
from compositionality.discovery.candidate import Prospect, candidate, query_for
from compositionality.discovery.candidates.analysis import Role, is_filler
from compositionality.discovery.candidates.usage import MOSTLY
from compositionality.methods.base import Query
from compositionality.methods.dictionary import compared_texts
from compositionality.options import MAX_WORDS, Filters
from compositionality.scoring.scorer import Scorer
from compositionality.text.tokens import CAPITAL


def listed_candidates(
    scorer: Scorer, dictionaries: Iterable[Dictionary], least: int
) -> Iterator[tuple[Entry, Prospect]]:
    """Each entry that occurs so often, once: in its own wording, or a commoner if that is rare."""

    @functools.cache
    def is_common(word: str) -> bool:
        """Most entries fail this, which costs far less than reading and finding them."""
        forms = scorer.index.vocabulary.known(list(scorer.language.morphology.family(word)))
        return bool(scorer.index.corpus.counts(forms).sum() >= least)

    seen: set[str | tuple[int, int]] = set()
    texts: list[str] = []
    for entry in (entry for dictionary in dictionaries for entry in dictionary.entries()):
        found = dict(_wordings(scorer, entry, least, is_common))
        if not found:
            continue
        commonest = max(found, key=lambda wording: len(found[wording].matches))
        own = len(found[entry.phrase].matches) if entry.phrase in found else 0
        phrase = (
            entry.phrase
            if own >= min(Filters.min_count, len(found[commonest].matches))
            else commonest
        )
        matches = found[phrase].matches
        # Two dictionaries may spell one phrase in two ways, which then have the same occurrences.
        keys = spelling(phrase), (hash(matches.starts.tobytes()), hash(matches.lengths.tobytes()))
        if seen.isdisjoint(keys):
            seen.update(keys)
            yield entry, candidate(phrase, found[phrase], _role(found[phrase]), None, listed=True)
            if entry.figurative and entry.senses:
                texts += compared_texts(entry, found[phrase])
    if scorer.encoder:
        # Screening asks for these one at a time, which costs twice as much as in batches.
        scorer.encoder.prepare(texts)


def _wordings(
    scorer: Scorer, entry: Entry, least: int, is_common: Callable[[str], bool]
) -> Iterator[tuple[str, Query]]:
    for wording in (entry.phrase, *entry.variants):
        key = spelling(wording)
        if 0 < key.count(" ") < MAX_WORDS and all(
            map(is_common, scorer.language.grammar.required_words(key))
        ):
            query = query_for(scorer, wording)
            if len(query.matches) >= least:
                yield wording, query


def _role(query: Query) -> Role:
    phrase, sample = query.phrase, query.sample
    last = max((*phrase.content, 1))
    places = sample.stops - len(phrase.words) + last
    if np.mean(query.index.corpus.flags[places] & CAPITAL != 0) > MOSTLY:
        return "name"
    return (
        "filler" if is_filler(" ".join(phrase.words), phrase.is_verbal, query.language) else "plain"
    )
