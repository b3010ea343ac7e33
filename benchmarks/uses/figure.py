"""One row of the benchmark's table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from compositionality.results import Span

LABELS = Path(__file__).with_name("labels")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    count: int
    floor: float | None = None
    """Negative for a ceiling."""

    @classmethod
    def share(cls, name: str, outcomes: Sequence[bool], floor: float | None = None) -> "Figure":
        return cls(name, fmean(outcomes) if outcomes else float("nan"), len(outcomes), floor)

    @property
    def holds(self) -> bool:
        return self.floor is None or self.value * (1 if self.floor > 0 else -1) >= self.floor


def is_marked(start: int, end: int, spans: Sequence[Span]) -> bool:
    """A mark counts if it covers at least half of the labelled stretch."""
    return any(2 * (min(end, s.end) - max(start, s.start)) >= end - start for s in spans)
