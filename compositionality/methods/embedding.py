"""What the sentence encoder makes of the bare phrase. This feeds the score, and is no metric."""

from itertools import pairwise
from statistics import fmean

import numpy as np

from compositionality.methods.base import Measurement, Query
from compositionality.methods.declarations import Basis, Features


def embedding(query: Query) -> Measurement:
    phrase = query.phrase
    if query.encoder is None or not phrase.content:
        return Measurement({})
    texts = [query.wording, *map(phrase.base, phrase.content)]
    whole, *alone = query.encoder.encode(texts)
    features = {}
    if len(alone) > 1:
        features["word_cosine"] = fmean(float(left @ right) for left, right in pairwise(alone))
    words = {at: {"cosine": float(whole @ v)} for at, v in zip(phrase.content, alone, strict=True)}
    return Measurement(
        {},
        features=features,
        word_features=words,
        vectors={"phrase": whole, "residual": whole - 1.2 * np.mean(alone, axis=0)},
    )


FEATURES = Features(
    "embedding",
    embedding,
    "What the sentence encoder makes of it.",
    Basis(needs=frozenset({"encoder"})),
    vector_scales={"phrase": 2.5, "residual": 4.5},
)
