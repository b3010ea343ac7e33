"""What a concordance answers with. The HTTP body is these records, field for field."""

from dataclasses import dataclass

from compositionality.results import Form, Notice, Record, UseLabel


@dataclass(frozen=True)
class ConcordanceLine(Record):
    """One use in its original spelling. `left`, `text` and `right` join into one passage."""

    document: str
    """The document's id."""
    left: str
    text: str
    """The phrase as it is written here."""
    right: str
    start: int
    """Where the use starts in the document's indexed text, in code points."""
    end: int
    literalness: float | None = None
    """From 0 (idiomatic) to 1; null where the use was not judged."""
    label: UseLabel | None = None


@dataclass(frozen=True)
class DocumentCount(Record):
    """How many uses one document has."""

    document: str
    count: int


@dataclass(frozen=True)
class Spread(Record):
    """How the uses are spread over the corpus."""

    documents: int
    """The documents that have a use."""
    corpus_documents: int
    top_documents: list[DocumentCount]
    """Those with the most uses."""
    parts: list[int]
    """The uses in each of twenty equally long parts of the corpus, in order."""


@dataclass(frozen=True)
class Collocate(Record):
    """A word that stands near the phrase."""

    word: str
    count: int
    """The uses that have it within five words, in the same sentence."""
    log_dice: float
    """The strength of the association: 14 at the most, and one less for half as strong."""


@dataclass(frozen=True)
class Concordance(Record):
    """One page of a phrase's uses. The spread, forms and collocates describe all of its uses."""

    signature: str
    phrase: str
    """As it was given."""
    frequency: int
    """All of the phrase's uses, as `score` counts them."""
    total: int
    """The lines on all pages. It is `frequency`, unless a sample or a filter leaves some out."""
    judged: int
    """The uses that were judged in order to sort or filter by literalness."""
    offset: int
    limit: int | None
    results: list[ConcordanceLine]
    spread: Spread
    forms: list[Form]
    collocates: list[Collocate]
    """The strongest first."""
    collocates_from: int
    """The uses around which the collocates were counted."""
    warnings: list[Notice]
