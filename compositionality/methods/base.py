"""What a method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from compositionality.encoder import Encoder
from compositionality.lexicon import Lexicon
from compositionality.phrase import Matches, Phrase
from compositionality.results import Notice, Perturbation
from compositionality.settings import Settings
from compositionality.store.index import Index


@dataclass(frozen=True)
class Query:
    """One phrase, and all that a method may consult."""

    phrase: Phrase
    matches: Matches
    settings: Settings
    index: Index
    lexicon: Lexicon
    encoder: Encoder | None


@dataclass(frozen=True)
class Finding:
    """One method's answer."""

    values: dict[str, float | Notice]
    """Each of its metrics: the figure, or the reason why there is none."""
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    """By metric, the figures behind a composite value."""
    features: dict[str, float] = field(default_factory=dict)
    """What the score's model may use. One that cannot be had is left out."""
    word_features: dict[int, dict[str, float]] = field(default_factory=dict)
    """The same for single words, by their place in the phrase."""
    evidence: dict[str, Any] = field(default_factory=dict)
    """Fields of `Evidence`, filled where the settings ask to explain."""
    perturbations: list[Perturbation] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


Method = Callable[[Query], Finding]

UNSEEN = Notice("phrase_not_in_corpus", "The corpus does not hold this phrase.")
NO_CONTENT = Notice("no_content_word", "The phrase has function words only.")
