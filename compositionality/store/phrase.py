"""Reading a phrase: against an index, which settles what its words do not, and in WordNet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from compositionality.array_types import Ints
from compositionality.matching.phrasebook import Phrasebook
from compositionality.matching.wordings import Variants
from compositionality.store.index import Index
from compositionality.text.language import Language
from compositionality.text.tags import NOUN_OPENERS, Tag
from compositionality.text.tokens import BREAK
from compositionality.text.wordnet import Sense


@dataclass(frozen=True)
class Phrase(Variants):
    """A phrase's variants, with their ids in one index."""

    slots: tuple[Ints, ...]
    """For each word, the ids of its `forms`."""
    gap: Ints
    """The ids of the `gap_words`."""


def read_phrase(given: Sequence[str], index: Index | None, language: Language) -> Phrase:
    """Without an index, no word has an id."""
    verbal = language.grammar.opens_with_verb(given)
    if verbal is None:
        verbal = _used_as_verb([language.first_word(given), *given[1:]], index, language)
    variants = language.grammar.variants(given, verbal)
    known = index.vocabulary.known if index else lambda _: np.zeros(0, np.int64)
    return Phrase(
        **vars(variants), slots=tuple(map(known, variants.forms)), gap=known(variants.gap_words)
    )


def _used_as_verb(words: Sequence[str], index: Index | None, language: Language) -> bool:
    """Tell "face problems" from "face masks", by how the corpus uses the pair."""
    first, cues = words[0], language.corpus_words
    analyses = language.morphology.analyses(first)
    verb = next(analysis for analysis in analyses if analysis.tag == Tag.VERB)
    if len(analyses) == 1 and first == verb.lemma:
        return True
    prior = (verb.count + 1) / sum(analysis.count + 1 for analysis in analyses)
    # A bare pair is how compounds are written, and participles modify nouns too.
    if first.endswith(cues.participle_endings) or len(analyses) > 1:
        prior *= 0.25 if first.endswith(cues.gerund_endings) else 0.7
    lemma = language.morphology.lemma(words[1], Tag.NOUN) or words[1]
    if any(language.wordnet.senses(f"{first} {noun}", Tag.NOUN) for noun in (words[1], lemma)):
        if not language.wordnet.senses(f"{verb.lemma} {words[1]}", Tag.VERB):
            return False
        prior = 0.5
    if index is None:
        return prior > 0.5
    corpus, known = index.corpus, index.vocabulary.known
    nouns, own = known(language.morphology.forms(words[1], Tag.NOUN)), known([first])
    verbs = known(language.morphology.forms(first, Tag.VERB))
    as_verb = len(corpus.find([verbs, known(cues.noun_openers), nouns]))
    as_verb += int(np.diff(corpus.pair_slices(np.setdiff1d(verbs, own), nouns)).sum()) // 2
    starts = corpus.find([own, nouns])
    joined = starts[corpus.flags[starts] & BREAK == 0]
    before = index.words.tags[corpus.tokens[joined - 1]]
    as_compound = int(np.isin(before, (*NOUN_OPENERS, Tag.ADJECTIVE)).sum())
    return as_verb + 2 * prior > 2 * as_compound + 2 * (1 - prior)


@dataclass(frozen=True)
class Listing:
    spelling: str
    senses: list[Sense]
    """Names last, and those of the phrase's own class first."""


def listing(spellings: Iterable[str], phrase: Variants, language: Language) -> Listing | None:
    """`spellings` are those that the matcher found. A name is no entry, but has its senses too."""
    for spelling in chain([" ".join(phrase.words)], spellings):
        if senses := language.wordnet.senses(spelling):
            senses.sort(key=lambda s: (s.proper, (s.synset.tag == Tag.VERB) != phrase.is_verbal))
            return Listing(spelling, senses)
    return None


def without_lead_in(
    words: Sequence[str], index: Index | None, language: Language, book: Phrasebook
) -> Sequence[str]:
    """Drop the "to" of "to kick the bucket" or the "a" of "a couch potato".

    The word stays where an entry would be lost with it, as in "a lot" and "the penny dropped".
    """
    rest = words[1:]
    if len(rest) < 2 or language.wordnet.senses(" ".join(words)):
        return words
    if words[0] in language.words.articles and rest[0] not in language.words.closed:
        leads_in = not read_phrase(rest, index, language).is_verbal
    else:
        leads_in = (
            language.grammar.is_infinitive(words) and read_phrase(rest, index, language).is_verbal
        )
    if leads_in and set(book.look_up(" ".join(words))) <= set(book.look_up(" ".join(rest))):
        return rest
    return words
