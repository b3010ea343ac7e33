"""Why a phrase that no dictionary has may be no English phrase at all."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase

from compositionality.english.foreign_words import FOREIGN_FUNCTION_WORDS
from compositionality.english.grammar import CLOSED_CLASSES
from compositionality.english.lexicon import Lexicon
from compositionality.english.phrase_rules import POSSESSIVE_ENDING
from compositionality.phrases.phrasebook import Phrasebook

_SHORTEST_MISSPELT = 4


def is_english_word(word: str, lexicon: Lexicon) -> bool:
    """Whether WordNet or the grammar knows the word, however rare it is."""
    if word in CLOSED_CLASSES or word[0].isdigit():
        return True
    return bool(lexicon.morphology.analyses(word.removesuffix(POSSESSIVE_ENDING)))


def is_foreign(words: Sequence[str], lexicon: Lexicon) -> bool:
    """WordNet has "poser", "un" and "lapin", so it is no proof of English that it has each word.

    >>> from compositionality.english.lexicon import open_lexicon
    >>> [is_foreign(p.split(), open_lexicon()) for p in ("poser un lapin", "a un report")]
    [True, False]
    """
    # "Los Angeles" and "de facto" are English.
    if any(lexicon.wordnet.senses(" ".join(pair)) for pair in pairwise(words)):
        return False
    signs = [word in FOREIGN_FUNCTION_WORDS for word in words]
    odd = [sign or _is_rare(word, lexicon) for sign, word in zip(signs, words, strict=True)]
    return any(signs) and 2 * sum(odd) > len(words)


def idiom_meant(words: Sequence[str], book: Phrasebook, lexicon: Lexicon) -> str | None:
    """The idiom that the phrase becomes if one letter of a rare word is changed.

    >>> from compositionality.english.lexicon import open_lexicon
    >>> from compositionality.phrases.phrasebook import open_phrasebook
    >>> lexicon = open_lexicon()
    >>> idiom_meant(["under", "the", "wether"], open_phrasebook("idioms", lexicon), lexicon)
    'under the weather'
    """
    for at, word in enumerate(words):
        if len(word) < _SHORTEST_MISSPELT or not word.isalpha() or not _is_rare(word, lexicon):
            continue
        for other in dict.fromkeys(_one_slip_from(word)):
            if other != word and lexicon.morphology.analyses(other):
                mended = " ".join([*words[:at], other, *words[at + 1 :]])
                if any(entry.figurative for entry in book.look_up(mended)):
                    return mended
    return None


def _is_rare(word: str, lexicon: Lexicon) -> bool:
    """WordNet lacks it, or never met it in its tagged texts."""
    if word in CLOSED_CLASSES or word[0].isdigit():
        return False
    analyses = lexicon.morphology.analyses(word.removesuffix(POSSESSIVE_ENDING))
    return not any(analysis.count for analysis in analyses)


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]
