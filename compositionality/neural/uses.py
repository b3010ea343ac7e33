"""The model of uses, which tells from its sentence whether one use of a phrase is literal."""

import functools
import hashlib
import importlib
import os
import shutil
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from compositionality import array_files, cores, resources
from compositionality.array_types import Floats
from compositionality.errors import ResourceError
from compositionality.neural.odds import logistic
from compositionality.neural.pieces import TOKENIZER, Context, Cutter
from compositionality.neural.session import Session
from compositionality.resources.cache import announce, locked, staged
from compositionality.results import Notice

ADAPTER = Path(__file__).with_name("use_adapter.npz")
"""What `python -m training.uses` fits."""

NO_USE_MODEL = Notice(
    "no_use_model", "The model of uses is not available, so no use is judged in its sentence."
)

_CACHED = 1 << 14
_GRAPH, _EMBEDDINGS = "graph.onnx", "embeddings.npy"


class UseModel:
    """Thread-safe. Each use is run alone, so that its result depends on no other.

    The graph is loaded for the first use, so a text with no candidate does not wait for it.
    """

    def __init__(
        self, pretrained: Path, adapter: Path = ADAPTER, cache: Path | None = None
    ) -> None:
        self.name = hashlib.sha256(adapter.read_bytes()).hexdigest()[:8]
        """Tells one fit from another, in the signature."""
        self._pretrained, self._adapter = pretrained, adapter
        self._folder = (cache or resources.cache_dir()) / f"use-model-{self.name}"
        if not self._folder.is_dir():
            self._compile(again=False)
        fitted = array_files.named(adapter, "head", "bias")
        self._head, self._bias = fitted["head"], float(fitted["bias"])
        self._known: LRUCache[Context, Floats] = LRUCache(_CACHED)
        self._loaded: tuple[Session, Cutter, Floats] | None = None
        self._lock = threading.Lock()

    def literalness(self, contexts: Sequence[Context]) -> list[float]:
        """For each use, from 0 (figurative) to 1 (literal)."""
        return list(map(self.literalness_of, self.vectors(contexts)))

    def literalness_of(self, vector: Floats) -> float:
        return logistic(float(vector @ self._head) + self._bias)

    def vectors(self, contexts: Sequence[Context]) -> list[Floats]:
        """For each use, the mean of the last layer over the phrase's pieces."""
        distinct = list(dict.fromkeys(contexts))
        threads = min(len(distinct), cores.threads())
        if threads < 2:
            return list(map(self._vector, contexts))
        with ThreadPoolExecutor(threads) as pool:
            found = dict(zip(distinct, pool.map(self._vector, distinct), strict=True))
        return [found[context] for context in contexts]

    def _vector(self, context: Context) -> Floats:
        with self._lock:
            vector = self._known.get(context)
            self._loaded = session, cutter, embeddings = self._loaded or self._load()
        if vector is None:
            vector = session.run(cutter.cut(context).feed(embeddings))[0].mean(axis=0)
            with self._lock:
                self._known[context] = vector
        return vector

    def _load(self) -> tuple[Session, Cutter, Floats]:
        try:
            return _read(self._folder)
        except Exception:
            # Each of three libraries has its own exception for a damaged file.
            self._compile(again=True)
            return _read(self._folder)

    def _compile(self, again: bool) -> None:
        """Make the graph and its companions in the cache."""
        from compositionality.neural.graph import Pretrained, build_graph, write_graph

        with locked(self._folder):
            if self._folder.is_dir() and not again:
                return
            announce("Preparing the model of uses, once")
            arrays = array_files.named(self._adapter)
            try:
                weights = Pretrained(self._pretrained)
                graph = build_graph(weights, int(arrays["layers"]), arrays)
                Cutter(self._pretrained)
            except Exception as error:
                raise ResourceError(
                    f"The encoder in {self._pretrained} is not a whole copy of "
                    f"{resources.USE_ENCODER.repository} ({error}). Delete that folder to fetch "
                    f"it again, or name another with {resources.USE_ENCODER.variable}."
                ) from error
            with staged(self._folder) as stage:
                write_graph(graph, stage / _GRAPH)
                np.save(stage / _EMBEDDINGS, weights.embeddings())
                shutil.copyfile(self._pretrained / TOKENIZER, stage / TOKENIZER)


def _read(folder: Path) -> tuple[Session, Cutter, Floats]:
    # The tokenizer holds the GIL while it loads. A session needs it only to import its library.
    importlib.import_module("onnxruntime")
    with ThreadPoolExecutor(1) as beside:
        session = beside.submit(Session, folder / _GRAPH)
        embeddings, cutter = array_files.mapped(folder / _EMBEDDINGS), Cutter(folder)
    return session.result(), cutter, embeddings


@functools.cache
def _open(pretrained: Path, _process: int) -> UseModel:
    return UseModel(pretrained)


def open_use_model() -> UseModel:
    """The model, fetched on first use and shared within a process."""
    return _open(resources.use_encoder_dir(), os.getpid())


def use_model_or_notice() -> tuple[UseModel | None, Notice | None]:
    """For the work that can go on without the model, and says so."""
    try:
        return open_use_model(), None
    except ResourceError as error:
        return None, Notice(NO_USE_MODEL.code, f"{NO_USE_MODEL.message} {error}")
