"""What all the concordances of one index share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from compositionality.array_types import Flags, Ints
from compositionality.concordance.keeping import Kept
from compositionality.concordance.quoting import Quoter
from compositionality.concordance.records import Concordance
from compositionality.concordance.search import Search
from compositionality.concordance.selecting import alphabet_of
from compositionality.concordance.summary import Summary, summarise
from compositionality.errors import SettingError
from compositionality.matching.phrasebook import Phrasebook
from compositionality.neural.uses import UseModel
from compositionality.options import MAX_CHARACTERS, MAX_WORDS, ConcordanceOptions
from compositionality.store.counting import uses_of
from compositionality.store.index import Index
from compositionality.store.matching import Matches, marks_of
from compositionality.store.phrase import Phrase, read_phrase
from compositionality.text import tokens as text
from compositionality.text.language import Language
from compositionality.text.tags import Tag

_MIB = 2**20
_SUMMARY_BYTES = 10_000


@dataclass(frozen=True)
class Found:
    """A phrase and all of its uses, in the corpus's order."""

    key: Hashable
    """The same for every way of typing the phrase."""
    phrase: Phrase
    uses: Matches


class Concordancer:
    """Keeps whatever grows with the number of uses, so that only a first page pays for it.

    It is safe to share between threads.
    """

    def __init__(
        self, index: Index, language: Language, phrasebook: Phrasebook, use_model: UseModel | None
    ) -> None:
        self.index, self.language = index, language
        self.phrasebook, self.use_model = phrasebook, use_model
        self.quoter = Quoter(index)
        self.selections = Kept(16 * _MIB, _size)
        self.judgements: Kept[float] = Kept(32 * _MIB, lambda _: 0)
        self._found: Kept[Found] = Kept(32 * _MIB, lambda found: _size(found.uses))
        self._summaries: Kept[Summary] = Kept(4 * _MIB, lambda _: _SUMMARY_BYTES)

    @cached_property
    def alphabet(self) -> Ints:
        return alphabet_of(self.index.corpus)

    def page(self, phrase: str, signature: Callable[..., str], **options: Any) -> Concordance:
        """The whole answer at once. `signature` is the scorer's."""
        chosen = ConcordanceOptions(**options)
        return Search(self, phrase, chosen).page(signature(dictionaries=chosen.dictionaries))

    def find(self, phrase: str) -> Found:
        words, marks = words_of(phrase), marks_of(phrase)
        key = (*words, None if marks is None else marks.tobytes())
        return self._found.get_or_make(key, lambda: Found(key, *self._find(words, marks)))

    def summary(self, found: Found) -> Summary:
        return self._summaries.get_or_make(
            found.key, lambda: summarise(self.index, found.phrase, found.uses)
        )

    def _find(self, words: Sequence[str], marks: Flags | None) -> tuple[Phrase, Matches]:
        corpus = self.index.corpus
        if len(words) > 1:
            phrase = read_phrase(words, self.index, self.language)
            return phrase, uses_of(phrase, marks, self.index, self.language)
        verbal = self.language.morphology.usual_tag(words[0]) == Tag.VERB
        variants = self.language.grammar.variants(words, verbal)
        terms = corpus.vocabulary.known(variants.forms[0])
        starts = np.concatenate([corpus.positions[:0], *map(corpus.occurrences, terms)])
        starts.sort()
        uses = Matches(starts.astype(np.int64), np.ones(len(starts), np.int8))
        return Phrase(**vars(variants), slots=(terms,), gap=terms[:0]), uses


def words_of(phrase: str) -> list[str]:
    """The words of a phrase that a concordance can take, or else a `SettingError`."""
    if not isinstance(phrase, str):
        raise SettingError(f"A phrase is a string, not {phrase!r}.")
    if len(phrase) > MAX_CHARACTERS:
        raise SettingError(f"The phrase has over {MAX_CHARACTERS} characters. Shorten it.")
    words = text.words(phrase)
    if not 1 <= len(words) <= MAX_WORDS:
        raise SettingError(f"The phrase has {len(words)} words. Give 1 to {MAX_WORDS}.")
    return words


def _size(uses: Matches) -> int:
    return uses.starts.nbytes + uses.lengths.nbytes
