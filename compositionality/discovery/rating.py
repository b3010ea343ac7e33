"""The full score of a candidate, and what Lin's rule says of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from compositionality.discovery.survey import Candidate
from compositionality.methods.base import Query
from compositionality.methods.lin import judge
from compositionality.methods.lin_links import links
from compositionality.phrases import occurrences
from compositionality.results import Idiom
from compositionality.scorer import SCORE, Scorer

_BATCH = 200
_MOST_FORMS = 40


@dataclass(frozen=True)
class Rating:
    idiom: Idiom
    lin_rank: Sequence[float] | None
    """Sorts by Lin's rule. None where the rule finds the phrase compositional, or no triple."""


def rate(scorer: Scorer, candidates: Sequence[Candidate], progress: bool) -> dict[str, Rating]:
    """A phrase that gets no score is left out."""
    ratings = {}
    shown = progress and len(candidates) > _BATCH
    with tqdm(desc="Scoring", total=len(candidates), unit="phrase", disable=not shown) as bar:
        for first in range(0, len(candidates), _BATCH):
            batch = candidates[first : first + _BATCH]
            results = scorer.score_many([c.phrase for c in batch], metrics=(SCORE,))
            for candidate, result in zip(batch, results, strict=True):
                if result.score is None:
                    continue
                query = scorer.query(result.tokens)
                forms = occurrences.forms(scorer.index, query.matches)[:_MOST_FORMS]
                idiom = Idiom(
                    phrase=candidate.phrase,
                    score=result.score,
                    frequency=result.frequency,
                    documents=result.documents,
                    pattern=query.phrase.pattern,
                    name=candidate.kind == "name",
                    forms=[form.form for form in forms],
                )
                ratings[candidate.phrase] = Rating(idiom, _lin_rank(query))
            bar.update(len(batch))
    return ratings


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
