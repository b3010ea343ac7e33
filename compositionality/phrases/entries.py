"""A phrase as a dictionary has it: under which spelling, and with which senses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from compositionality.english.grammar import (
    CLOSED_CLASSES,
    OBJECT_PRONOUNS,
    PARTICLES,
    PLACEHOLDER_POSSESSIVES,
    Tag,
)
from compositionality.english.lexicon import Lexicon
from compositionality.english.wordnet import Sense
from compositionality.phrases.reading import Phrase, read_phrase
from compositionality.store.index import Index

_ARTICLES = ("a", "an", "the")


@dataclass(frozen=True)
class Entry:
    spelling: str
    senses: list[Sense]
    """Names last, and those of the phrase's own class first."""


def entry(phrase: Phrase, lexicon: Lexicon) -> Entry | None:
    """WordNet's entry for the phrase, under any of its spellings."""
    for words, tag in _spellings(phrase, lexicon):
        senses = lexicon.wordnet.senses(" ".join(words), tag)
        if words[-1] != phrase.words[-1]:
            # "Two years" is no form of the adjective "two-year".
            senses = [sense for sense in senses if sense.synset.tag in (Tag.NOUN, Tag.VERB)]
        if senses:
            senses.sort(key=lambda s: (s.proper, (s.synset.tag == Tag.VERB) != phrase.is_verbal))
            return Entry(" ".join(words), senses)
    return None


def without_lead_in(words: Sequence[str], index: Index, lexicon: Lexicon) -> Sequence[str]:
    """Drop the "to" of "to kick the bucket" or the "a" of "a couch potato", but not of "a lot"."""
    rest = words[1:]
    if len(rest) < 2 or lexicon.wordnet.senses(" ".join(words)):
        return words
    if words[0] in _ARTICLES and rest[0] not in CLOSED_CLASSES:
        return words if read_phrase(rest, index, lexicon).is_verbal else rest
    infinitive = is_infinitive(words, lexicon) and read_phrase(rest, index, lexicon).is_verbal
    return rest if infinitive else words


def is_infinitive(words: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether "to" opens a verb's phrase, and is no part of it as in "to be sure"."""
    opens = (
        len(words) > 2
        and words[0] == "to"
        and lexicon.morphology.lemma(words[1], Tag.VERB) == words[1]
    )
    return opens and not lexicon.wordnet.senses(" ".join(words))


def _spellings(phrase: Phrase, lexicon: Lexicon) -> Iterator[tuple[Sequence[str], Tag | None]]:
    """How a dictionary may list the phrase, the likeliest first, and in which class."""
    words, lemmas, tags = phrase.words, phrase.lemmas, phrase.tags
    for last in (words[-1], lemmas[-1]):
        for first in (words[0], lemmas[0] if phrase.head == 0 else words[0]):
            yield (first, *words[1:-1], last), None
    if phrase.pattern == "verb-object" and len(words) == 2:
        # "Spill bean" stands for "spill the beans".
        for noun in (words[1], *lexicon.morphology.forms(words[1], Tag.NOUN)):
            for between in ((), ("the",), ("a",), ("an",), ("one's",)):
                yield (lemmas[0], *between, noun), Tag.VERB
    for anyones in PLACEHOLDER_POSSESSIVES if Tag.POSSESSIVE in tags else ():
        general = [anyones if tags[at] == Tag.POSSESSIVE else w for at, w in enumerate(words)]
        yield (lemmas[0] if phrase.is_verbal else general[0], *general[1:]), None
    split = len(words) == 3 and words[1] in OBJECT_PRONOUNS and words[2] in PARTICLES
    if split and phrase.is_verbal:
        yield (lemmas[0], words[2]), Tag.VERB
    if tags[0] == Tag.DETERMINER and len(words) > 2:
        yield words[1:], None
        yield (*words[1:-1], lemmas[-1]), None
