"""Whether a text is English prose, told by its share of function words."""

from compositionality.languages.en.words import CLOSED_CLASSES

TELLING_WORDS = frozenset(word for word in CLOSED_CLASSES if len(word) > 2)
"""Shorter ones, such as "in", "a" and "so", are words of other languages too."""
_LEAST_SHARE = 0.08
_WORDS_TO_JUDGE = 20


def is_unlike_english(words: int, telling: int) -> bool:
    """Of so many words, `telling` are among `TELLING_WORDS`. A few words prove nothing.

    >>> is_unlike_english(100, 7), is_unlike_english(100, 8), is_unlike_english(19, 0)
    (True, False, False)
    """
    return words >= _WORDS_TO_JUDGE and telling / words < _LEAST_SHARE
