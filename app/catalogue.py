"""The body of `GET /methods` and of `methods`, read from the library's table of metrics."""

from dataclasses import dataclass, fields
from typing import Literal, get_args

from compositionality.results import Kind, Record
from compositionality.settings import Preset


@dataclass(frozen=True)
class Method(Record):
    """What one metric is."""

    name: str
    direction: Literal[1, -1]
    """1 where higher means more compositional, else -1."""
    summary: str
    formula: str
    range: str
    source: str
    """Where the metric was defined."""


@dataclass(frozen=True)
class Methods(Record):
    """The names that a request may use."""

    metrics: list[Method]
    """`score` may be asked for beside these."""
    presets: list[str]
    patterns: list[str]
    """The kinds of phrase by which idioms can be filtered."""
    kinds: list[str]
    """The kinds of a dictionary's entry, by which the marks in a text can be filtered."""


def methods() -> Methods:
    from compositionality import METRICS
    from compositionality.phrases.tagging import PATTERNS

    metrics = [
        Method(**{field.name: getattr(metric, field.name) for field in fields(Method)})
        for metric in METRICS.values()
    ]
    return Methods(metrics, list(get_args(Preset)), list(PATTERNS), list(get_args(Kind)))
