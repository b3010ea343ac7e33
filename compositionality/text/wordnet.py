"""A wordnet's graph: meanings, the words that have them, and the relations between them."""

import functools
from dataclasses import dataclass
from typing import Any

from compositionality.text.tags import Tag

CACHED_ROWS = 1 << 14


@dataclass(frozen=True)
class Synset:
    """One meaning. Relations hold synset numbers, for `WordNet.synset`."""

    number: int
    tag: Tag
    lemmas: list[str]
    """Tokenised, with a space between words."""
    field: str
    """The lexicographer's file, such as `noun.artifact`."""
    definition: str
    examples: list[str]
    hypernyms: list[int]
    hyponyms: list[int]
    instance_of: list[int]
    instances: list[int]
    similar: list[int]
    derived: list[int]
    usages: list[str]
    """Labels such as `colloquialism` and `trope`."""


@dataclass(frozen=True)
class Sense:
    """One meaning of a lemma."""

    synset: Synset
    count: int
    """How often WordNet's tagged texts use the lemma in this sense."""
    proper: bool
    """Whether the lemma is written with a capital in this sense."""


class Rows:
    """The tables `synsets` and `senses`. These have no rows, for a language without a wordnet."""

    def read(self, table: str, key: str | int) -> list[Any]:
        return []

    def keys(self, table: str, like: str = "%") -> list[str]:
        return []


class WordNet:
    """Thread-safe look-ups. All words are terms of the tokenizer."""

    def __init__(self, digest: Rows) -> None:
        self.digest, self._row = digest, functools.lru_cache(CACHED_ROWS)(digest.read)
        self.synset = functools.lru_cache(CACHED_ROWS)(self._read_synset)

    def _read_synset(self, number: int) -> Synset:
        tag, *rest = self.digest.read("synsets", number)
        return Synset(number, Tag(tag), *rest)

    def senses(self, lemma: str, tag: Tag | None = None) -> list[Sense]:
        """The senses of a lemma or of a phrase, the commonest of each class first."""
        return [
            Sense(self.synset(number), count, proper)
            for t, number, count, proper in self._row("senses", lemma)
            if tag is None or t == tag
        ]

    def first_sense(self, lemma: str, tag: Tag) -> Synset | None:
        rows = self._row("senses", lemma)
        return next((self.synset(number) for t, number, _, _ in rows if t == tag), None)

    def ancestors(self, synset: Synset) -> set[int]:
        """The synset's own number, and those of all that it is a kind or an instance of."""
        found, waiting = {synset.number}, [synset]
        while waiting:
            current = waiting.pop()
            new = {*current.hypernyms, *current.instance_of} - found
            found |= new
            waiting += map(self.synset, new)
        return found

    def phrases(self) -> list[str]:
        """Every entry of more than one word."""
        return self.digest.keys("senses", "% %")
