"""A language as one object, which is passed to whatever reads its words."""

import functools
import importlib
import os
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from compositionality import resources
from compositionality.errors import SettingError
from compositionality.text.corpus_words import CorpusWords
from compositionality.text.morphology import Morphology
from compositionality.text.tags import Tag
from compositionality.text.wordnet import Rows, WordNet

if TYPE_CHECKING:
    from compositionality.dictionaries.base import Dictionary
    from compositionality.matching.grammar import Grammar
    from compositionality.neural.encoder import Encoder
    from compositionality.neural.uses import UseModel

DEFAULT = "en"
_PACKAGE = "compositionality.languages"
_LEAST_TELLING = 0.08
_WORDS_TO_JUDGE = 20


@dataclass(frozen=True)
class Words:
    """The small classes of words, as the tokenizer's terms. A language leaves out what it lacks."""

    closed: Mapping[str, Tag] = field(default_factory=dict)
    """Every function word, with its class."""
    articles: tuple[str, ...] = ()
    possessives: tuple[str, ...] = ()
    possessive_ending: str | None = None
    infinitive_mark: str | None = None
    ampersand: str | None = None
    """The word that & stands for."""
    light_verbs: tuple[str, ...] = ()
    """With a bare noun or adjective they make everyday phrases."""
    samples: tuple[str, ...] = ()
    """Phrases that between them reach all the code that reads and scores one, to warm it up."""

    @functools.cached_property
    def telling(self) -> frozenset[str]:
        """The function words, but for short ones: other languages have "in", "a" and "so" too."""
        return frozenset(word for word in self.closed if len(word) > 2)

    def reads_foreign(self, words: int, telling: int) -> bool:
        """Whether so many words, with so many `telling` ones, are no prose of this language.

        >>> [open_language().words.reads_foreign(*n) for n in ((100, 7), (100, 8), (19, 0))]
        [True, False, False]
        """
        return bool(self.telling) and words >= _WORDS_TO_JUDGE and telling / words < _LEAST_TELLING


class Language(ABC):
    """Its rules for tokens and sentences, its words, grammar, dictionaries and models.

    Opening one is cheap: what must be fetched or read is a cached property.
    """

    code: ClassVar[str]
    """As in ISO 639."""
    name: ClassVar[str]
    words: ClassVar[Words] = Words()
    corpus_words: ClassVar[CorpusWords] = CorpusWords()
    wordnet_version: ClassVar[str | None] = None

    @functools.cached_property
    @abstractmethod
    def morphology(self) -> Morphology:
        """Its lemmas and inflections."""

    @functools.cached_property
    @abstractmethod
    def grammar(self) -> "Grammar":
        """Which wordings count as one phrase. A plain `Grammar` allows inflection alone."""

    @functools.cached_property
    def wordnet(self) -> WordNet:
        """An empty one, if the language has none."""
        return WordNet(Rows())

    def dictionaries(self) -> Mapping[str, Callable[[], "Dictionary"]]:
        """How to open those that come with the language, by name."""
        return {}

    def use_model(self) -> "UseModel | None":
        """The model that judges a use; None if there is none, or it is turned off."""
        return None

    def encoder(self) -> "Encoder | None":
        """The sentence encoder; None if there is none, or it is turned off."""
        return None

    def first_word(self, words: Sequence[str]) -> str:
        """A phrase's first word, or the verb that it is a form of there: "bore in mind"."""
        return words[0]

    def fitted(self, words: list[str]) -> list[str]:
        """A phrase in which a word was replaced, with the others made to agree: "an hour"."""
        return words

    def rejoined(self, left: str, gap: str, right: str) -> str | None:
        """The word that two tokens are, where a tokeniser has parted it: "did n't"."""
        return None

    def goes_on(self, word: str, capital: bool, following: str, following_capital: bool) -> bool:
        """Whether a sentence goes on after this word's full stop, as after an abbreviation."""
        return False

    def ends_owner(self, word: str, gap: str) -> bool:
        """Whether the gap after a word makes it a possessive, and so parts no phrase."""
        return False


def language_codes() -> list[str]:
    """Those that have a folder."""
    found = pkgutil.iter_modules([str(Path(__file__).parents[1] / "languages")])
    return [module.name for module in found if module.ispkg]


def open_language(language: str | Language | None = None) -> Language:
    """The language of this code, which a process shares. None is English."""
    if isinstance(language, Language):
        return language
    return _open(language or DEFAULT, resources.cache_dir(), os.getpid())


@functools.cache
def _open(code: str, _cache: Path, _process: int) -> Language:
    if code not in language_codes():
        raise SettingError(f"language is {code!r}: choose from {', '.join(language_codes())}.")
    opened: Language = importlib.import_module(f"{_PACKAGE}.{code}").LANGUAGE()
    return opened
