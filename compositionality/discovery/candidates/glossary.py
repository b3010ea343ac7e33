"""Finding the phrases of a list in running words, however they are inflected."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from compositionality import text
from compositionality.english import grammar
from compositionality.english.grammar import CLOSED_CLASSES, Tag
from compositionality.english.lexicon import Lexicon
from compositionality.errors import SettingError
from compositionality.phrases.entries import is_infinitive
from compositionality.settings import MAX_WORDS

_ARTICLES = (Tag.DETERMINER, Tag.POSSESSIVE)


class Glossary:
    """Phrases, given as terms with spaces between."""

    def __init__(self, spellings: dict[str, str], lexicon: Lexicon) -> None:
        """`spellings` leads from each spelling to the phrase that it stands for."""
        self._lexicon, self._spellings = lexicon, spellings
        self._openings = {
            spelling[:at] for spelling in spellings for at, c in enumerate(spelling) if c == " "
        }

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The length and phrase of each match that starts at the first word, the closest first."""
        words = words[: MAX_WORDS + 1]
        yield from self._walk(words)
        if len(words) > 2 and self._has_gap(words):
            yield from ((3, phrase) for _, phrase in self._walk([words[0], words[2]], True))

    def holds(self, words: Sequence[str]) -> bool:
        return any(length == len(words) for length, _ in self.matches(words))

    def _has_gap(self, words: Sequence[str]) -> bool:
        """As in "gave it up" and "spilled the beans", where the phrase has two words."""
        analyses = self._lexicon.morphology.analyses(words[0])
        if not any(analysis.tag == Tag.VERB for analysis in analyses):
            return False
        if words[2] in grammar.PARTICLES:
            return words[1] in grammar.OBJECT_PRONOUNS
        return CLOSED_CLASSES.get(words[1]) in _ARTICLES and analyses[0].tag == Tag.VERB

    def _walk(self, words: Sequence[str], gap: bool = False) -> Iterator[tuple[int, str]]:
        heads = [("", False)]
        for at, word in enumerate(words):
            variants = _variants(self._lexicon, word, first=at == 0)
            grown = [
                (f"{head} {variant}" if at else variant, verb or as_verb)
                for head, verb in heads
                for variant, as_verb in variants
            ]
            for spelling, verb in grown:
                if at and spelling in self._spellings and self._allows(spelling, verb or gap):
                    yield at + 1, self._spellings[spelling]
            heads = [head for head in grown if head[0] in self._openings]
            if not heads:
                return

    def _allows(self, spelling: str, as_verb: bool) -> bool:
        """Where WordNet knows a phrase as no verb, its first word does not conjugate."""
        senses = self._lexicon.wordnet.senses(spelling) if as_verb else []
        return not senses or any(sense.synset.tag == Tag.VERB for sense in senses)


def user_glossary(phrases: Iterable[str], lexicon: Lexicon, name: str) -> Glossary:
    """A caller's list, whose phrases may be inflected themselves."""
    given = [text.words(phrase) for phrase in checked(phrases, name)]
    given = [words for words in given if 1 < len(words) <= MAX_WORDS]
    spellings = {}
    for words in given:
        phrase = " ".join(words)
        plain = ["one's" if word in grammar.PLACEHOLDER_POSSESSIVES else word for word in words]
        # As in a dictionary's "to kick the bucket", which a text has as "kicked the bucket".
        if is_infinitive(words, lexicon):
            del plain[0]
        for first, _ in _variants(lexicon, plain[0], first=True):
            for last, _ in _variants(lexicon, plain[-1], first=False):
                spellings[" ".join([first, *plain[1:-1], last])] = phrase
    return Glossary(spellings | {" ".join(words): " ".join(words) for words in given}, lexicon)


def checked(phrases: Iterable[str], name: str) -> tuple[str, ...]:
    listed = None if isinstance(phrases, str) or not isinstance(phrases, Iterable) else (*phrases,)
    if listed is None or not all(isinstance(phrase, str) for phrase in listed):
        raise SettingError(f'{name} takes a list of phrases, such as ["red tape"].')
    return listed


@functools.lru_cache(1 << 16)
def _variants(lexicon: Lexicon, word: str, first: bool) -> tuple[tuple[str, bool], ...]:
    """What a list may have in the word's place, and whether that reads it as a verb."""
    variants = {word: False}
    if word in grammar.POSSESSIVES:
        variants |= dict.fromkeys(grammar.PLACEHOLDER_POSSESSIVES, False)
    elif word in grammar.REFLEXIVES:
        variants["oneself"] = False
    elif word not in CLOSED_CLASSES:
        is_known = bool(lexicon.morphology.analyses(word))
        singular = lexicon.morphology.lemma(word, Tag.NOUN) if is_known else word.removesuffix("s")
        variants[singular or word] = False
    if first:
        variants.setdefault(lexicon.morphology.lemma(word, Tag.VERB) or word, True)
    return tuple(variants.items())
