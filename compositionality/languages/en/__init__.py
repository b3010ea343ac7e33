"""English."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from compositionality.dictionaries import shipped
from compositionality.dictionaries import wordnet as wordnet_dictionary
from compositionality.dictionaries.base import Dictionary
from compositionality.languages.en import abbreviations, digest, tagging
from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en.corpus_words import CORPUS_WORDS
from compositionality.languages.en.grammar import EnglishGrammar
from compositionality.languages.en.morphology import EnglishMorphology
from compositionality.languages.en.words import CLOSED_CLASSES, POSSESSIVES
from compositionality.matching.grammar import Grammar
from compositionality.neural.encoder import Encoder, encoder_if_any
from compositionality.neural.uses import UseModel, use_model_or_notice
from compositionality.text.language import Language, Words
from compositionality.text.morphology import Morphology
from compositionality.text.wordnet import WordNet

IDIOMS = Path(__file__).with_name("idioms")

_APOSTROPHE = re.compile(r" ['’]")
_PLURAL_OWNER = re.compile(r" ?['’]\s+")


class English(Language):
    code, name, wordnet_version = "en", "English", digest.VERSION
    words = Words(
        closed=CLOSED_CLASSES,
        articles=rules.ARTICLES,
        possessives=POSSESSIVES,
        possessive_ending=rules.POSSESSIVE_ENDING,
        infinitive_mark=rules.INFINITIVE_MARK,
        ampersand=rules.WORD_FOR_AMPERSAND,
        light_verbs=rules.LIGHT_VERBS,
        samples=rules.WARM_UP_PHRASES,
    )
    corpus_words = CORPUS_WORDS
    fitted = staticmethod(rules.with_fitting_articles)
    goes_on = staticmethod(abbreviations.goes_on)

    @cached_property
    def morphology(self) -> Morphology:
        return EnglishMorphology(digest.open_digest())

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(digest.open_digest())

    @cached_property
    def grammar(self) -> Grammar:
        return EnglishGrammar(self)

    def dictionaries(self) -> Mapping[str, Callable[[], Dictionary]]:
        return {
            shipped.NAME: partial(shipped.open_shipped, IDIOMS),
            wordnet_dictionary.NAME: partial(wordnet_dictionary.WordNetDictionary, self),
        }

    def use_model(self) -> UseModel | None:
        return use_model_or_notice()[0]

    def encoder(self) -> Encoder | None:
        return encoder_if_any()

    def first_word(self, words: Sequence[str]) -> str:
        return tagging.first_word(words, self)

    def rejoined(self, left: str, gap: str, right: str) -> str | None:
        if gap == " ":
            return left + right if right == rules.NEGATIVE_CLITIC else None
        return f"{left}'{right}" if right in rules.CLITICS and _APOSTROPHE.fullmatch(gap) else None

    def ends_owner(self, word: str, gap: str) -> bool:
        return word.endswith(rules.PLURAL_ENDING) and bool(_PLURAL_OWNER.fullmatch(gap))


LANGUAGE = English
