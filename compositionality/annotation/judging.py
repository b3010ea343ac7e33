"""The second step of annotating: how literal each use is."""

from compositionality.annotation.finding import Candidate
from compositionality.phrases.literalness import PRIVATE_SENSE, prior_of
from compositionality.phrases.phrasebook import Phrasebook
from compositionality.results import UseLabel

LITERAL_FROM = 0.5


def prior_of_candidate(found: Candidate, book: Phrasebook) -> float:
    if found.entry is None:
        return PRIVATE_SENSE if found.attested and found.attested.clear else 0.0
    # A glossary may list a phrase of which another dictionary tells more.
    others = book.look_up(found.phrase) if found.vouched and not found.entry.literal_use else []
    return prior_of([found.entry, *others])


def label(value: float) -> UseLabel:
    return "literal" if value >= LITERAL_FROM else "idiomatic"
