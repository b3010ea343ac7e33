"""The preset `phrase` against the manual's steps in plain Python.

The oracle takes the index's lemmas and word vectors as given, and nothing else from the product.
"""

import math
import re
from collections import Counter
from statistics import correlation, fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_corpus import TEXTS

from compositionality.methods import term_distances
from compositionality.methods.ranked_lists import MEASURES

SEVEN = tuple(MEASURES)
DOCUMENTS = [re.findall(r"[a-z0-9]+", text.lower()) for text in TEXTS]


def places(*slots):
    return [
        (number, at, at + len(slots))
        for number, words in enumerate(DOCUMENTS)
        for at in range(len(words) - len(slots) + 1)
        if all(words[at + step] in forms for step, forms in enumerate(slots))
    ]


def unit(weights):
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items() if weight > 0}


def added(*pairs):
    total = Counter()
    for factor, weights in pairs:
        total.update({term: factor * weight for term, weight in weights.items()})
    return total


def above_the_rest(weights, length):
    rest = max([0, *sorted(weights.values(), reverse=True)[length:]])
    return unit({term: weight - rest for term, weight in weights.items() if weight > rest})


def ranked(weights):
    return sorted(weights, key=lambda term: -weights[term])


def tau_ap(v, w):
    other = [w.get(term, 0) for term in ranked(v)]
    shares = [
        fmean((above > own) + (above == own) / 2 for above in other[:at])
        for at, own in enumerate(other)
        if at
    ]
    return 2 * fmean(shares) - 1


class Naive:
    def __init__(self, index, length):
        spell, vectors = index.vocabulary, index.vectors
        names = [spell[term] for term in vectors.lemmas]
        self.lemma = {spell[term]: names[row] for term, row in enumerate(vectors.rows) if row >= 0}
        self.vector = dict(zip(names, vectors.table * vectors.scales[:, None], strict=True))
        self.counts = Counter(self.lemma[w] for d in DOCUMENTS for w in d if w in self.lemma)
        self.terms = [spell[t] for t in vectors.lemmas if index.words.capitalised[t] < 0.5]
        self.centre, self.length = vectors.centre, length

    def observed(self, spans, own, reach=16):
        repeats, near = Counter(number for number, _, _ in spans), Counter()
        for number, start, stop in spans:
            for at, word in enumerate(DOCUMENTS[number]):
                distance = max(start - at, at - stop + 1)
                if 1 <= distance <= reach and word in self.lemma and self.lemma[word] not in own:
                    near[self.lemma[word]] += 1 / (1 + distance / 4) / math.sqrt(repeats[number])
        pmi = {
            term: math.log(near[term] / near.total() / (self.counts[term] / self.counts.total()))
            for term in self.terms
            if near[term]
        }
        return unit({t: math.sqrt(math.sqrt(near[t]) * pmi[t]) for t in pmi if pmi[t] > 0})

    def listed(self, observed, own, smoothing):
        topic = sum(weight * (self.vector[t] - self.centre) for t, weight in observed.items())
        alike = {t: float(self.vector[t] @ topic) for t in self.terms if t not in own}
        smoothed = added((1, unit(observed)), (smoothing, above_the_rest(alike, self.length)))
        weights = above_the_rest(smoothed, self.length) | {t: 0.4 * own[t] for t in own}
        return unit({term: weights[term] for term in ranked(weights)[: self.length]})

    def lists(self, slots, substitutes):
        spans = places(*slots)
        inside = {(number, at) for number, start, stop in spans for at in range(start, stop)}
        own = {at: self.lemma[forms[0]] for at, forms in enumerate(slots) if forms[0] in self.lemma}
        alone = {at: [s for s in places(slots[at]) if s[:2] not in inside] for at in own}
        echoes = {
            own[at]: math.sqrt(
                fmean(
                    any(n == number and start - 150 <= p < stop + 150 for n, p, _ in alone[at])
                    for number, start, stop in spans
                )
            )
            for at in own
        }
        reach = max(16, 200 // len({number for number, _, _ in spans}))
        yield self.listed(self.observed(spans, echoes, reach), echoes, 0.6)
        says = {at: 1 / math.sqrt(len(places(slots[at])) + 5) for at in own}
        for place, substitute in substitutes.items():
            shares = says | {place: says[place] * 2 / 3}
            parts = [(shares[at], self.observed(alone[at], echoes)) for at in own]
            parts.append((says[place] / 3, self.observed(places([substitute]), echoes)))
            yield self.listed(added(*parts), dict.fromkeys(echoes, 1), 0.3)

    def measures(self, v, w):
        a, b = ([side.get(term, 0) for term in v | w] for side in (v, w))

        def reach(ours, theirs):
            return fmean(min(1 - self.vector[s] @ self.vector[t] for t in theirs) for s in ours)

        heads = ranked(v)[:100], ranked(w)[:100]
        return {
            "rank_distance": sum(abs(x / sum(a) - y / sum(b)) for x, y in zip(a, b, strict=True)),
            "chebyshev": max(abs(x - y) for x, y in zip(a, b, strict=True)),
            "cosrank": sum(x * y for x, y in zip(a, b, strict=True)),
            "hamming": max(len(v.keys() - w), len(w.keys() - v)),
            "hausdorff": max(reach(*heads), reach(*heads[::-1])),
            "pearson": correlation(a, b),
            "ap_correlation": (tau_ap(v, w) + tau_ap(w, v)) / 2,
        }


@pytest.mark.parametrize("length", [1000, 12])
@pytest.mark.parametrize(
    ("slots", "substitutes"),
    [
        ([["red"], ["tape"]], {0: "blue", 1: "ribbon"}),
        ([["red"], ["car", "cars"]], {0: "scarlet", 1: "truck"}),
        ([["kick", "kicked"], ["the"], ["bucket"]], {0: "washed", 2: "box"}),
    ],
)
def test_every_step_equals_the_oracle(scorer, slots, substitutes, length):
    words = [forms[0] for forms in slots]
    result = scorer.score(
        " ".join(words),
        metrics=SEVEN,
        preset="phrase",
        explain=True,
        list_length=length,
        substitutes={words[at]: new for at, new in substitutes.items()},
    )
    naive, steps = Naive(scorer.index, length), result.evidence.ranked_lists
    own, *changed = lists = list(naive.lists(slots, substitutes))
    for found, expected in zip([steps.original, *steps.perturbations], lists, strict=True):
        assert found.weights == pytest.approx(sorted(expected.values(), reverse=True), abs=1e-5)
        assert all(expected[e.terms[0]] == pytest.approx(e.weight, abs=1e-5) for e in found.head)
    measured = [naive.measures(own, other) for other in changed]
    for name in SEVEN:
        expected = fmean(each[name] for each in measured)
        assert result.metrics[name].value == pytest.approx(expected, abs=1e-4), name
    theirs = added(*((1 / len(changed), other) for other in changed))
    for found, weights in (
        (steps.shared, {t: own[t] * theirs[t] for t in own if t in theirs}),
        (steps.phrase_only, {t: own[t] for t in own if t not in theirs}),
        (steps.perturbations_only, {t: theirs[t] for t in theirs if t not in own}),
    ):
        heaviest = sorted(weights.values(), reverse=True)[:15]
        assert [weights[each.term] for each in found] == pytest.approx(heaviest, abs=1e-5)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_ap_correlation_with_ties_and_missing_terms(pairs):
    v, w = np.array(pairs, float).T
    a, b = ({at: x for at, x in enumerate(side.tolist()) if x} for side in (v, w))
    expected = (tau_ap(a, b) + tau_ap(b, a)) / 2 if min(len(a), len(b)) > 1 else None
    assert term_distances.ap_correlation(v, w) == pytest.approx(expected)


def values(scorer, phrase, **settings):
    return scorer.score(phrase, metrics=SEVEN, preset="phrase", **settings).metrics


@pytest.mark.parametrize(
    ("idiom", "plain"), [("red tape", "red car"), ("kick the bucket", "kick the ball")]
)
def test_an_idiom_lies_farther_from_its_perturbations(scorer, idiom, plain):
    far, near = (values(scorer, p, substitutes={"kick": "passed"}) for p in (idiom, plain))
    assert 0 <= far["cosrank"].value < near["cosrank"].value < 1
    assert far["rank_distance"].value > near["rank_distance"].value > 0


def test_substitutes_move_the_values(scorer):
    near, far = (values(scorer, "red car", substitutes={"car": new}) for new in ("truck", "widow"))
    assert near["cosrank"].value > far["cosrank"].value


@pytest.mark.parametrize(
    ("phrase", "code"), [("green ministry", "phrase_not_in_corpus"), ("and the", "no_content_word")]
)
def test_a_missing_value_has_its_reason(scorer, phrase, code):
    found = values(scorer, phrase, explain=True).values()
    assert {(metric.value, metric.reason.code) for metric in found} == {(None, code)}


def test_the_preset_leaves_the_score_alone(scorer):
    ours, released = (scorer.score("red tape", preset=p) for p in ("phrase", "first_sense"))
    assert (ours.score, ours.words) == (released.score, released.words)
    assert ours.perturbations == released.perturbations
    assert ours.metrics["cosrank"] != released.metrics["cosrank"]
