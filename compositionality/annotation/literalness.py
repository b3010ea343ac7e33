"""A use's literalness: what the model makes of its sentence, and what the dictionaries know."""

from collections.abc import Iterable, Sequence

from compositionality.dictionaries import Entry
from compositionality.matching.candidates import Candidate
from compositionality.matching.phrasebook import Phrasebook
from compositionality.neural.odds import log_odds, logistic
from compositionality.neural.pieces import Context
from compositionality.neural.uses import UseModel
from compositionality.results import UseLabel

LITERAL_FROM = 0.5
PRIVATE_SENSE = -4.0
"""Log odds. The model takes a phrase that it does not know for a plain one. Where a glossary or a
corpus knows better, only a use that is clearly literal counts as such."""
_BY_LITERAL_USE = {"common": -0.2, "rare": -1.6, "never": -2.2}
_UNLISTED = -1.2
"""The model leans to literal for an idiom that is new to it, and whoever asks suspects one."""


def prior_of(entries: Sequence[Entry]) -> float:
    """What the dictionaries say of a literal use. One that tells how common it is has the say."""
    vouching = [entry for entry in entries if entry.figurative]
    told = [_BY_LITERAL_USE[entry.literal_use] for entry in vouching if entry.literal_use]
    return told[0] if told else PRIVATE_SENSE if vouching else _UNLISTED


def label_of(value: float) -> UseLabel:
    return "literal" if value >= LITERAL_FROM else "idiomatic"


def literalness(
    model: UseModel, contexts: Sequence[Context], priors: Sequence[float]
) -> list[float]:
    """`priors` are what is known of each phrase beforehand, as log odds of a literal use."""
    alone = map(log_odds, model.literalness(contexts))
    return [
        logistic(prior + (_supported(own, context) if is_seldom_literal(prior) else own))
        for own, context, prior in zip(alone, contexts, priors, strict=True)
    ]


def is_seldom_literal(prior: float) -> bool:
    return prior <= _BY_LITERAL_USE["rare"]


def _supported(odds: float, context: Context) -> float:
    """The model reads concrete words as literal, but a strong idiom needs others to show it."""
    return min(odds, odds * context.cues / (context.cues + 1))


def prior_of_candidate(found: Candidate, book: Phrasebook) -> float:
    if found.entry is None:
        return PRIVATE_SENSE if found.attested and found.attested.clear else 0.0
    # A glossary may list a phrase of which another dictionary tells more.
    others = book.look_up(found.phrase) if found.vouched and not found.entry.literal_use else []
    return prior_of([found.entry, *others])


def strong_idioms(proposed: Iterable[Candidate]) -> list[tuple[int, ...]]:
    """The places of those that are seldom literal, in order."""
    return sorted(
        each.places
        for each in proposed
        if each.entry and not each.allowed and each.kind != "phrasal_verb"
        if is_seldom_literal(prior_of([each.entry]))
    )
