"""The words that the index's tagger treats apart from their class.

An index holds the triples that were found with these, so a change here alters its collocations.
"""

from compositionality.languages.en.words import MAIN_AUXILIARIES, REFLEXIVES

INFINITIVE_MARKERS = ("to",)
FORMS_OF_BE = MAIN_AUXILIARIES["be"]
FORMS_OF_HAVE_AND_DO = MAIN_AUXILIARIES["have"] + MAIN_AUXILIARIES["do"]
PRONOUNS_AS_OBJECTS = ("me", "him", "us", "them", "it", *REFLEXIVES)
"""Without "you", which is as often a subject, and "her", which is as often a possessive."""
COORDINATORS = ("and", "or")
GRAMMATICAL_ADVERBS = ("not", "also", "very", "too", "then", "only", "just", "more", "most", "thus")
QUANTIFIERS = ("many", "other", "such", "all", "both", "much")
SMALL_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COMPLEMENTISERS = ("that",)
"""Seldom a determiner, so that "says that people" holds no object."""
FUNCTION_WORDS_THAT_ARE_NOUNS = ("back", "being", "can", "will", "might")


def is_gerund(inflected_verb: str) -> bool:
    return inflected_verb.endswith("ing")


def is_third_person(inflected_verb: str) -> bool:
    return inflected_verb.endswith("s")


def genitive(word: str) -> str:
    """The noun as an owner.

    >>> genitive("crow"), genitive("crow's")
    ("crow's", "crow's")
    """
    return word if word.endswith("'s") else f"{word}'s"
