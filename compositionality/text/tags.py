"""Parts of speech."""

from enum import IntEnum


class Tag(IntEnum):
    """A part of speech.

    The open classes are `NOUN`, `VERB`, `ADJECTIVE` and `ADVERB`. Those of function words are
    `DETERMINER`, `POSSESSIVE`, `PRONOUN`, `PARTICLE`, `PREPOSITION`, `AUXILIARY` and, for the rest,
    `FUNCTION`. There are also `NUMBER`, and `UNKNOWN` for a word with no analysis.
    """

    # The values are stored in an index, and the first four are WordNet's.
    NOUN = 0
    VERB = 1
    ADJECTIVE = 2
    ADVERB = 3
    UNKNOWN = 4
    """A word that WordNet lacks: mostly names and jargon, so it behaves as a noun."""
    NUMBER = 5
    DETERMINER = 6
    POSSESSIVE = 7
    PRONOUN = 8
    PARTICLE = 9
    PREPOSITION = 10
    AUXILIARY = 11
    FUNCTION = 12
    """Conjunctions, negation and the other grammatical words."""

    @property
    def is_function(self) -> bool:
        """Whether it is a class of function words."""
        return self >= Tag.DETERMINER


OPEN_CLASSES = (Tag.NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.ADVERB)
NOUN_OPENERS = (Tag.DETERMINER, Tag.POSSESSIVE)
"""The classes that open a noun phrase."""
LINKS = (Tag.PARTICLE, Tag.PREPOSITION)
NOMINAL = (Tag.NOUN, Tag.UNKNOWN)


def members(words: str) -> tuple[str, ...]:
    return tuple(words.split())
