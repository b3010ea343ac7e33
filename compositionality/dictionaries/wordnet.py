"""WordNet's entries of more than one word, as a dictionary."""

from collections.abc import Iterator, Sequence

from compositionality.dictionaries.base import Entry, Meaning
from compositionality.dictionaries.kinds import kind_by_shape
from compositionality.results import Kind
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.wordnet import Sense, WordNet

NAME = "wordnet"


class WordNetDictionary:
    """WordNet does not say which of its phrases are figurative, and most are plain terms."""

    name = NAME

    def __init__(self, language: Language) -> None:
        self.version = language.wordnet_version or ""
        self._language = language

    @property
    def _wordnet(self) -> WordNet:
        return self._language.wordnet

    def spellings(self) -> list[str]:
        return self._wordnet.phrases()

    def look_up(self, spelling: str) -> list[Entry]:
        """One entry for the verb and one for the other classes. Names are left out."""
        senses = [sense for sense in self._wordnet.senses(spelling) if not sense.proper]
        verbs = [sense for sense in senses if sense.synset.tag == Tag.VERB]
        others = [sense for sense in senses if sense.synset.tag != Tag.VERB]
        return [self._entry(spelling, alike) for alike in (verbs, others) if alike]

    def entries(self) -> Iterator[Entry]:
        return (entry for spelling in self.spellings() for entry in self.look_up(spelling))

    def _entry(self, phrase: str, senses: Sequence[Sense]) -> Entry:
        words = phrase.split()
        meanings = tuple(
            Meaning(
                synset.definition, next((w for w in synset.lemmas if _is_other(w, words)), None)
            )
            for synset in (sense.synset for sense in senses)
        )
        return Entry(
            phrase,
            NAME,
            self._kind(words, senses),
            meanings,
            part_of_speech=" or ".join(dict.fromkeys(s.synset.tag.name.lower() for s in senses)),
            figurative=False,
            verbal=senses[0].synset.tag == Tag.VERB,
            inflects=any(sense.synset.tag in (Tag.NOUN, Tag.VERB) for sense in senses),
            labels=tuple(senses[0].synset.usages),
        )

    def _kind(self, words: Sequence[str], senses: Sequence[Sense]) -> Kind:
        if (tag := senses[0].synset.tag) != Tag.NOUN:
            return kind_by_shape(words, tag, self._language.words)
        return "term" if all(self._is_kind_of_a_word(words, s) for s in senses) else "compound"

    def _is_kind_of_a_word(self, words: Sequence[str], sense: Sense) -> bool:
        """Olive oil is an oil, but red tape is no tape."""
        above = self._wordnet.ancestors(sense.synset)
        own = (each for word in words for each in self._wordnet.senses(word, Tag.NOUN))
        return any(each.synset.number in above for each in own)


def _is_other(lemma: str, words: Sequence[str]) -> bool:
    return " " not in lemma and lemma not in (*words, "".join(words))
