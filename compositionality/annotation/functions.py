"""Annotating without keeping an `Annotator`."""

import os
import threading
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from compositionality.annotation.annotator import Annotator
from compositionality.dictionaries.selection import Choice
from compositionality.results import Span

if TYPE_CHECKING:
    from compositionality.scorer import Scorer

_annotators: "weakref.WeakKeyDictionary[Scorer, Annotator]" = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def annotate(
    scorer: "Scorer",
    text: str,
    *,
    threshold: float | None = None,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
    **choices: Any,
) -> list[Span]:
    """`Annotator.annotate`, with this scorer's index and dictionaries."""
    with _lock:
        if scorer not in _annotators:
            # Held weakly, or a replaced index's files would stay on disk.
            _annotators[scorer] = Annotator.of(weakref.proxy(scorer))
        annotator = _annotators[scorer]
    return annotator.annotate(text, threshold=threshold, allow=allow, deny=deny, **choices)


def signature(index: str | os.PathLike[str] | None = None, dictionaries: Choice = None) -> str:
    """The signature of the annotator that `Annotator.open` gives for these arguments."""
    return Annotator.open(index, dictionaries=dictionaries).signature()
