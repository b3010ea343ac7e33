"""What is worked out for a candidate: a cheap estimate, Lin's verdict, and its row of the list."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from tqdm import tqdm

from compositionality.dictionaries.kinds import kind_by_shape
from compositionality.discovery.candidate import Prospect, query_for
from compositionality.discovery.terms.prose import term_example
from compositionality.methods.base import Query
from compositionality.methods.lin import judge
from compositionality.methods.lin_links import links
from compositionality.results import Idiom, Kind, Result
from compositionality.scoring.scorer import SCORE, Scorer
from compositionality.store import occurrences

_BATCH = 100
_MOST_FORMS = 40


def estimates(
    scorer: Scorer, candidates: Sequence[Prospect], progress: bool
) -> Iterator[tuple[str, float]]:
    """The score without the model of uses, which is most of its cost. No score counts as 1."""
    dictionaries = scorer.phrasebook.dictionaries
    cheap = Scorer(
        scorer.index, scorer.language, scorer.encoder, dictionaries=dictionaries, use_model=None
    )
    for each, result in _results(cheap, candidates, "Screening", progress):
        yield each.phrase, 1.0 if result.score is None else result.score


def rows(
    scorer: Scorer, candidates: Sequence[Prospect], progress: bool, *, terms: bool
) -> Iterator[tuple[str, Idiom | None]]:
    """None for a phrase that gets no score."""
    for each, result in _results(scorer, candidates, "Scoring", progress):
        if result.score is None:
            yield each.phrase, None
            continue
        query = query_for(scorer, each.phrase)
        matches = query.matches
        idiom = Idiom(
            phrase=each.phrase,
            score=result.score,
            frequency=len(matches),
            documents=query.documents,
            pattern=each.pattern,
            name=each.role == "name",
            forms=[form.form for form in occurrences.forms(scorer.index, matches)[:_MOST_FORMS]],
            label=result.label,
            kind="term" if terms else _kind(query, result),
            figurative=result.label == "idiomatic",
            sources=list(dict.fromkeys(entry.source for entry in result.entries)),
            termhood=each.worth if terms else None,
            example=term_example(scorer.index, matches)
            if terms
            else next(iter(occurrences.examples(scorer.index, matches, 1)), None),
        )
        yield each.phrase, idiom


def _kind(query: Query, result: Result) -> Kind:
    if result.entries:
        return result.entries[0].kind
    phrase = query.phrase
    return kind_by_shape(
        phrase.words, phrase.tags[phrase.head], query.language.words, figurative=True
    )


def lin_ranks(
    scorer: Scorer, candidates: Sequence[Prospect]
) -> Iterator[tuple[str, list[float] | None]]:
    return ((each.phrase, _lin_rank(query_for(scorer, each.phrase))) for each in candidates)


def _results(
    scorer: Scorer, candidates: Sequence[Prospect], title: str, progress: bool
) -> Iterator[tuple[Prospect, Result]]:
    shown = progress and len(candidates) >= _BATCH
    with tqdm(desc=title, total=len(candidates), unit="phrase", disable=not shown) as bar:
        for first in range(0, len(candidates), _BATCH):
            batch = candidates[first : first + _BATCH]
            results = scorer.score_many([each.phrase for each in batch], metrics=(SCORE,))
            yield from zip(batch, results, strict=True)
            bar.update(len(batch))


def _lin_rank(query: Query) -> list[float] | None:
    """Non-compositional phrases by their interval's lead, then those that the rule cannot judge."""
    level = query.settings.lin_level
    tables = [
        judge(query.index, link.relation, np.array([link.head]), np.array([link.modifier]), level)
        for link in links(query.phrase, query.index)
    ]
    verdicts = [float(table.verdicts[0]) for table in tables]
    if leads := [float(t.margins[0]) for t, v in zip(tables, verdicts, strict=True) if v == 0]:
        # An interval without a lower end has no finite lead.
        return [0, -max(*leads, -1e9)]
    if tables and all(map(math.isnan, verdicts)):
        return [1, -max(float(table.information[0, 0]) for table in tables)]
    return None
