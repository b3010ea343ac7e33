"""Reading a phrase against an index, whose corpus settles what its words alone do not."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Ints
from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en.tagging import first_word, opens_with_verb
from compositionality.languages.en.variants import GAP_DETERMINERS, variants_of
from compositionality.matching.wordings import Variants
from compositionality.store.index import Index
from compositionality.text.language import Language
from compositionality.text.tags import NOUN_OPENERS, Tag
from compositionality.text.tokens import BREAK


@dataclass(frozen=True)
class Phrase(Variants):
    """A phrase's variants, with their ids in one index."""

    slots: tuple[Ints, ...]
    """For each word, the ids of its `forms`."""
    gap: Ints
    """The ids of the `gap_words`."""


def read_phrase(given: Sequence[str], index: Index, language: Language) -> Phrase:
    words = [first_word(given, language), *given[1:]]
    verbal = opens_with_verb(words, language)
    if verbal is None:
        verbal = _used_as_verb(words, index, language)
    variants, known = variants_of(given, verbal, language), index.vocabulary.known
    return Phrase(
        **vars(variants), slots=tuple(map(known, variants.forms)), gap=known(variants.gap_words)
    )


def _used_as_verb(words: Sequence[str], index: Index, language: Language) -> bool:
    """Tell "face problems" from "face masks", by how the corpus uses the pair."""
    first, corpus, known = words[0], index.corpus, index.vocabulary.known
    analyses = language.morphology.analyses(first)
    verb = next(analysis for analysis in analyses if analysis.tag == Tag.VERB)
    if len(analyses) == 1 and first == verb.lemma:
        return True
    prior = (verb.count + 1) / sum(analysis.count + 1 for analysis in analyses)
    # A bare pair is how compounds are written, and participles modify nouns too.
    if first.endswith(rules.PARTICIPLE_ENDINGS) or len(analyses) > 1:
        prior *= 0.25 if first.endswith(rules.GERUND_ENDING) else 0.7
    lemma = language.morphology.lemma(words[1], Tag.NOUN) or words[1]
    if any(language.wordnet.senses(f"{first} {noun}", Tag.NOUN) for noun in (words[1], lemma)):
        if not language.wordnet.senses(f"{verb.lemma} {words[1]}", Tag.VERB):
            return False
        prior = 0.5
    nouns, own = known(language.morphology.forms(words[1], Tag.NOUN)), known([first])
    verbs = known(language.morphology.forms(first, Tag.VERB))
    as_verb = len(corpus.find([verbs, known(GAP_DETERMINERS), nouns]))
    as_verb += int(np.diff(corpus.pair_slices(np.setdiff1d(verbs, own), nouns)).sum()) // 2
    starts = corpus.find([own, nouns])
    joined = starts[corpus.flags[starts] & BREAK == 0]
    before = index.words.tags[corpus.tokens[joined - 1]]
    as_compound = int(np.isin(before, (*NOUN_OPENERS, Tag.ADJECTIVE)).sum())
    return as_verb + 2 * prior > 2 * as_compound + 2 * (1 - prior)
