"""Which of an entry's meanings a sentence has."""

from collections.abc import Callable

import numpy as np

from compositionality.dictionaries import Entry, Meaning
from compositionality.neural.encoder import Encoder
from compositionality.neural.pieces import Context

_MOST_SENSES = 12
_LATER_SENSE = 0.04
"""A later meaning is rarer, so its cosine must be higher by this much for each doubling of rank."""


def fitting_meaning(
    entry: Entry | None, context: Context, encoder: Callable[[], Encoder | None]
) -> Meaning | None:
    """The meaning that is most like the sentence. The encoder is asked for only where it helps."""
    senses = entry.senses[:_MOST_SENSES] if entry else ()
    if len(senses) < 2 or (opened := encoder()) is None:
        return next(iter(senses), None)
    sentence, *meanings = opened.encode([context.text, *(sense.definition for sense in senses)])
    fits = np.array(meanings) @ sentence - _LATER_SENSE * np.log2(np.arange(len(senses)) + 1)
    return senses[int(fits.argmax())]
