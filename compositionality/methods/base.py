"""What a method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from compositionality.array_types import Floats
from compositionality.dictionaries import Entry, wordnet
from compositionality.matching.phrasebook import Phrasebook
from compositionality.methods.uses import PHRASE_SAMPLE, WordUse, word_use
from compositionality.neural.encoder import Encoder
from compositionality.neural.uses import UseModel
from compositionality.options import Settings
from compositionality.results import Notice, Perturbation
from compositionality.store.index import Index, required
from compositionality.store.matching import Matches
from compositionality.store.phrase import Listing, Phrase, listing
from compositionality.text.language import Language


@dataclass(frozen=True)
class Query:
    """One phrase, and all that a method may consult."""

    phrase: Phrase
    matches: Matches
    settings: Settings
    index_if_any: Index | None
    language: Language
    encoder: Encoder | None
    use_model: UseModel | None
    phrasebook: Phrasebook

    @property
    def index(self) -> Index:
        return required(self.index_if_any)

    @cached_property
    def documents(self) -> int:
        return self.index.corpus.count_documents(self.matches.starts) if len(self.matches) else 0

    @cached_property
    def sample(self) -> Matches:
        """The occurrences that are looked at, so that a frequent phrase costs no more."""
        return self.matches.sample(PHRASE_SAMPLE)

    @cached_property
    def uses(self) -> dict[int, WordUse]:
        """Each content word away from the phrase, by its place."""
        return {
            at: word_use(self.phrase, at, self.matches, self.index, self.language)
            for at in self.phrase.content
        }

    @cached_property
    def entries(self) -> list[Entry]:
        """What the dictionaries in use say of the phrase."""
        return self.phrasebook.look_up(" ".join(self.phrase.words))

    @cached_property
    def synsets(self) -> Listing | None:
        """The phrase's place in WordNet's graph, if WordNet is among the dictionaries."""
        if not self.phrasebook.has(wordnet.NAME):
            return None
        listed = (entry.phrase for entry in self.entries if entry.source == wordnet.NAME)
        return listing(listed, self.phrase, self.language)

    @cached_property
    def wording(self) -> str:
        """One spelling for all of the phrase's inflections, so that the encoder sees them alike."""
        if self.synsets:
            return self.synsets.spelling
        phrase, words = self.phrase, list(self.phrase.words)
        if phrase.is_verbal:
            words[0] = phrase.lemmas[0]
        if len(self.sample) and phrase.inflects(len(words) - 1):
            lasts, counts = np.unique(
                self.index.corpus.tokens[self.sample.stops - 1], return_counts=True
            )
            words[-1] = self.index.vocabulary[lasts[counts.argmax()]]
        return " ".join(words)


@dataclass(frozen=True)
class Measurement:
    """One method's answer."""

    values: dict[str, float | Notice]
    """Each of its metrics: the figure, or the reason why there is none."""
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    """By metric, the figures behind a composite value."""
    features: dict[str, float] = field(default_factory=dict)
    """What the score's model may use. One that cannot be had is left out."""
    word_features: dict[int, dict[str, float]] = field(default_factory=dict)
    """The same for single words, by their place in the phrase."""
    vectors: dict[str, Floats] = field(default_factory=dict)
    """The same for figures whose single dimensions have no meaning."""
    evidence: dict[str, Any] = field(default_factory=dict)
    """Fields of `Evidence`, filled where the settings ask to explain."""
    perturbations: list[Perturbation] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    to_scale: dict[str, float] | None = None
    """What each metric's curve takes, where that is not its value. One left out is not scaled."""

    def scalable(self, name: str) -> float | None:
        value = self.values[name]
        if isinstance(value, Notice):
            return None
        return value if self.to_scale is None else self.to_scale.get(name)


Method = Callable[[Query], Measurement]

NO_CORPUS = Notice(
    "no_corpus", "This metric needs a corpus, and none is open. Go by the score, or name an index."
)
UNSEEN = Notice(
    "phrase_not_in_corpus",
    "The corpus does not hold this phrase. Go by the score, or index text that uses the phrase.",
)
NO_CONTENT = Notice(
    "no_content_word",
    "The phrase has function words only. Give one with a noun, a verb or an adjective.",
)
NO_VECTORS = Notice(
    "no_word_vectors",
    "The corpus holds these words too seldom to have vectors for them. Index more text.",
)
