"""The last step of annotating: which of the judged uses are marked."""

from collections.abc import Callable, Container, Iterable, Sequence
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


def is_marked(use: Judged, score: float | None, threshold: float | None, scored: bool) -> bool:
    """Whether the use is a figurative one of an idiom. `scored` is whether there is an index.

    By default a score only adds marks, of phrases for which no dictionary vouches.
    """
    found, value = use.found, use.literalness
    if found.allowed:
        return True
    if threshold is None:
        if found.vouched:
            return use.is_figurative
        is_listed = found.entry is not None and found.kind != "term"
        if is_listed and value is not None and value < _SURELY_FIGURATIVE:
            return True
        return score is not None and score < _automatic(found) and use.is_figurative
    if not scored:
        return found.vouched and not use.is_literal if value is None else value < threshold
    if score is None or score >= threshold:
        return False
    # A plain phrase that a high threshold asks for has no figurative use to tell apart.
    is_plain = not found.vouched and score >= LITERAL_FROM
    return is_plain or not use.is_literal or (value or 1) < threshold


def is_shown_as_term(use: Judged, threshold: float | None) -> bool:
    """For a caller who asks for that kind."""
    is_judged = use.literalness is not None
    return threshold is None and use.found.kind == "term" and is_judged and use.is_figurative


def is_shown_as_literal(use: Judged, score: float | None, threshold: float | None) -> bool:
    """For a caller who asks for the literal uses of idioms."""
    if score is None:
        return use.is_literal and use.found.vouched
    if threshold is None:
        return use.is_literal and (use.found.vouched or score < _automatic(use.found))
    return use.is_literal and score < threshold


def _automatic(found: Candidate) -> float:
    """The more there is besides the score to show an idiom, the higher the score may be."""
    if found.attested and not found.entry:
        return 0.65 if found.attested.clear else 0.3
    return 0.25 if found.kind == "term" else 0.4


def denial(denied: Sequence[range]) -> Callable[[Candidate], bool]:
    """Tells what lies inside a denied phrase or holds one, unless it is allowed by name."""
    at_token: dict[int, list[range]] = {}
    for run in denied:
        for at in run:
            at_token.setdefault(at, []).append(run)

    def is_denied(each: Candidate) -> bool:
        near = (run for at in each.places for run in at_token.get(at, ()))
        if each.allowed:
            return range(each.first, each.stop) in near
        return any((run.start - each.first) * (run.stop - each.stop) <= 0 for run in near)

    return is_denied


def with_rivals(wanted: Container[Candidate], found: Iterable[Candidate]) -> list[Candidate]:
    """The wanted, and all that may take their words. The others need not be judged."""
    groups: list[list[Candidate]] = []
    reached = 0
    for each in sorted(found, key=lambda each: each.first):
        if each.first >= reached:
            groups.append([])
        groups[-1].append(each)
        reached = max(reached, each.stop)
    return [each for group in groups if any(one in wanted for one in group) for each in group]


def without_overlaps(*tiers: Iterable[Judged]) -> list[Judged]:
    """In the text's order. A later tier only fills the gaps of the earlier ones."""
    kept, taken = [], set[int]()
    for use in (use for tier in tiers for use in sorted(tier, key=_precedence)):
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
