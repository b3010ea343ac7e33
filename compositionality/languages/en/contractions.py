"""Auxiliaries that are written as an ending of the word before them."""

from compositionality.languages.en.phrase_rules import NEGATIVE_CLITIC, SUBJECTS
from compositionality.text.tags import members

ENDINGS = {"is": "'s", "has": "'s", "are": "'re", "have": "'ve", "will": "'ll", "am": "'m"}
PRONOUNS = (*SUBJECTS, *members("that there here what who where"))
"""After them "'s" is an auxiliary. After a noun it may as well be a possessive."""

IS, HAVE, GOT = "is", "have", "got"
PERFECTS = (GOT, "had", "seen")
"""Before them, the "have" of a phrase is an auxiliary: "have seen better days"."""
CONTRACTED_HAVE = members("i've you've we've they've who've he's she's it's who's hasn't haven't")
ENDINGS_OF_BE = ("'s", "'re", "'m")


def parts(word: str) -> tuple[str, ...]:
    """The word without its ending, and then each auxiliary that the ending may stand for.

    >>> parts("ball's"), parts("we've"), parts("hasn't"), parts("o'clock")
    (('ball', 'is', 'has'), ('we', 'have'), ('has',), ("o'clock",))
    """
    stem, apostrophe, ending = word.rpartition("'")
    meant = [auxiliary for auxiliary, short in ENDINGS.items() if short == apostrophe + ending]
    return (stem, *meant) if stem and meant else (word.removesuffix(NEGATIVE_CLITIC) or word,)


def subject_of(word: str) -> str | None:
    """The pronoun that a contraction opens with.

    >>> subject_of("it's"), subject_of("devil's"), subject_of("it")
    ('it', None, None)
    """
    stem, *meant = parts(word)
    return stem if meant and stem in PRONOUNS else None
