"""English lemmas and inflections, from WordNet."""

import functools
from collections.abc import Iterator

from compositionality.languages.en.digest import Digest
from compositionality.languages.en.words import CLOSED_CLASSES, regular_forms
from compositionality.text.morphology import Analysis, Morphology
from compositionality.text.tags import OPEN_CLASSES, Tag
from compositionality.text.wordnet import CACHED_ROWS


class EnglishMorphology(Morphology):
    def __init__(self, digest: Digest) -> None:
        super().__init__(CLOSED_CLASSES)
        self._digest, self._row = digest, digest.row
        self._analyses = functools.lru_cache(CACHED_ROWS)(self._read_analyses)

    def _read_analyses(self, word: str) -> list[Analysis]:
        rows = self._digest.read("analyses", word)
        return [Analysis(OPEN_CLASSES[tag], lemma, count) for tag, lemma, count in rows]

    def analyses(self, word: str) -> list[Analysis]:
        return self._analyses(word)

    def inflections(self, lemma: str, tag: Tag) -> Iterator[str]:
        return (form for t, form in self._row("forms", lemma) if t == tag)

    def forms(self, word: str, tag: Tag) -> list[str]:
        if tag != Tag.UNKNOWN:
            return super().forms(word, tag)
        singular = word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word
        return sorted({word, singular, *regular_forms(singular, Tag.NOUN)})

    def family(self, word: str) -> set[str]:
        lemmas = {word, *self._row("bases", word), *(each.lemma for each in self.analyses(word))}
        family = lemmas | {form for lemma in lemmas for _, form in self._row("forms", lemma)}
        # Any word may be the plural or the singular of one that WordNet lacks.
        singulars = (word[:-1], word[:-2], word[:-3] + "y", word[:-2] + "an")
        family.update(s for s in singulars if s and word in regular_forms(s, Tag.NOUN))
        return family | {word + "s", *self.forms(word, Tag.UNKNOWN)}

    def all_forms(self) -> list[str]:
        return self._digest.keys("analyses")
