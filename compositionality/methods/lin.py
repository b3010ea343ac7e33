"""Lin 1999: a collocation is non-compositional if no substituted collocation is as tightly bound.

`lin` answers for one phrase, and `judge_many` for the whole collocation database.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from compositionality.array_types import Bools, Floats, Ints
from compositionality.methods.base import NO_CONTENT, UNSEEN, Measurement, Query
from compositionality.methods.declarations import FROM_OCCURRENCES, Features, Metric
from compositionality.methods.lin_links import Link, links
from compositionality.options import Settings
from compositionality.results import Collocation, LinEvidence, Notice
from compositionality.store.collocations import RELATIONS, pack, unpack
from compositionality.store.index import Index
from compositionality.store.thesaurus import LEAST_SEEN, SIMILAR_WORDS

LOW_COUNT = 5
_JUDGED_AT_ONCE = 50_000
_SIDES = (slice(0, SIMILAR_WORDS), slice(SIMILAR_WORDS, None))

_NO_COLLOCATION = Notice(
    "not_a_collocation",
    "The collocation database has no triple of this phrase: its words were not found in a "
    "relation that the database covers, or meet no more often than chance would have it. "
    "Go by the other metrics.",
)
_NO_ENTRY = Notice(
    "no_thesaurus_entry",
    f"Neither word has similar words in the thesaurus, which takes words seen {LEAST_SEEN} times. "
    "Index more text.",
)


def interval(count: Ints, information: Floats, level: float) -> tuple[Floats, Floats]:
    """The mutual information with k ± z√k for the count k. Minus infinity is no lower end.

    >>> lower, upper = interval(np.array([100, 3]), np.array([2.0, 2.0]), 0.95)
    >>> lower.round(2).tolist(), upper.round(2).tolist()
    ([1.78, -inf], [2.18, 2.76])
    """
    reach = -NormalDist().inv_cdf((1 - level) / 2) / np.sqrt(count)
    with np.errstate(divide="ignore"):
        return information + np.log(np.maximum(1 - reach, 0)), information + np.log1p(reach)


@dataclass(frozen=True)
class Judgements:
    """Lin's table for each of some collocations of one relation, a row for each.

    From `counts` on, column 0 is the collocation itself and column 1 + i has `substitutes[:, i]`.
    A substituted collocation that the database lacks has the count 0, and NaN for its figures.
    """

    relation: int
    """A place in `RELATIONS`."""
    heads: Ints
    modifiers: Ints
    substitutes: Ints
    """The head's similar words and then the modifier's, each filled up with -1."""
    similarities: Floats
    counts: Ints
    information: Floats
    lower: Floats
    upper: Floats

    @cached_property
    def overlaps(self) -> Bools:
        """For each substitute, whether its interval meets the collocation's."""
        lower, upper = self.lower, self.upper
        return np.asarray((lower[:, 1:] <= upper[:, :1]) & (upper[:, 1:] >= lower[:, :1]))

    @cached_property
    def verdicts(self) -> Floats:
        """The metric `lin`: 0 non-compositional, 1 compositional, NaN without a thesaurus entry."""
        return np.where((self.substitutes >= 0).any(axis=1), self.overlaps.any(axis=1), np.nan)

    @cached_property
    def margins(self) -> Floats:
        """How far the interval stands above every substitute's, and above chance, which is 0."""
        return np.asarray(self.lower[:, 0] - np.fmax.reduce(self.upper[:, 1:], axis=1, initial=0))

    @cached_property
    def gaps(self) -> Floats:
        """The same for the mutual information itself, which makes it finite at any count."""
        best = np.fmax.reduce(self.information[:, 1:], axis=1, initial=0)
        return np.asarray(self.information[:, 0] - best)


def judge(index: Index, relation: int, heads: Ints, modifiers: Ints, level: float) -> Judgements:
    """Hold collocations of the database against those made with the thesaurus's similar words."""
    kinds = RELATIONS[relation]
    like_heads, head_similarities = index.thesaurus.entries(kinds.head, heads)
    like_modifiers, similarities = index.thesaurus.entries(kinds.modifier, modifiers)
    # A missing word, -1, makes a negative key, which no table holds.
    keys = np.column_stack(
        [
            pack(heads, relation, modifiers),
            pack(like_heads, relation, modifiers[:, None]),
            pack(heads[:, None], relation, like_modifiers),
        ]
    )
    counts = index.collocations.triples[keys]
    seen = counts > 0
    information, lower, upper = np.full((3, *keys.shape), np.nan)
    information[seen] = index.collocations.information(keys[seen], counts[seen])
    lower[seen], upper[seen] = interval(counts[seen], information[seen], level)
    return Judgements(
        relation,
        heads,
        modifiers,
        np.hstack([like_heads, like_modifiers]),
        np.hstack([head_similarities, similarities]),
        counts,
        information,
        lower,
        upper,
    )


def judge_many(
    index: Index, least: int, level: float = 0.95, relations: Sequence[int] | None = None
) -> Iterator[Judgements]:
    """Every collocation seen at least so often, a bounded number at a time."""
    for relation in range(len(RELATIONS)) if relations is None else relations:
        for keys, counts in index.collocations.triples.blocks(relation):
            heads, _, modifiers = unpack(keys[counts >= least])
            for first in range(0, len(heads), _JUDGED_AT_ONCE):
                rows = slice(first, first + _JUDGED_AT_ONCE)
                yield judge(index, relation, heads[rows], modifiers[rows], level)


def lin(query: Query) -> Measurement:
    """A phrase of several triples is non-compositional if one of them is."""
    if not query.phrase.content:
        return Measurement({"lin": NO_CONTENT})
    found = links(query.phrase, query.index)
    # A triple may have been met in another wording, but it cannot vouch for a longer phrase.
    if not len(query.matches) and (not found or len(query.phrase.content) > 2):
        return Measurement({"lin": UNSEEN})
    if not found:
        return Measurement({"lin": _NO_COLLOCATION})
    link, table, tables = _decide(query.index, found, query.settings.lin_level)
    # The score's model was fitted at the default level, and no setting changes the score.
    fitted_link, fitted = link, table
    if query.settings.lin_level != Settings.lin_level:
        fitted_link, fitted, _ = _decide(query.index, found, Settings.lin_level)
    verdict, parts = float(table.verdicts[0]), _parts(table)
    if len(tables) > 1:
        parts["triples"] = len(tables)
        parts["non_compositional_triples"] = sum(int(t.verdicts[0] == 0) for t in tables)
    warnings = []
    if parts["count"] <= LOW_COUNT and not math.isnan(verdict):
        message = (
            f"Lin's intervals need a count above {LOW_COUNT}. The collocation database, which "
            f'counts "{_wording(query, link)}" in any wording, has {parts["count"]:.0f}.'
        )
        warnings.append(Notice("low_count", message))
    return Measurement(
        {"lin": _NO_ENTRY if math.isnan(verdict) else verdict},
        parts={"lin": parts},
        features=_features(fitted),
        word_features={
            at: _substitution_features(fitted, side)
            for at, side in zip((fitted_link.head_at, fitted_link.modifier_at), _SIDES, strict=True)
        },
        evidence={"lin": _evidence(query, link, table)} if query.settings.explain else {},
        warnings=warnings,
        # The verdict has two values, and with a low count the intervals overlap nearly always.
        to_scale={"lin": -parts["gap"]},
    )


def _decide(
    index: Index, found: list[Link], level: float
) -> tuple[Link, Judgements, list[Judgements]]:
    """The deciding triple, its table, and every triple's table."""
    tables = [
        judge(index, link.relation, np.array([link.head]), np.array([link.modifier]), level)
        for link in found
    ]
    link, table = min(zip(found, tables, strict=True), key=lambda pair: _precedence(pair[1]))
    return link, table, tables


def _precedence(table: Judgements) -> tuple[float, float]:
    """The triple that decides comes first: the one that stands farthest from its substitutes."""
    return float(np.nan_to_num(table.verdicts[0], nan=2)), -float(table.gaps[0])


def _parts(table: Judgements) -> dict[str, float]:
    figures = {
        "count": table.counts[0, 0],
        "mutual_information": table.information[0, 0],
        "lower": table.lower[0, 0],
        "upper": table.upper[0, 0],
        "gap": table.gaps[0],
        "substitutes": np.count_nonzero(table.substitutes >= 0),
        "attested": np.count_nonzero(table.counts[0, 1:]),
        "overlapping": np.count_nonzero(table.overlaps),
    }
    return {name: float(value) for name, value in figures.items() if math.isfinite(value)}


def _features(table: Judgements) -> dict[str, float]:
    features = {
        "lin_mi": float(table.information[0, 0]),
        **_substitution_features(table, slice(None)),
    }
    if not math.isnan(table.verdicts[0]):
        features["lin_verdict"] = float(table.verdicts[0])
    return features


def _substitution_features(table: Judgements, columns: slice) -> dict[str, float]:
    tried = np.count_nonzero(table.substitutes[0, columns] >= 0)
    if not tried:
        return {}
    counts, information = table.counts[0, 1:][columns], table.information[0, 1:][columns]
    return {
        "lin_gap": float(table.information[0, 0] - information[counts > 0].max(initial=0)),
        "lin_attested": float(np.count_nonzero(counts) / tried),
        "lin_overlapping": float(np.count_nonzero(table.overlaps[0, columns]) / tried),
        "lin_log_share": math.log(table.counts[0, 0] / (table.counts[0, 0] + counts.sum())),
    }


def _wording(query: Query, link: Link, at: int = -1, substitute: str = "") -> str:
    """The stretch of the phrase that the triple spans, with the word `at` replaced."""
    first, last = sorted((link.head_at, link.modifier_at))
    words = list(query.phrase.words)
    if substitute:
        words[at] = substitute
        words = query.language.fitted(words)
    return " ".join(words[first : last + 1])


def _evidence(query: Query, link: Link, table: Judgements) -> LinEvidence:
    vocabulary = query.index.vocabulary
    head, modifier = vocabulary[link.head], vocabulary[link.modifier]

    def figures(column: int) -> tuple[int, float, float | None, float]:
        lower = float(table.lower[0, column])
        return (
            int(table.counts[0, column]),
            float(table.information[0, column]),
            lower if math.isfinite(lower) else None,
            float(table.upper[0, column]),
        )

    similar: dict[str, dict[str, float]] = {head: {}, modifier: {}}
    rows = []
    for column in np.flatnonzero(table.substitutes[0] >= 0).tolist():
        word = vocabulary[table.substitutes[0, column]]
        similarity, for_head = float(table.similarities[0, column]), column < SIMILAR_WORDS
        similar[head if for_head else modifier][word] = similarity
        if table.counts[0, 1 + column]:
            rows.append(
                Collocation(
                    _wording(query, link, link.head_at if for_head else link.modifier_at, word),
                    word if for_head else head,
                    modifier if for_head else word,
                    *figures(1 + column),
                    similarity=similarity,
                    overlaps=bool(table.overlaps[0, column]),
                )
            )
    return LinEvidence(
        relation=RELATIONS[link.relation].name,
        level=query.settings.lin_level,
        collocation=Collocation(_wording(query, link), head, modifier, *figures(0)),
        substitutes=sorted(rows, key=lambda row: -row.mutual_information),
        similar_words=similar,
    )


METRICS = (
    Metric(
        "lin",
        1,
        lin,
        "Whether a phrase with a similar word in place is bound as tightly as the phrase itself.",
        "1 if the mutual-information interval of a substituted collocation overlaps its own",
        "0 or 1",
        "Lin 1999",
    ),
)
FEATURES = Features(
    "lin", lin, "Whether similar collocations are bound as tightly.", FROM_OCCURRENCES
)
