"""A phrase as WordNet has it: under which spelling, and with which senses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from compositionality.matching.phrasebook import Phrasebook
from compositionality.matching.wordings import Variants
from compositionality.store.index import Index
from compositionality.store.phrase import read_phrase
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.wordnet import Sense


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
