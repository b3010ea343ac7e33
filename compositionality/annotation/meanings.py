"""Which of an entry's meanings a sentence has."""

from collections.abc import Callable

import numpy as np

from compositionality.dictionaries import Entry, Meaning
from compositionality.neural.encoder import Encoder
from compositionality.neural.pieces import Context

_MOST_SENSES = 12
_PHRASE_SHARE = 0.5
"""Some meanings are like the phrase itself in any sentence, so this much of it is taken out."""
_LATER_SENSE = 0.025
"""A later meaning is rarer, so its cosine must be higher by this much for each doubling of rank."""


def fitting_meaning(
    entry: Entry | None, context: Context, encoder: Callable[[], Encoder | None]
) -> Meaning | None:
    """The meaning that is most like the sentence. The encoder is asked for only where it helps."""
    senses = entry.senses[:_MOST_SENSES] if entry else ()
    if entry is None or len(senses) < 2 or (opened := encoder()) is None:
        return next(iter(senses), None)
    described = (f"{sense.plain or ''}: {sense.definition}" for sense in senses)
    sentence, phrase, *meanings = opened.encode([context.text, entry.phrase, *described])
    fits = np.array(meanings) @ (sentence - _PHRASE_SHARE * phrase)
    return senses[int((fits - _LATER_SENSE * np.log2(np.arange(len(senses)) + 1)).argmax())]
