"""The sentence encoder: a text's vector is the mean of its pieces' vectors."""

import functools
import os
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from compositionality import resources
from compositionality.array_types import Floats
from compositionality.errors import ResourceError
from compositionality.neural.session import Session
from compositionality.resources import hub

_LONGEST = 48
_CACHED = 1 << 14
_BATCH = 32
_OUR_NAME = "bc486adc"
"""What signatures and the score's weights call the catalogue's encoder."""


class Encoder:
    """Thread-safe. A text's vector does not depend on the rest of its batch."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        model = folder / "model.onnx"
        try:
            self._session = Session(model)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:
            raise ResourceError(
                f"The encoder in {folder} does not load ({error}). Copy it again, or unset "
                f"{resources.ENCODER.variable} to download ours."
            ) from error
        self._known: LRUCache[str, Floats] = LRUCache(_CACHED)
        self._lock = threading.Lock()
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)
        is_ours = not hub.damaged(resources.ENCODER, folder)
        checksums = (hub.checksum(folder / file.name) or "" for file in resources.ENCODER.files)
        self.name = _OUR_NAME if is_ours else "".join(checksum[:4] for checksum in checksums)
        """Tells one model from another, and from a damaged copy, in the signature."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text: the mean of its pieces' vectors."""
        with self._lock:
            known = {text: self._known[text] for text in texts if text in self._known}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            pieces = [self._tokenizer.encode(text).ids for text in new]
            for text, states in zip(new, self._run(pieces), strict=True):
                mean = states.mean(axis=0)
                known[text] = mean / np.linalg.norm(mean)
            with self._lock:
                self._known.update(known)
        return np.array([known[text] for text in texts])

    def prepare(self, texts: Sequence[str]) -> None:
        """Encode texts that will soon be asked for, as many as are sure to stay in the cache."""
        by_length = sorted(texts[: _CACHED // 2], key=len)
        for first in range(0, len(by_length), _BATCH):
            self.encode(by_length[first : first + _BATCH])

    def _run(self, pieces: Sequence[Sequence[int]]) -> list[Floats]:
        """Texts of like length share a batch, since padding costs as much as words do."""
        states: dict[int, Floats] = {}
        waiting = sorted(range(len(pieces)), key=lambda at: -len(pieces[at]))
        while waiting:
            width = len(pieces[waiting[0]])
            batch = [at for at in waiting if len(pieces[at]) >= 0.7 * width - 1]
            waiting = waiting[len(batch) :]
            ids, mask = np.zeros((2, len(batch), width), np.int64)
            for row, at in enumerate(batch):
                ids[row, : len(pieces[at])], mask[row, : len(pieces[at])] = pieces[at], 1
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            output = self._session.run(feed)
            states |= {at: output[row, : len(pieces[at])] for row, at in enumerate(batch)}
        return [states[at] for at in range(len(pieces))]


@functools.cache
def _open(folder: Path, _process: int) -> Encoder:
    return Encoder(folder)


def open_encoder() -> Encoder:
    """The encoder, fetched on first use and shared by all scorers of a process."""
    return _open(hub.model_dir(resources.ENCODER, verify=True), os.getpid())


def encoder_if_any() -> Encoder | None:
    """None if the user has turned it off. One that cannot be had is a ResourceError."""
    return None if resources.is_off(resources.ENCODER) else open_encoder()
