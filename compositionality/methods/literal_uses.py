"""How literal are the phrase's uses in the corpus, by the model of uses?"""

from statistics import fmean

import numpy as np

from compositionality.methods.base import NO_CORPUS, UNSEEN, Measurement, Query
from compositionality.methods.declarations import Basis, Features, Metric
from compositionality.neural.odds import log_odds
from compositionality.neural.pieces import Context
from compositionality.neural.uses import NO_USE_MODEL
from compositionality.store.uses import contexts_in, typical

SAMPLE = 4
"""Each use costs about as much as all the other evidence together."""


def literal_uses(query: Query) -> Measurement:
    model, index = query.use_model, query.index_if_any
    if model is None:
        return Measurement({"literal_uses": NO_USE_MODEL})
    bare = Context(query.wording, ((0, len(query.wording)),))
    uses = contexts_in(index, typical(index, query.matches, SAMPLE)) if index else ()
    own, *in_use = model.vectors([bare, *uses])
    alone, *values = map(model.literalness_of, (own, *in_use))
    features, vectors = {"bare": log_odds(alone)}, {"bare_vector": own / np.linalg.norm(own)}
    if not values:
        reason = UNSEEN if index else NO_CORPUS
        return Measurement({"literal_uses": reason}, features=features, vectors=vectors)
    odds = list(map(log_odds, values))
    features |= {"mean": fmean(values), "mean_odds": fmean(odds), "least_odds": min(odds)}
    parts = {"uses": len(values), "least": min(values), "most": max(values), "bare": alone}
    return Measurement(
        {"literal_uses": fmean(values)}, {"literal_uses": parts}, features, vectors=vectors
    )


METRICS = (
    Metric(
        "literal_uses",
        1,
        literal_uses,
        "How literal the phrase's uses in the corpus are, each judged in its sentence.",
        f"mean literalness of a fixed sample of up to {SAMPLE} uses, by the model of uses",
        "0 to 1",
        "this project",
    ),
)
FEATURES = Features(
    "literal_uses",
    literal_uses,
    "Whether its uses in the corpus, and the bare phrase, read as literal.",
    Basis(occurrences=True, needs=frozenset({"uses"})),
    dict.fromkeys(("bare", "bare_vector"), Basis(needs=frozenset({"uses"}))),
    {"bare_vector": 4.0},
)
