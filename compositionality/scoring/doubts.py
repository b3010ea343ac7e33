"""Why a phrase that no dictionary has may be no phrase of the language at all."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase

from compositionality.matching.phrasebook import Phrasebook
from compositionality.text.language import Language
from compositionality.text.morphology import Analysis

_SHORTEST_MISSPELT = 4


def is_known_word(word: str, language: Language) -> bool:
    """Whether WordNet or the grammar knows the word, however rare it is."""
    if word in language.words.closed or word[0].isdigit():
        return True
    return bool(_analyses(word, language))


def is_foreign(words: Sequence[str], language: Language) -> bool:
    """WordNet has "poser", "un" and "lapin", so it is no proof of English that it has each word.

    >>> from compositionality.text.language import open_language
    >>> [is_foreign(p.split(), open_language()) for p in ("poser un lapin", "a un report")]
    [True, False]
    """
    # "Los Angeles" and "de facto" are English.
    if any(language.wordnet.senses(" ".join(pair)) for pair in pairwise(words)):
        return False
    signs = [word in language.corpus_words.foreign for word in words]
    odd = [sign or _is_rare(word, language) for sign, word in zip(signs, words, strict=True)]
    return any(signs) and 2 * sum(odd) > len(words)


def idiom_meant(words: Sequence[str], book: Phrasebook, language: Language) -> str | None:
    """The idiom that the phrase becomes if one letter of a rare word is changed.

    >>> from compositionality.text.language import open_language
    >>> from compositionality.matching.phrasebook import open_phrasebook
    >>> language = open_language()
    >>> idiom_meant(["under", "the", "wether"], open_phrasebook("idioms", language), language)
    'under the weather'
    """
    for at, word in enumerate(words):
        if len(word) < _SHORTEST_MISSPELT or not word.isalpha() or not _is_rare(word, language):
            continue
        for other in dict.fromkeys(_one_slip_from(word)):
            if other != word and language.morphology.analyses(other):
                mended = " ".join([*words[:at], other, *words[at + 1 :]])
                if any(entry.figurative for entry in book.look_up(mended)):
                    return mended
    return None


def _is_rare(word: str, language: Language) -> bool:
    """WordNet lacks it, or never met it in its tagged texts."""
    if word in language.words.closed or word[0].isdigit():
        return False
    return not any(analysis.count for analysis in _analyses(word, language))


def _analyses(word: str, language: Language) -> list[Analysis]:
    return language.morphology.analyses(word.removesuffix(language.words.possessive_ending or ""))


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]
