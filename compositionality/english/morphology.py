"""A word's lemmas and a lemma's inflections."""

from dataclasses import dataclass

from compositionality.english.digest import Digest
from compositionality.english.grammar import CLOSED_CLASSES, OPEN_CLASSES, Tag, regular_forms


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

    def family(self, word: str) -> set[str]:
        """Every word that is a form of the same lemma, in any class."""
        lemmas = {word, *self._row("bases", word), *(row[1] for row in self._row("analyses", word))}
        family = lemmas | {form for lemma in lemmas for _, form in self._row("forms", lemma)}
        # Any word may be the plural or the singular of one that WordNet lacks.
        singulars = (word[:-1], word[:-2], word[:-3] + "y", word[:-2] + "an")
        family.update(s for s in singulars if s and word in regular_forms(s, Tag.NOUN))
        return family | {word + "s", *self.forms(word, Tag.UNKNOWN)}

    def usual_tag(self, word: str) -> Tag:
        """The word's class, without regard to its neighbours."""
        if word in CLOSED_CLASSES or word[0].isdigit():
            return CLOSED_CLASSES.get(word, Tag.NUMBER)
        rows = self._row("analyses", word)
        return OPEN_CLASSES[rows[0][0]] if rows else Tag.UNKNOWN

    def all_forms(self) -> list[str]:
        """Every word that has an analysis."""
        return self._digest.keys("analyses")
