"""The triples inside a phrase. Where its words allow several readings, the corpus decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from compositionality.store.collocations import (
    ADJECTIVE,
    COMPOUND,
    CONJUNCT,
    NOUN_PREPOSITION,
    OBJECT,
    PARTICLE,
    PREPOSITIONS,
    RELATIONS,
    SUBJECT,
    VERB_PREPOSITION,
    pack,
)
from compositionality.store.index import Index
from compositionality.store.phrase import Phrase
from compositionality.text.tags import LINKS, NOUN_OPENERS, OPEN_CLASSES, Tag

_Reading = tuple[int, int, int]
"""The head's place in the phrase, the relation, and the modifier's place."""
_Choices = list[list[_Reading]]
"""Groups of equally likely readings, the likeliest group first."""


@dataclass(frozen=True)
class Link:
    """One triple of the database, and where its words stand in the phrase."""

    head: int
    relation: int
    modifier: int
    head_at: int
    modifier_at: int


def links(phrase: Phrase, index: Index) -> list[Link]:
    """Those of the phrase's triples that the collocation database holds."""
    terms = index.vocabulary.ids(phrase.words).tolist()

    def lemmas(at: int, tag: Tag) -> list[int]:
        # WordNet cannot lemmatise jargon, so each of its forms is tried.
        exact = terms[at] >= 0 and phrase.tags[at] != Tag.UNKNOWN
        forms: list[int] = [terms[at]] if exact else phrase.slots[at].tolist()
        if tag not in OPEN_CLASSES:
            return forms
        return [f if (lemma := int(index.words.lemmas[tag, f])) < 0 else lemma for f in forms]

    found = []
    for choices in _dependencies(phrase, index.language.corpus_words.conjunctions):
        for readings in choices:
            options = [
                Link(head, relation, modifier, head_at, modifier_at)
                for head_at, relation, modifier_at in readings
                for head in lemmas(head_at, RELATIONS[relation].head)
                for modifier in lemmas(modifier_at, RELATIONS[relation].modifier)
            ]
            triples = np.array([(o.head, o.relation, o.modifier) for o in options], np.int64)
            counts = index.collocations.triples[pack(*triples.reshape(-1, 3).T)]
            if counts.any():
                found.append(options[int(counts.argmax())])
                break
    return found


def _dependencies(phrase: Phrase, conjunctions: Sequence[str]) -> Iterator[_Choices]:
    runs: list[list[int]] = []
    for at in phrase.content:
        if runs and runs[-1][-1] == at - 1 and not (phrase.is_verbal and at == 1):
            runs[-1].append(at)
        else:
            runs.append([at])
    for run in runs:
        for left, right in pairwise(run):
            as_verbs = [[(left, OBJECT, right)], [(right, SUBJECT, left)]]
            yield [_modifications(left, right), *(as_verbs if len(run) == 2 else [])]
    for before, run in pairwise(runs):
        yield _governed(phrase, before[-1], run, conjunctions)
    if phrase.is_verbal and len(phrase.words) > 1:
        at = 2 if phrase.tags[1] == Tag.PRONOUN and len(phrase.words) > 2 else 1
        # A preposition that leads to a noun is part of that noun's triple.
        governs = len(runs) > 1 and phrase.words[at] in PREPOSITIONS
        if phrase.tags[at] in LINKS and not governs:
            yield [[(0, PARTICLE, at)]]


def _modifications(left: int, right: int) -> list[_Reading]:
    return [(right, COMPOUND, left), (right, ADJECTIVE, left)]


def _governed(
    phrase: Phrase, governor: int, run: list[int], conjunctions: Sequence[str]
) -> _Choices:
    """How a word is joined to the head of the noun phrase that follows it."""
    noun = run[-1]
    between = [at for at in range(governor + 1, run[0]) if phrase.tags[at] not in NOUN_OPENERS]
    if len(between) > 1:
        return []
    word = phrase.words[between[0]] if between else None
    if word in PREPOSITIONS:
        place = PREPOSITIONS.index(word)
        of_noun, of_verb = (
            [(governor, r + place, noun)] for r in (NOUN_PREPOSITION, VERB_PREPOSITION)
        )
        return [of_verb, of_noun] if phrase.tags[governor] == Tag.VERB else [of_noun, of_verb]
    if word in conjunctions:
        return [[(governor, CONJUNCT, noun)]]
    if between and phrase.tags[between[0]] != Tag.PARTICLE:
        return []
    return [
        [(governor, OBJECT, noun)],
        _modifications(governor, noun) if noun == governor + 1 else [],
    ]
