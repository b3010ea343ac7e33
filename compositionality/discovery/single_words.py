"""WordNet without its phrases, as it is to a corpus whose jargon no dictionary has."""

from dataclasses import replace

from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.wordnet import Sense, Synset, WordNet


class SingleWords(WordNet):
    """A view of WordNet that has no entry of more than one word."""

    def __init__(self, whole: WordNet) -> None:
        vars(self).update(vars(whole))

    def senses(self, lemma: str, tag: Tag | None = None) -> list[Sense]:
        return [] if " " in lemma else super().senses(lemma, tag)

    def first_sense(self, lemma: str, tag: Tag) -> Synset | None:
        return None if " " in lemma else super().first_sense(lemma, tag)

    def phrases(self) -> list[str]:
        return []


def without_phrases(language: Language) -> Language:
    return replace(language, wordnet=SingleWords(language.wordnet))
