"""The places in a text where an idiom may stand, and whatever proposes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from compositionality.dictionaries.base import Entry
from compositionality.matching.alignment import Departure, Match
from compositionality.matching.wordings import Variants
from compositionality.results import Kind
from compositionality.text.tokenized import Tokenized

CORPUS, ALLOW = "corpus", "allow"
"""The sources of a span that no dictionary has."""


@dataclass(frozen=True)
class Attested:
    """What a corpus says of a phrase that it uses as it would an idiom."""

    phrasal: bool
    """Whether it is a verb with its particle."""
    merit: float
    clear: bool
    """Whether its contexts are far from those of its words."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A phrase among a text's tokens."""

    phrase: str
    first: int
    stop: int
    places: tuple[int, ...]
    """The tokens that are the phrase's own words."""
    verbal: bool
    departures: Departure = Departure.NONE
    entry: Entry | None = None
    attested: Attested | None = None
    """Set where the corpus singles the phrase out."""
    allowed: bool = False
    variants: Variants | None = None
    """Those of the wording that was matched."""
    content: int = 0
    """How many words of the phrase are no function words."""

    @classmethod
    def of(
        cls, phrase: str, match: Match, entry: Entry | None, allowed: bool = False
    ) -> "Candidate":
        where = match.first, match.stop, match.places
        return cls(
            phrase,
            *where,
            match.variants.is_verbal,
            match.departures,
            entry,
            None,
            allowed,
            match.variants,
        )

    @property
    def vouched(self) -> bool:
        """Whether a dictionary says that the phrase has a figurative meaning."""
        return self.entry is not None and self.entry.figurative

    @property
    def kind(self) -> Kind:
        if self.entry:
            return self.entry.kind
        if self.attested and self.attested.phrasal:
            return "phrasal_verb"
        return "compound" if self.attested and len(self.places) == 2 else "idiom"

    @property
    def source(self) -> str:
        return self.entry.source if self.entry else ALLOW if self.allowed else CORPUS


class Finder(Protocol):
    """Dictionaries, a caller's list and a corpus each propose candidates."""

    def find(self, passage: Tokenized) -> Iterable[Candidate]:
        """Overlapping ones too."""
