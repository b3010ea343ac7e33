"""The model of uses, which tells from its sentence whether one use of a phrase is literal."""

import functools
import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from compositionality import resources
from compositionality.array_types import Floats
from compositionality.errors import ResourceError
from compositionality.neural.pieces import Context, Cutter
from compositionality.neural.session import Session
from compositionality.resources.cache import announce, locked, staged

ADAPTER = Path(__file__).with_name("use_adapter.npz")
"""What `python -m training.uses` fits."""

_CACHED = 1 << 12
_MOST_THREADS = 8
_GRAPH, _EMBEDDINGS = "graph.onnx", "embeddings.npy"


class UseModel:
    """Thread-safe. Each use is run alone, so that its result depends on no other."""

    def __init__(self, pretrained: Path, adapter: Path = ADAPTER) -> None:
        self.name = model_name(adapter)
        folder = _compiled(pretrained, adapter)
        try:
            with ThreadPoolExecutor(1) as beside:
                cutter = beside.submit(Cutter, pretrained)
                self._session, self._cutter = Session(folder / _GRAPH), cutter.result()
            self._embeddings = np.load(folder / _EMBEDDINGS, mmap_mode="r")
        except Exception as error:
            raise ResourceError(
                f"The model of uses does not load ({error}). Delete {folder} to make it again, "
                f"and if that does not help, {pretrained} to fetch the encoder again."
            ) from error
        with np.load(adapter) as fitted:
            self._head, self._bias = fitted["head"], float(fitted["bias"])
        self._known: LRUCache[Context, Floats] = LRUCache(_CACHED)
        self._lock = threading.Lock()

    def literalness(self, contexts: Sequence[Context]) -> list[float]:
        """For each use, from 0 (figurative) to 1 (literal)."""
        logits = (float(vector @ self._head) + self._bias for vector in self.vectors(contexts))
        return [float(1 / (1 + np.exp(-logit))) for logit in logits]

    def vectors(self, contexts: Sequence[Context]) -> list[Floats]:
        """For each use, the mean of the last layer over the phrase's pieces."""
        distinct = list(dict.fromkeys(contexts))
        threads = min(len(distinct), _cores(), _MOST_THREADS)
        if threads < 2:
            return list(map(self._vector, contexts))
        with ThreadPoolExecutor(threads) as pool:
            found = dict(zip(distinct, pool.map(self._vector, distinct), strict=True))
        return [found[context] for context in contexts]

    def _vector(self, context: Context) -> Floats:
        with self._lock:
            vector = self._known.get(context)
        if vector is None:
            feed = self._cutter.cut(context).feed(self._embeddings)
            vector = self._session.run(feed)[0].mean(axis=0)
            with self._lock:
                self._known[context] = vector
        return vector


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def model_name(adapter: Path = ADAPTER) -> str:
    """Tells one fit from another, in the signature."""
    return hashlib.sha256(adapter.read_bytes()).hexdigest()[:8]


def _compiled(pretrained: Path, adapter: Path) -> Path:
    """The folder in the cache with the graph and the embeddings, which are made on first use."""
    folder = resources.cache_dir() / f"use-model-{model_name(adapter)}"
    if folder.is_dir():
        return folder
    from compositionality.neural.graph import Pretrained, build_graph

    with locked(folder):
        if folder.is_dir():
            return folder
        announce("Preparing the model of uses, once")
        with np.load(adapter) as fitted:
            arrays = dict(fitted)
        try:
            weights = Pretrained(pretrained)
            graph = build_graph(weights, int(arrays["layers"]), arrays)
        except Exception as error:
            raise ResourceError(
                f"The encoder in {pretrained} is not a whole copy of "
                f"{resources.USE_ENCODER.repository} ({error}). Delete that folder to fetch it "
                f"again, or name another with {resources.USE_ENCODER.variable}."
            ) from error
        with staged(folder) as stage:
            (stage / _GRAPH).write_bytes(graph)
            np.save(stage / _EMBEDDINGS, weights.embeddings())
    return folder


@functools.cache
def _open(pretrained: Path, _process: int) -> UseModel:
    return UseModel(pretrained)


def open_use_model() -> UseModel:
    """The model, fetched on first use and shared within a process."""
    return _open(resources.use_encoder_dir(), os.getpid())
