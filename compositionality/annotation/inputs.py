"""What the fitted choice is told of a use and its entry. The fit calls this too."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Floats
from compositionality.dictionaries.base import KINDS, Entry
from compositionality.matching.alignment import Departure
from compositionality.matching.candidates import Candidate
from compositionality.neural.choice import Centre
from compositionality.neural.pieces import Context
from compositionality.results import Kind
from compositionality.text.tokenized import Tokenized

_STANDINGS = ("common", "rare", "never", "private", "listed", "unlisted")
_DEPARTURES = (
    Departure.GAP_WORD,
    Departure.OTHER_FORM,
    Departure.OTHER_DETERMINER | Departure.NO_ARTICLE,
    Departure.INSERTION,
    Departure.REORDERED,
)


@dataclass(frozen=True)
class Case:
    """One use, as it is judged."""

    context: Context
    entries: tuple[Entry, ...] = ()
    """What the dictionaries say of the phrase. The first has the senses to choose from."""
    departures: Departure = Departure.NONE
    doubts: tuple[bool, bool, bool] = (False, False, False)
    has_object: bool = False
    singled_out: bool = False
    """Whether a corpus uses the phrase as it would an idiom."""

    @classmethod
    def of(
        cls, found: Candidate, passage: Tokenized, context: Context, entries: Sequence[Entry]
    ) -> "Case":
        grammar = passage.language.grammar
        return cls(
            context,
            tuple(entries),
            found.departures,
            grammar.doubts(found, passage),
            found.verbal and grammar.has_object(found, passage),
            bool(found.attested and (found.attested.clear or not entries)),
        )

    @property
    def entry(self) -> Entry | None:
        return self.entries[0] if self.entries else None

    @property
    def kind(self) -> Kind | None:
        """Only our own kinds tell of a phrase's uses. All jargon is judged alike."""
        if self.standing == "private":
            return "idiom"
        return self.entry.kind if self.entry and self.entry.literal_use else None

    @property
    def is_capitalised(self) -> bool:
        """As a name is, and as the entry is not."""
        start, end = self.context.spans[-1]
        listed = self.entry is not None and not self.entry.phrase.islower()
        return start > 0 and self.context.text[start:end].istitle() and not listed

    @property
    def is_strong(self) -> bool:
        """Whether it is an idiom that is seldom literal, in its own words."""
        is_idiom = self.entry is not None and self.entry.kind not in ("phrasal_verb", "term")
        is_exact = not (self.departures or any(self.doubts) or self.is_capitalised)
        return is_idiom and is_exact and self.standing in ("rare", "never")

    @property
    def standing(self) -> str:
        """How often a literal use is met, as far as anyone tells."""
        told = (e.literal_use for e in self.entries if e.literal_use and (e.figurative or e.clear))
        if said := next(told, None):
            return said
        if self.singled_out or any(entry.figurative for entry in self.entries):
            return "private"
        return "listed" if self.entries else "unlisted"


@dataclass(frozen=True)
class Known:
    """The centres of an entry's readings."""

    senses: Sequence[Centre] = ()
    literal: Centre = Centre()  # noqa: RUF009 (it is frozen)
    apart: Centre = Centre()  # noqa: RUF009


def group_inputs(case: Case, odds: Floats, direction: Floats, known: Known) -> Floats:
    """`odds` are the model's own, against a figurative use and for words that only meet."""
    nearest = max(known.senses, key=lambda each: _likeness(each, direction), default=Centre())
    centres = (nearest, known.literal, known.apart)
    near = [_likeness(each, direction) for each in centres]
    trust = [each.known / (each.known + 2) for each in centres]
    drawn = sum(each.drawn for each in known.senses), known.literal.drawn, known.apart.drawn
    return np.array(
        [
            *odds / 4,
            *near,
            *trust,
            *(a * b for a, b in zip(near, trust, strict=True)),
            *((near[0] - near[at]) * min(trust[0], trust[at]) for at in (1, 2)),
            *(math.log((count + 1) / (drawn[0] + 1)) / 2 for count in drawn[1:]),
            math.log1p(sum(drawn)) / 3,
            *(case.standing == each for each in _STANDINGS),
            *(case.kind == kind for kind in KINDS),
            case.is_capitalised,
            *(bool(case.departures & each) for each in _DEPARTURES),
            *case.doubts,
            1 / (case.context.cues + 1),
            odds[0] / 4 / (case.context.cues + 1),
            min(len(case.context.spans), 6) / 3,
            case.is_strong,
            case.is_strong * max(odds[0], 0) / 4,
        ],
        np.float32,
    )


def sense_inputs(
    case: Case, direction: Floats, known: Known, takes_object: Sequence[bool], fits: Floats
) -> Floats:
    """A row for each sense. `fits` are the sentence encoder's cosines with their definitions."""
    drawn = sum(each.drawn for each in known.senses)
    best = max(_likeness(each, direction) for each in known.senses)
    differ = len(set(takes_object)) > 1
    rows = []
    for at, centre in enumerate(known.senses):
        near, trust = _likeness(centre, direction), centre.known / (centre.known + 2)
        share = (centre.drawn + 0.5) / (drawn + 0.5 * len(known.senses))
        agrees = differ * (1 if takes_object[at] == case.has_object else -1)
        fit = 5 * (fits[at] - fits.mean())
        row = 4 * near, 4 * (near - best), 4 * near * trust, trust, math.log(share)
        rows.append([*row, math.log(at + 1), at == 0, agrees, fit, fit * (1 - trust)])
    return np.array(rows, np.float32)


def _likeness(centre: Centre, direction: Floats) -> float:
    return 0.0 if centre.direction is None else float(centre.direction @ direction)
