"""The model of uses, which tells from its sentence whether one use of a phrase is literal."""

import functools
import hashlib
import importlib
import os
import shutil
import tempfile
import threading
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from compositionality import array_files, cores, resources
from compositionality.array_types import Floats
from compositionality.errors import ResourceError
from compositionality.neural.choice import Choice
from compositionality.neural.odds import logistic
from compositionality.neural.pieces import TOKENIZER, Context, Cutter
from compositionality.neural.session import Session
from compositionality.resources import hub, seals
from compositionality.resources.cache import announce, locked, staged
from compositionality.results import Notice

ADAPTER = Path(__file__).with_name("use_adapter.npz")
CHOICE = Path(__file__).with_name("use_choice.npz")
"""`python -m training.uses` fits both."""

NO_USE_MODEL = Notice(
    "no_use_model", "The model of uses is not available, so no use is judged in its sentence."
)

_CACHED = 1 << 12
_GRAPH, _EMBEDDINGS = "graph.onnx", "embeddings.npy"


class UseModel:
    """Thread-safe. Each use is run alone, so that its result depends on no other.

    The graph is checked and loaded for the first use: a text with no candidate does not wait.
    """

    def __init__(
        self,
        pretrained: Path,
        adapter: Path = ADAPTER,
        cache: Path | None = None,
        choice: Path = CHOICE,
    ) -> None:
        self.name = hashlib.sha256(adapter.read_bytes()).hexdigest()[:8]
        """Tells one fit from another, in the signature."""
        self._pretrained, self._adapter = pretrained, adapter
        self._folder = (cache or resources.cache_dir()) / f"use-model-{self.name}"
        if not self._folder.is_dir():
            self._compile()
        fitted = array_files.named(adapter, "head", "bias")
        self._head, self._bias = fitted["head"], fitted["bias"]
        self.choice = Choice(choice)
        self.signature = f"{self.name}+{zlib.crc32(choice.read_bytes()):08x}"
        """With what is fitted on top of the adapter, on which a verdict depends too."""
        self._known: LRUCache[Context, Floats] = LRUCache(_CACHED)
        self._loaded: tuple[Session, Cutter, Floats] | None = None
        self._lock = threading.Lock()

    def literalness(self, contexts: Sequence[Context]) -> list[float]:
        """For each use, from 0 (figurative) to 1 (literal)."""
        return list(map(self.literalness_of, self.vectors(contexts)))

    def literalness_of(self, vector: Floats) -> float:
        return logistic(float(self.odds_of(vector)[0]))

    def odds_of(self, vector: Floats) -> Floats:
        """The log odds against a figurative use, and then those that the words only meet."""
        odds: Floats = vector @ self._head + self._bias
        return odds

    def vectors(self, contexts: Sequence[Context]) -> list[Floats]:
        """For each use, the mean of the last layer over the phrase's pieces."""
        distinct = list(dict.fromkeys(contexts))
        threads = min(len(distinct), cores.threads())
        if threads < 2:
            return list(map(self._vector, contexts))
        with ThreadPoolExecutor(threads) as pool:
            found = dict(zip(distinct, pool.map(self._vector, distinct), strict=True))
        return [found[context] for context in contexts]

    def load(self) -> tuple[Session, Cutter, Floats]:
        """Load the graph, once. If its files are damaged they are made again first."""
        with self._lock:
            self._loaded = self._loaded or self._load()
            return self._loaded

    def _vector(self, context: Context) -> Floats:
        session, cutter, embeddings = self.load()
        with self._lock:
            vector = self._known.get(context)
        if vector is None:
            vector = session.run(cutter.cut(context).feed(embeddings))[0].mean(axis=0)
            with self._lock:
                self._known[context] = vector
        return vector

    def _load(self) -> tuple[Session, Cutter, Floats]:
        with ThreadPoolExecutor(1) as beside:
            state = beside.submit(seals.check, self._folder)
            importlib.import_module("onnxruntime")
        if state.result() != "whole":
            self._compile()
        return _read(self._folder)

    def _compile(self) -> None:
        """Make the graph and its companions in the cache."""
        from compositionality.neural.graph import Pretrained, build_graph, write_graph

        if self._folder.is_dir() and not os.access(self._folder.parent, os.W_OK):
            announce(f"{self._folder} is read-only. Run `compositionality download` as its owner.")
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._folder = Path(self._scratch.name, self._folder.name)
        with locked(self._folder):
            state = seals.check(self._folder) if self._folder.is_dir() else "unsealed"
            if state == "whole":
                return
            again = " again: its files were damaged" if state == "broken" else ", once"
            announce(f"Preparing the model of uses{again}")
            _require_whole(self._pretrained)
            arrays = array_files.named(self._adapter)
            weights = Pretrained(self._pretrained)
            graph = build_graph(weights, int(arrays["layers"]), arrays)
            with staged(self._folder) as stage:
                write_graph(graph, stage / _GRAPH)
                np.save(stage / _EMBEDDINGS, weights.embeddings())
                shutil.copyfile(self._pretrained / TOKENIZER, stage / TOKENIZER)
                seals.seal(stage)


def _require_whole(pretrained: Path) -> None:
    """The adapter fits these weights only, and a graph of damaged ones would pass for sound."""
    model = resources.USE_ENCODER
    # Fetching again mends the cache's copy, but not a folder of the user's.
    if hub.damaged(model, pretrained) and pretrained == resources.use_encoder_dir():
        hub.model_dir(model, verify=True)
    if files := hub.damaged(model, pretrained):
        raise ResourceError(
            f"The encoder in {pretrained} is not a whole copy of {model.repository}: its "
            f"{files[0].name} differs. Copy it again, or unset {model.variable} to download it."
        )


def _read(folder: Path) -> tuple[Session, Cutter, Floats]:
    # The tokenizer holds the GIL while it loads, and a session does not.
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
    """The notice is for a user who has turned it off. One that cannot be had is a ResourceError."""
    if not resources.is_off(resources.USE_ENCODER):
        return open_use_model(), None
    remedy = f"It is turned off: unset {resources.USE_ENCODER.variable} to use it."
    return None, Notice(NO_USE_MODEL.code, f"{NO_USE_MODEL.message} {remedy}")
