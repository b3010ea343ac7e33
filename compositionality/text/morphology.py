"""A word's lemmas and a lemma's inflections."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from compositionality.text.tags import Tag


@dataclass(frozen=True)
class Analysis:
    """One way to read a written word."""

    tag: Tag
    lemma: str
    count: int
    """How common the lemma is in this part of speech. Give 1 if that is not known."""


class Morphology(ABC):
    """A language's lemmas and inflections. A subclass writes `analyses` and `inflections`.

    `Morphology(closed)` takes the function words with their classes, as `Words.closed` has them.
    Words come in lower case, as the tokenizer's terms, and from several threads at once.
    """

    def __init__(self, closed: Mapping[str, Tag]) -> None:
        self._closed = closed

    @abstractmethod
    def analyses(self, word: str) -> list[Analysis]:
        """The word's lemma in each open class that it can have, the likeliest first."""

    @abstractmethod
    def inflections(self, lemma: str, tag: Tag) -> Iterable[str]:
        """The lemma's other forms in this class."""

    def lemma(self, word: str, tag: Tag) -> str | None:
        """The word's lemma in one class; None if it cannot be of that class."""
        return next((each.lemma for each in self.analyses(word) if each.tag == tag), None)

    def forms(self, word: str, tag: Tag) -> list[str]:
        """The word itself, its lemma in this class, and all of that lemma's inflections."""
        lemma = self.lemma(word, tag)
        return sorted({word, lemma, *self.inflections(lemma, tag)}) if lemma else [word]

    def family(self, word: str) -> set[str]:
        """Every word that is a form of the same lemma, in any class."""
        return {word}.union(*(self.forms(word, each.tag) for each in self.analyses(word)))

    def usual_tag(self, word: str) -> Tag:
        """The word's class, without regard to its neighbours."""
        if word in self._closed or word[0].isdigit():
            return self._closed.get(word, Tag.NUMBER)
        return next((each.tag for each in self.analyses(word)), Tag.UNKNOWN)

    def all_forms(self) -> list[str]:
        """Every word that has an analysis, if they can be listed."""
        return []
