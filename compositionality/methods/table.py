"""All methods. The API schema, `GET /methods`, the commands, the score and the docs read this."""

import functools

from compositionality.methods import (
    context,
    dictionary,
    echo,
    embedding,
    fixedness,
    gloss,
    lin,
    literal_uses,
    ranked_lists,
    substitution,
    word_types,
)
from compositionality.methods.declarations import Basis, Features, Metric

_METHODS = (
    ranked_lists,
    lin,
    substitution,
    context,
    echo,
    gloss,
    literal_uses,
    dictionary,
    fixedness,
    embedding,
    word_types,
)

METRICS: dict[str, Metric] = {
    metric.name: metric for method in _METHODS for metric in getattr(method, "METRICS", ())
}
FEATURES: dict[str, Features] = {
    method.FEATURES.name: method.FEATURES for method in _METHODS if hasattr(method, "FEATURES")
}
WITHOUT_CORPUS = frozenset(
    each.FEATURES.method for each in (gloss, literal_uses, dictionary, embedding, word_types)
)
"""The methods that have something to say where no index is open. The others are not asked."""


@functools.cache
def basis_of(feature: str) -> Basis:
    """The feature is named as the score names it.

    >>> basis_of("echo.lift.head").occurrences, basis_of("context.word_vectors").occurrences
    (True, False)
    """
    method, name, *_ = feature.split(".")
    declared = FEATURES.get(method)
    return declared.exceptions.get(name, declared.basis) if declared else Basis()
