"""A word's lemmas and a lemma's inflections."""

from dataclasses import dataclass

from compositionality.english.digest import Digest
from compositionality.english.grammar import OPEN_CLASSES, Tag, regular_forms


@dataclass(frozen=True)
class Analysis:
    """One way to read a written word."""

    tag: Tag
    lemma: str
    count: int
    """The lemma's tag count in this part of speech."""


class Morphology:
    """Thread-safe look-ups. All words are terms of the tokenizer."""

    def __init__(self, digest: Digest) -> None:
        self._digest, self._row = digest, digest.row

    def analyses(self, word: str) -> list[Analysis]:
        """The word's lemma in each open class that it can have, the likeliest first."""
        rows = self._row("analyses", word)
        return [Analysis(OPEN_CLASSES[tag], lemma, count) for tag, lemma, count in rows]

    def lemma(self, word: str, tag: Tag) -> str | None:
        """The word's lemma in one class; None if it cannot be of that class."""
        return next((lemma for t, lemma, _ in self._row("analyses", word) if t == tag), None)

    def forms(self, word: str, tag: Tag) -> list[str]:
        """The word itself, its lemma in this class, and all of that lemma's inflections."""
        lemma = self.lemma(word, tag)
        if lemma is None:
            if tag != Tag.UNKNOWN:
                return [word]
            singular = word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word
            return sorted({word, singular, *regular_forms(singular, Tag.NOUN)})
        return sorted({word, lemma, *(form for t, form in self._row("forms", lemma) if t == tag)})

    def all_forms(self) -> list[str]:
        """Every word that has an analysis."""
        return self._digest.keys("analyses")
