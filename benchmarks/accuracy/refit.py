"""Write the shipped weights."""

from collections.abc import Sequence

from benchmarks.accuracy.data import Row
from compositionality.model.fitting import fit
from compositionality.model.weights import WEIGHTS, Weights, phrase_hash


def needs_no_encoder(feature: str) -> bool:
    source, name = feature.split(".")[:2]
    return source != "embedding" and not (source == "gloss" and "cosine" in name)


def refit(rows: Sequence[Row], encoder: str) -> Weights:
    ratings = [row.rating for row in rows]
    weights = Weights(
        encoder,
        fit(ratings),
        fit(ratings, needs_no_encoder),
        sorted({phrase_hash(row.phrase) for row in rows}),
    )
    WEIGHTS.write_text(weights.to_json(), "ascii")
    return weights
