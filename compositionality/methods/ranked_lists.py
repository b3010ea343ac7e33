"""Lioma and Hansen 2017, section 4: a phrase's list of weights against its perturbations'."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods import distances
from compositionality.methods.base import Finding, Query
from compositionality.methods.declarations import Metric
from compositionality.methods.near_synonyms import near_synonym
from compositionality.results import (
    ListEntry,
    Notice,
    Perturbation,
    RankedList,
    RankedListEvidence,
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

_HEAD = 10
_NO_PERTURBATION = Notice(
    "no_perturbation",
    "No word has a near-synonym in the corpus. Give your own with `substitutes`.",
)
_EMPTY_LIST = Notice(
    "no_context", "The words of the phrase or of its perturbations have no context in the corpus."
)
_UNDEFINED = Notice("undefined", "The lists are too short or too even for this metric.")


def ranked_lists(query: Query) -> Finding:
    words, settings, index = query.phrase.words, query.settings, query.index
    choices = [near_synonym(query, at) for at in range(len(words))]
    perturbed = [
        ((*words[:at], choice.substitute, *words[at + 1 :]), choice.word, choice.substitute)
        for at, choice in enumerate(choices)
        if choice.substitute is not None
    ]
    needed = sorted({*words, *(substitute for _, _, substitute in perturbed)})
    contexts = {
        word: index.weights.context(term, settings.list_length)
        for word, term in zip(needed, index.vocabulary.ids(needed).tolist(), strict=True)
        if term >= 0
    }

    def places(phrase: Sequence[str]) -> Ints:
        return np.unique(np.concatenate([contexts.get(word, np.zeros(0, int)) for word in phrase]))

    def weights(phrase: Sequence[str]) -> Floats:
        return np.unique(index.weights.descending[places(phrase)])[::-1][: settings.list_length]

    def described(phrase: Sequence[str], metrics: dict[str, float | None]) -> RankedList:
        listed, found = weights(phrase), places(phrase)
        own = index.weights.descending[found]
        head = [
            ListEntry(
                weight, [index.vocabulary[t] for t in index.weights.terms[found[own == weight]]]
            )
            for weight in listed[:_HEAD].tolist()
        ]
        return RankedList(" ".join(phrase), listed.tolist(), head, metrics)

    original = weights(words)
    compared = [_compare(original, weights(phrase)) for phrase, _, _ in perturbed]
    evidence = {}
    if settings.explain:
        evidence["ranked_lists"] = RankedListEvidence(
            choices,
            described(words, {}),
            [described(p, metrics) for (p, _, _), metrics in zip(perturbed, compared, strict=True)],
        )
    return Finding(
        {name: _mean(name, compared) for name in MEASURES},
        evidence=evidence,
        perturbations=[Perturbation(" ".join(phrase), old, new) for phrase, old, new in perturbed],
        warnings=[
            Notice("substitute_not_in_corpus", f'The corpus lacks the substitute "{substitute}".')
            for _, _, substitute in perturbed
            if substitute not in contexts
        ],
    )


def _compare(v: Floats, w: Floats) -> dict[str, float | None]:
    length = min(len(v), len(w))
    return {
        name: measure(v[:length], w[:length]) if length else None
        for name, measure in MEASURES.items()
    }


def _mean(name: str, compared: list[dict[str, float | None]]) -> float | Notice:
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
        "0 to 1, as both lists descend",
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
