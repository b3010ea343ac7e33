"""Lioma and Hansen 2017, section 4: a phrase's list of weights against its perturbations'."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods import distances, term_distances
from compositionality.methods.base import Finding, Query
from compositionality.methods.declarations import Metric
from compositionality.methods.near_synonyms import near_synonym
from compositionality.methods.term_lists import term_lists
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
    "no_context", "The words of the phrase or of its perturbations have no context in the corpus."
)
_UNDEFINED = Notice("undefined", "The lists are too short or too even for this metric.")


def ranked_lists(query: Query) -> Finding:
    words = query.phrase.words
    choices = [near_synonym(query, at) for at in range(len(words))]
    substitutes = {at: c.substitute for at, c in enumerate(choices) if c.substitute is not None}
    phrases = [words, *((*words[:at], new, *words[at + 1 :]) for at, new in substitutes.items())]
    if query.settings.preset == "phrase":
        compared, steps = _by_term(query, choices, phrases, substitutes)
    else:
        compared, steps = _by_rank(query, choices, phrases)
    known = query.index.vocabulary.ids(list(substitutes.values())) >= 0
    return Finding(
        {name: _mean(name, compared) for name in MEASURES},
        evidence={"ranked_lists": steps} if steps else {},
        perturbations=[
            Perturbation(" ".join(phrase), words[at], new)
            for phrase, (at, new) in zip(phrases[1:], substitutes.items(), strict=True)
        ],
        warnings=[
            Notice("substitute_not_in_corpus", f'The corpus lacks the substitute "{substitute}".')
            for substitute, found in zip(substitutes.values(), known, strict=True)
            if not found
        ],
    )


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
    substitutes: Mapping[int, str],
) -> tuple[list[Measured] | Notice, RankedListEvidence | None]:
    vectors, explain = query.index.vectors, query.settings.explain
    lists = term_lists(query, substitutes)
    if isinstance(lists, Notice):
        empty = RankedList(" ".join(phrases[0]), [], [], {})
        return lists, RankedListEvidence(choices, empty, []) if explain else None
    own, *changed = lists
    compared = [
        term_distances.compare(own, other, vectors)
        if own.any() and other.any()
        else dict.fromkeys(MEASURES)
        for other in changed
    ]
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


_LIOMA = "Lioma and Hansen 2017"
METRICS = (
    Metric(
        "rank_distance",
        -1,
        ranked_lists,
        "Total difference between the ranked lists of the phrase and of its perturbations.",
        "Σ abs(vᵢ - wᵢ)",
        "0 and up",
        f"{_LIOMA}, Eq. 2",
    ),
    Metric(
        "chebyshev",
        -1,
        ranked_lists,
        "Largest difference between the ranked lists at any rank.",
        "max abs(vᵢ - wᵢ)",
        "0 and up",
        f"{_LIOMA}, Eq. 3",
    ),
    Metric(
        "cosrank",
        1,
        ranked_lists,
        "Cosine of the ranked lists.",
        "v·w / (‖v‖ ‖w‖)",
        "0 to 1",
        f"{_LIOMA}, Eq. 5",
    ),
    Metric(
        "hamming",
        -1,
        ranked_lists,
        "Number of ranks at which the ranked lists differ.",
        "count of i with vᵢ ≠ wᵢ",
        "0 to the list length",
        f"{_LIOMA}, Eq. 6",
    ),
    Metric(
        "hausdorff",
        -1,
        ranked_lists,
        "Farthest that a weight of one ranked list lies from every weight of the other.",
        "max(maxᵢ minⱼ abs(vᵢ - wⱼ), maxⱼ minᵢ abs(vᵢ - wⱼ))",
        "0 and up",
        f"{_LIOMA}, Eq. 7",
    ),
    Metric(
        "pearson",
        1,
        ranked_lists,
        "Pearson correlation of the ranked lists.",
        "cov(v, w) / (sd(v) sd(w))",
        "0 to 1; from -1 with the preset `phrase`",
        f"{_LIOMA}, Eq. 8",
    ),
    Metric(
        "ap_correlation",
        1,
        ranked_lists,
        "Rank correlation of the ranked lists that stresses their heads.",
        "mean over both directions of 2p - 1, where p is the mean of C(i) / (i - 1)",
        "-1 to 1",
        f"{_LIOMA}, Eq. 9 and 10",
    ),
)
