"""What is fitted on top of the model of uses: the centres of readings, and two small networks."""

import functools
import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compositionality import array_files
from compositionality.array_types import Floats

GROUPS = ("figurative", "literal", "apart")
"""The last is for words that only meet."""


@dataclass(frozen=True)
class Centre:
    """Where the known uses of one reading of a phrase lie."""

    direction: Floats | None = None
    known: int = 0
    """How many uses that rests on."""
    drawn: int = 0
    """How many of them were drawn from running text, and so tell how common the reading is."""


def key_of(phrase: str, reading: str) -> int:
    """A reading is a definition, or one of the `GROUPS`."""
    digest = hashlib.blake2b(f"{phrase}\t{reading}".encode(errors="replace"), digest_size=7)
    return int.from_bytes(digest.digest())


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Choice:
    """Thread-safe. The file is read for the first use."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @functools.cached_property
    def _arrays(self) -> dict[str, Floats]:
        return array_files.named(self._file)

    def direction(self, vectors: Floats) -> Floats:
        """The model's vectors as the centres have them: whitened, shortened and of length 1."""
        return unit((vectors - self._arrays["mean"]) @ self._arrays["projection"])

    def centre(self, phrase: str, reading: str) -> Centre | None:
        keys, key = self._arrays["keys"], key_of(phrase, reading)
        at = int(keys.searchsorted(key))
        if at == len(keys) or keys[at] != key:
            return None
        known, drawn = self._arrays["counts"][at].tolist()
        return Centre(unit(self._arrays["centres"][at].astype(np.float32)), known, drawn)

    def groups(self, inputs: Floats) -> Floats:
        """The chance of each of the `GROUPS`."""
        return _shares(self._run("groups", inputs))

    def senses(self, inputs: Floats) -> Floats:
        """The chance of each sense, given a row of inputs for each."""
        return _shares(self._run("senses", inputs)[:, 0])

    def _run(self, name: str, inputs: Floats) -> Floats:
        """A linear model, and one hidden layer beside it."""
        direct, inner, inner_bias, outer, bias = (
            self._arrays[f"{name}.{part}"]
            for part in ("direct", "inner", "inner_bias", "outer", "bias")
        )
        output: Floats = inputs @ direct + np.tanh(inputs @ inner + inner_bias) @ outer + bias
        return output


def _shares(odds: Floats) -> Floats:
    weights = np.exp(odds - odds.max())
    shares: Floats = weights / weights.sum()
    return shares
