"""The last step of annotating: which of the judged uses are marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from compositionality.annotation.finding import Candidate
from compositionality.english.grammar import CLOSED_CLASSES
from compositionality.neural.pieces import Context
from compositionality.phrases.literalness import LITERAL_FROM

_CLEARLY_FIGURATIVE = 0.25
_SURELY_FIGURATIVE = 0.02


@dataclass(frozen=True)
class Judged:
    found: Candidate
    context: Context
    literalness: float | None
    """None without the model of uses."""

    @property
    def is_literal(self) -> bool:
        """With no model, a phrase that is often meant literally gets the benefit of the doubt."""
        if self.literalness is None:
            return self.found.entry is not None and self.found.entry.literal_use == "common"
        return self.literalness >= LITERAL_FROM

    @property
    def is_figurative(self) -> bool:
        """A phrasal verb or a term is often plain, so its use has to be clearer."""
        is_term = self.found.kind == "term" and not self.found.vouched
        if (is_term or self.found.kind == "phrasal_verb") and self.literalness is not None:
            return self.literalness < _CLEARLY_FIGURATIVE
        return not self.is_literal


def without_index(use: Judged, threshold: float | None, literal: bool) -> bool:
    """Whether to mark the use. There is no score, so a threshold holds for its literalness."""
    vouched, value = use.found.vouched, use.literalness
    if value is None:
        return vouched and (literal or not use.is_literal)
    if vouched and literal:
        return True
    if threshold is not None:
        return value < threshold
    # A term is a candidate here only where the caller asked for that kind.
    is_meant = vouched or use.found.kind == "term"
    return use.is_figurative if is_meant else value < _SURELY_FIGURATIVE


def with_index(use: Judged, score: float | None, threshold: float | None, literal: bool) -> bool:
    """Whether to mark the use, given its phrase's score."""
    found = use.found
    if threshold is None:
        is_idiom = found.vouched or (score is not None and score < _automatic(found))
        return is_idiom and (literal or use.is_figurative)
    if score is None or score >= threshold:
        return False
    # A plain phrase that a high threshold asks for has no figurative use to tell apart.
    is_plain = not found.vouched and score >= LITERAL_FROM
    return literal or is_plain or not use.is_literal or (use.literalness or 1) < threshold


def _automatic(found: Candidate) -> float:
    """The more there is besides the score to show an idiom, the higher the score may be."""
    if found.attested and not found.entry:
        return 0.65 if found.attested.clear else 0.3
    return 0.25 if found.kind == "term" else 0.4


def without_denied(found: Iterable[Candidate], denied: Sequence[range]) -> list[Candidate]:
    """Leave out what lies inside a denied phrase or holds one, unless it is allowed by name."""
    at_token: dict[int, list[range]] = {}
    for run in denied:
        for at in run:
            at_token.setdefault(at, []).append(run)

    def is_denied(each: Candidate) -> bool:
        near = (run for at in each.places for run in at_token.get(at, ()))
        if each.allowed:
            return range(each.first, each.stop) in near
        return any((run.start - each.first) * (run.stop - each.stop) <= 0 for run in near)

    return [each for each in found if not is_denied(each)]


def without_overlaps(uses: Iterable[Judged]) -> list[Judged]:
    """In the text's order."""
    kept, taken = [], set[int]()
    for use in sorted(uses, key=_precedence):
        run = range(use.found.first, use.found.stop)
        if taken.isdisjoint(run):
            taken.update(run)
            kept.append(use)
    return sorted(kept, key=lambda use: use.found.first)


def _precedence(use: Judged) -> tuple[float, ...]:
    """The allowed first; then figurative uses, known idioms, and the longest and most exact."""
    found = use.found
    return (
        not found.allowed,
        use.is_literal and not found.allowed,
        not found.vouched and not found.allowed,
        found.entry is None and not found.allowed,
        -found.attested.merit if found.attested and not found.entry else -_content_words(found),
        -len(found.places),
        found.kind == "phrasal_verb",
        len(found.departures),
        found.first,
    )


def _content_words(found: Candidate) -> int:
    return sum(word not in CLOSED_CLASSES for word in found.phrase.lower().split())
