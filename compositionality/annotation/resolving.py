"""The last step of annotating: which of the judged uses are marked."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from compositionality.annotation.inputs import Case
from compositionality.annotation.readings import LITERAL_FROM, Verdict
from compositionality.matching.candidates import Candidate
from compositionality.options import AnnotateOptions

_SAFE_TO_EDIT = 0.15
_SURELY_FIGURATIVE = 0.02
"""Where no dictionary says that the phrase is an idiom, a mark has to be worth the doubt."""


@dataclass(frozen=True)
class Judged:
    found: Candidate
    case: Case
    verdict: Verdict | None
    """None without the model of uses."""

    @property
    def literalness(self) -> float | None:
        return self.verdict.literalness if self.verdict else None

    @property
    def is_literal(self) -> bool:
        """With no model, a use gets the benefit of any doubt."""
        if self.verdict is None:
            return self.case.standing == "common" or any(self.case.doubts)
        return self.verdict.literalness >= LITERAL_FROM

    @property
    def is_sure(self) -> bool:
        """Whether it is safe to change the text."""
        return self.verdict is not None and self.verdict.literalness < _SAFE_TO_EDIT

    @property
    def only_meet(self) -> bool:
        """Whether the words are no use of the phrase at all."""
        by_model = self.verdict is not None and self.verdict.only_meet
        return self.is_literal and (by_model or any(self.case.doubts))


@dataclass(frozen=True)
class Rule:
    """Which uses are marked. By default an index only adds marks."""

    asked: AnnotateOptions
    scored: bool
    """Whether there is an index."""

    def considers(self, found: Candidate) -> bool:
        return self._may_mark(found) or "term" in (self.asked.kinds or ())

    def shows(self, found: Candidate) -> bool:
        return found.allowed or self.asked.kinds is None or found.kind in self.asked.kinds

    def may_keep(self, use: Judged) -> bool:
        is_usual = self.asked.threshold is None and not self.asked.literal
        return use.found.allowed or not (use.is_literal if is_usual else use.only_meet)

    def kept(self, uses: Sequence[Judged], scores: Mapping[str, float | None]) -> list[Judged]:
        """Terms and literal uses, where they are asked for, only fill the gaps between marks."""
        scored = [(use, scores.get(use.found.phrase)) for use in uses]
        return without_overlaps(
            (u for u, score in scored if self._may_mark(u.found) and self._is_marked(u, score)),
            filter(self._is_asked_term, uses),
            (u for u, score in scored if self.asked.literal and self._is_literal_idiom(u, score)),
        )

    def _may_mark(self, found: Candidate) -> bool:
        """Only a score can single out the few idioms among a dictionary's plain terms."""
        return self.scored or found.vouched or found.allowed or found.kind != "term"

    def _is_marked(self, use: Judged, score: float | None) -> bool:
        found, value, threshold = use.found, use.literalness, self.asked.threshold
        if found.allowed:
            return True
        if threshold is None:
            is_listed = found.entry is not None and found.kind != "term"
            if not found.vouched and is_listed and value is not None and value < _SURELY_FIGURATIVE:
                return True
            is_idiom = found.vouched or (score is not None and score < _automatic(found))
            return is_idiom and not use.is_literal
        if not self.scored:
            return found.vouched and not use.is_literal if value is None else value < threshold
        if score is None or score >= threshold:
            return False
        # A plain phrase that a high threshold asks for has no figurative use to tell apart.
        is_plain = not found.vouched and score >= LITERAL_FROM
        return is_plain or not use.is_literal or (value or 1) < threshold

    def _is_asked_term(self, use: Judged) -> bool:
        if use.found.kind != "term" or "term" not in (self.asked.kinds or ()):
            return False
        if self.asked.threshold is None:
            return use.literalness is not None and not use.is_literal
        return not self.scored and self._is_marked(use, None)

    def _is_literal_idiom(self, use: Judged, score: float | None) -> bool:
        found, threshold = use.found, self.asked.threshold
        if score is None or (found.vouched and threshold is None):
            return use.is_literal and found.vouched
        return use.is_literal and score < (_automatic(found) if threshold is None else threshold)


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
        own = range(each.first, each.stop)
        if each.allowed:
            return own in near
        # To deny "cake" is not to deny "piece of cake".
        near = (run for run in near if len(run) > 1 or run == own)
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
        -found.attested.merit if found.attested and not found.entry else -found.content,
        -len(found.places),
        found.kind == "phrasal_verb",
        len(found.departures),
        found.first,
    )
