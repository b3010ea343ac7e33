"""The second step of annotating: how literal each use is."""

from compositionality.annotation.finding import Candidate
from compositionality.phrases.literalness import PRIVATE_SENSE, prior_of
from compositionality.phrases.phrasebook import Phrasebook


def prior_of_candidate(found: Candidate, book: Phrasebook) -> float:
    if found.entry is None:
        return PRIVATE_SENSE if found.attested and found.attested.clear else 0.0
    # A glossary may list a phrase of which another dictionary tells more.
    others = book.look_up(found.phrase) if found.vouched and not found.entry.literal_use else []
    return prior_of([found.entry, *others])
