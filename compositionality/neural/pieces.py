"""A use of a phrase, cut into the encoder's pieces."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from compositionality.array_types import Floats, Ints

TOKENIZER = "tokenizer.json"
_MOST_PIECES = 128


@dataclass(frozen=True)
class Context:
    """The words around one use of a phrase."""

    text: str
    spans: tuple[tuple[int, int], ...]
    """The offsets in `text` of the phrase's own words, ascending."""
    cues: int = field(default=0, compare=False)
    """How many other words could show a literal use. The model itself does not read this."""


@dataclass(frozen=True)
class Pieces:
    ids: Ints
    own: Ints
    """Which of them are the phrase's."""

    def feed(self, embeddings: Floats) -> dict[str, Floats | Ints]:
        """The inputs of the graph that `graph.build_graph` makes."""
        marks = np.zeros((1, len(self.ids), 1), np.float32)
        marks[0, self.own] = 1
        embedded = embeddings[self.ids].astype(np.float32)[None]
        return {"embedded": embedded, "marks": marks, "own": self.own}


class Cutter:
    """RoBERTa's tokenizer. It is safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        # A user's "</s>" is text.
        self._tokenizer.encode_special_tokens = True

    def cut(self, context: Context) -> Pieces:
        # With a space before it, the first word is cut as any other is.
        encoded = self._tokenizer.encode(f" {context.text}")
        ids, offsets = np.array(encoded.ids, np.int64), np.array(encoded.offsets) - 1
        spans = np.array(context.spans)
        touches = (offsets[:, :1] < spans[:, 1]) & (offsets[:, 1:] > spans[:, 0])
        own = np.flatnonzero(touches.any(axis=1))
        if len(ids) <= _MOST_PIECES:
            return Pieces(ids, own)
        first = max(1, int(own[0]) - _MOST_PIECES // 3)
        kept = np.r_[0, first : min(first + _MOST_PIECES - 2, len(ids) - 1), len(ids) - 1]
        return Pieces(ids[kept], np.flatnonzero(np.isin(kept, own)))
