"""The body of `GET /methods` and of `methods`, read from the library's table of metrics."""

from dataclasses import dataclass, fields
from typing import Literal, get_args

from compositionality.options import Pattern, Preset, Settings
from compositionality.results import Kind, Record

PAPER = (
    'Christina Lioma and Niels Dalum Hansen 2017, "A Study of Metrics of Distance and Correlation '
    'Between Ranked Lists for Compositionality Detection"'
)
_OF_WORDS = (
    "A perturbation is the phrase with one word replaced by a near-synonym. The lists v and w hold "
    "the weights of the terms around the single words, and are compared rank by rank. They never "
    "look at the phrase itself, so their metrics are not scaled."
)
_RANKED_LISTS: dict[Preset, str] = {
    "phrase": "A perturbation is the phrase with one word replaced by a near-synonym. The list v "
    "holds the weighted terms around the phrase itself, and w those around a perturbation's words. "
    "They are compared term by term.",
    "paper": f"The paper's method, to the letter. {_OF_WORDS}",
    "first_sense": f"The paper's method, with near-synonyms of a word's first sense. {_OF_WORDS}",
}


@dataclass(frozen=True)
class Method(Record):
    """What one metric is, as the preset computes it."""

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
    preset: Preset
    """The preset under which the metrics are explained."""
    ranked_lists: str
    """How that preset makes the lists that the first seven metrics compare."""
    paper: str
    """What "the paper" is."""


def methods(preset: Preset = Settings.preset) -> Methods:
    from compositionality import METRICS

    metrics = [
        Method(**{field.name: getattr(metric, field.name) for field in fields(Method)})
        for metric in (each.under(preset) for each in METRICS.values())
    ]
    presets, patterns, kinds = (list(get_args(names)) for names in (Preset, Pattern, Kind))
    return Methods(metrics, presets, patterns, kinds, preset, _RANKED_LISTS[preset], PAPER)
