"""Lioma and Hansen 2017, section 4: a phrase's list of weights against its perturbations'."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods import distances, term_distances
from compositionality.methods.base import Measurement, Query
from compositionality.methods.declarations import Explanation, Metric
from compositionality.methods.near_synonyms import near_synonym
from compositionality.methods.term_lists import term_lists
from compositionality.options import Preset, Settings
from compositionality.results import (
    ListEntry,
    NearSynonym,
    Notice,
    Perturbation,
    RankedList,
    RankedListEvidence,
    TermWeights,
)

MEASURES: dict[str, Callable[[Floats, Floats], float | None]] = {
    measure.__name__: measure
    for measure in (
        distances.rank_distance,
        distances.chebyshev,
        distances.cosrank,
        distances.hamming,
        distances.hausdorff,
        distances.pearson,
        distances.ap_correlation,
    )
}

Measured = dict[str, float | None]
"""One perturbation against the phrase, by each measure."""

_HEAD = 10
_TERMS = 15
_NO_PERTURBATION = Notice(
    "no_perturbation",
    "No word has a near-synonym in the corpus. Give your own with `substitutes`.",
)
_EMPTY_LIST = Notice(
    "no_context",
    "The words of the phrase or of its perturbations have no context in the corpus. "
    "Index more text.",
)
_UNDEFINED = Notice(
    "undefined",
    "The lists are too short or too even for this metric. Raise `list_length`, or index more text.",
)
_EQUAL_LISTS = Notice(
    "equal_lists",
    "The contexts of a frequent word fill all the ranked lists alike, so they tell nothing of this "
    "phrase. Use the preset `phrase`.",
)
_NOT_SCALED = Notice(
    "lists_not_scaled",
    "This preset makes the ranked lists from the words alone. They do not tell an idiom from a "
    "plain phrase, and so are not scaled. The preset `phrase` does.",
)


def ranked_lists(query: Query) -> Measurement:
    words, settings = query.phrase.words, query.settings
    choices = [near_synonym(query, at) for at in range(len(words))]
    chosen = {at: c.substitute for at, c in enumerate(choices) if c.substitute is not None}
    known = query.index.vocabulary.ids(list(chosen.values())) >= 0
    substitutes = {at: chosen[at] for at, found in zip(chosen, known, strict=True) if found}
    warnings = [
        Notice("substitute_not_in_corpus", f'The corpus lacks "{new}", so that swap is left out.')
        for new in dict.fromkeys(new for at, new in chosen.items() if at not in substitutes)
    ]
    phrases = [words, *((*words[:at], new, *words[at + 1 :]) for at, new in substitutes.items())]
    compared: list[Measured] | Notice
    if settings.preset == "phrase":
        lists = term_lists(query, substitutes)
        compared, steps = _by_term(query, choices, phrases, lists)
        to_scale = _at_usual_length(query, substitutes, lists, compared)
    else:
        compared, steps = _by_rank(query, choices, phrases)
        to_scale = {}
        if compared and all(measured["hamming"] == 0 for measured in compared):
            # The paper has a figure for equal lists, and its preset gives that.
            if settings.preset == "paper":
                warnings.append(_EQUAL_LISTS)
            else:
                compared = _EQUAL_LISTS
        elif compared:
            warnings.append(_NOT_SCALED)
    return Measurement(
        {name: _mean(name, compared) for name in MEASURES},
        evidence={"ranked_lists": steps} if steps else {},
        perturbations=[
            Perturbation(" ".join(phrase), words[at], new)
            for phrase, (at, new) in zip(phrases[1:], substitutes.items(), strict=True)
        ],
        warnings=warnings,
        to_scale=to_scale,
    )


def _at_usual_length(
    query: Query,
    substitutes: Mapping[int, str],
    lists: list[Floats] | Notice,
    compared: list[Measured] | Notice,
) -> dict[str, float]:
    """The curves hold for one length of list, so another length is scaled by the usual lists."""
    if query.settings.list_length != Settings.list_length and not isinstance(lists, Notice):
        usual = replace(query.settings, list_length=Settings.list_length)
        lists = term_lists(replace(query, settings=usual), substitutes)
        compared = _compare_terms(query, lists)
    if isinstance(lists, Notice):
        return {}
    means = {name: _mean(name, compared) for name in MEASURES}
    figures = {name: mean for name, mean in means.items() if not isinstance(mean, Notice)}
    if "hamming" in figures:
        # A small corpus has too few terms to fill a list.
        figures["hamming"] /= max(int(np.count_nonzero(each)) for each in lists)
    return figures


def _by_rank(
    query: Query, choices: list[NearSynonym], phrases: Sequence[Sequence[str]]
) -> tuple[list[Measured], RankedListEvidence | None]:
    """The paper's way. The first of `phrases` is the original."""
    settings, index = query.settings, query.index
    needed = sorted({word for phrase in phrases for word in phrase})
    contexts = {
        word: index.weights.context(term, settings.list_length)
        for word, term in zip(needed, index.vocabulary.ids(needed).tolist(), strict=True)
        if term >= 0
    }

    def places(phrase: Sequence[str]) -> Ints:
        return np.unique(np.concatenate([contexts.get(word, np.zeros(0, int)) for word in phrase]))

    def weights(phrase: Sequence[str]) -> Floats:
        return np.unique(index.weights.descending[places(phrase)])[::-1][: settings.list_length]

    def described(phrase: Sequence[str], metrics: Measured) -> RankedList:
        listed, found = weights(phrase), places(phrase)
        own = index.weights.descending[found]
        head = [
            ListEntry(
                weight, [index.vocabulary[t] for t in index.weights.terms[found[own == weight]]]
            )
            for weight in listed[:_HEAD].tolist()
        ]
        return RankedList(" ".join(phrase), listed.tolist(), head, metrics)

    original = weights(phrases[0])
    compared = [_compare(original, weights(phrase)) for phrase in phrases[1:]]
    if not settings.explain:
        return compared, None
    first, *others = map(described, phrases, [{}, *compared])
    return compared, RankedListEvidence(choices, first, others)


def _by_term(
    query: Query,
    choices: list[NearSynonym],
    phrases: Sequence[Sequence[str]],
    lists: list[Floats] | Notice,
) -> tuple[list[Measured] | Notice, RankedListEvidence | None]:
    vectors, explain = query.index.vectors, query.settings.explain
    compared = _compare_terms(query, lists)
    if isinstance(lists, Notice) or isinstance(compared, Notice):
        empty = RankedList(" ".join(phrases[0]), [], [], {})
        return compared, RankedListEvidence(choices, empty, []) if explain else None
    own, *changed = lists
    if not explain:
        return compared, None
    theirs = np.mean(changed, axis=0) if changed else np.zeros(len(own))

    def spelled(row: int) -> str:
        return query.index.vocabulary[vectors.lemmas[row]]

    def described(phrase: Sequence[str], weights: Floats, metrics: Measured) -> RankedList:
        rows = term_distances.ranking(weights)
        head = [ListEntry(float(weights[row]), [spelled(row)]) for row in rows[:_HEAD]]
        return RankedList(" ".join(phrase), weights[rows].tolist(), head, metrics)

    def heaviest(weights: Floats) -> list[TermWeights]:
        rows = term_distances.ranking(weights)[:_TERMS]
        return [TermWeights(spelled(row), float(own[row]), float(theirs[row])) for row in rows]

    first, *others = map(described, phrases, lists, [{}, *compared])
    return compared, RankedListEvidence(
        choices,
        first,
        others,
        shared=heaviest(own * theirs),
        phrase_only=heaviest(own * (theirs == 0)),
        perturbations_only=heaviest(theirs * (own == 0)),
    )


def _compare_terms(query: Query, lists: list[Floats] | Notice) -> list[Measured] | Notice:
    if isinstance(lists, Notice):
        return lists
    own, *changed = lists
    return [
        term_distances.compare(own, other, query.index.vectors)
        if own.any() and other.any()
        else dict.fromkeys(MEASURES)
        for other in changed
    ]


def _compare(v: Floats, w: Floats) -> Measured:
    length = min(len(v), len(w))
    return {
        name: measure(v[:length], w[:length]) if length else None
        for name, measure in MEASURES.items()
    }


def _mean(name: str, compared: list[Measured] | Notice) -> float | Notice:
    if isinstance(compared, Notice):
        return compared
    if not compared:
        return _NO_PERTURBATION
    if values := [value for metrics in compared if (value := metrics[name]) is not None]:
        return fmean(values)
    return _EMPTY_LIST if all(metrics["hamming"] is None for metrics in compared) else _UNDEFINED


def _metric(
    name: str,
    direction: Literal[1, -1],
    equation: str,
    by_term: tuple[str, str, str],
    by_rank: tuple[str, str, str],
) -> Metric:
    """Each way of lining the lists up has its summary, formula and range."""
    source = f"Lioma and Hansen 2017, Eq. {equation}"
    papers = Explanation(*by_rank, source)
    presets: dict[Preset, Explanation] = {"paper": papers, "first_sense": papers}
    return Metric(name, direction, ranked_lists, *by_term, f"after {source}", presets)


METRICS = (
    _metric(
        "rank_distance",
        -1,
        "2",
        (
            "Total difference between the context terms of the phrase and of its perturbations.",
            "Σ abs(vₜ - wₜ) over the terms, with each list scaled to sum to 1",
            "0 to 2",
        ),
        (
            "Total difference between the ranked lists of the phrase and of its perturbations.",
            "Σ abs(vᵢ - wᵢ)",
            "0 and up",
        ),
    ),
    _metric(
        "chebyshev",
        -1,
        "3",
        (
            "Largest difference in any term's weight, often that of one of the phrase's words.",
            "max abs(vₜ - wₜ)",
            "0 to 1",
        ),
        (
            "Largest difference between the ranked lists at any rank.",
            "max abs(vᵢ - wᵢ)",
            "0 and up",
        ),
    ),
    _metric(
        "cosrank",
        1,
        "5",
        (
            "How alike the context terms of the phrase and of its perturbations are.",
            "v·w / (‖v‖ ‖w‖), term by term",
            "0 to 1",
        ),
        ("Cosine of the ranked lists.", "v·w / (‖v‖ ‖w‖)", "0 to 1"),
    ),
    _metric(
        "hamming",
        -1,
        "6",
        (
            "Number of terms of the longer list that the other lacks.",
            "length of the longer list - terms in both",
            "0 to the list length",
        ),
        (
            "Number of ranks at which the ranked lists differ.",
            "count of i with vᵢ ≠ wᵢ",
            "0 to the list length",
        ),
    ),
    _metric(
        "hausdorff",
        -1,
        "7",
        (
            "How far in meaning the top terms of one list lie from those of the other.",
            f"mean cosine distance from each of a list's top {term_distances.HEAD} terms to the "
            "nearest of the other's; the larger of the two means",
            "0 to 2",
        ),
        (
            "Farthest that a weight of one ranked list lies from every weight of the other.",
            "max(maxᵢ minⱼ abs(vᵢ - wⱼ), maxⱼ minᵢ abs(vᵢ - wⱼ))",
            "0 and up",
        ),
    ),
    _metric(
        "pearson",
        1,
        "8",
        (
            "Correlation of the terms' weights, which is negative where the lists share little.",
            "cov(v, w) / (sd(v) sd(w)) over the terms of either list",
            "-1 to 1",
        ),
        ("Pearson correlation of the ranked lists.", "cov(v, w) / (sd(v) sd(w))", "0 to 1"),
    ),
    _metric(
        "ap_correlation",
        1,
        "9 and 10",
        (
            "How far the lists put their terms in the same order, above all at their heads.",
            "mean over both directions of 2p - 1, where p is the mean share of the terms above a "
            "term that the other list puts above it too",
            "-1 to 1",
        ),
        (
            "Rank correlation of the ranked lists that stresses their heads.",
            "mean over both directions of 2p - 1, where p is the mean of C(i) / (i - 1)",
            "-1 to 1",
        ),
    ),
)
