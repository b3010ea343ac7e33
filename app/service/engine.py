"""What the routes share: the open index, its caches and the queues."""

import asyncio
import ctypes
import gc
import os
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cachetools import LRUCache
from fastapi import Request

from app.config import Config
from app.service.dictionaries import on_offer
from app.service.idiom_lists import IdiomLists
from app.service.lanes import Lane
from app.service.monitoring import CACHE_BYTES, RELOADS, log
from app.service.reader import Reader
from app.starter import index_if_any
from compositionality import Annotator, Scorer
from compositionality.dictionaries import Dictionary

POLL_SECONDS = 0.5
RETRY_SECONDS = 10
WARMING_WORDS = 40
FULL_BATCHES = 4
"""The queue of batches holds as many phrases as this many of the largest."""
SMALL, MEDIUM = 3, 20
"""The most that a request may cost in those queues, in phrases to score or uses to judge."""
_M_ARENA_MAX, _ARENAS = -8, 2

Headers = tuple[tuple[bytes, bytes], ...]
Question = tuple[str, bytes, bytes, bytes]
"""Path, query, Accept header and body: all that an answer depends on beside the index."""


@dataclass(frozen=True)
class Answer:
    headers: Headers
    body: bytes
    size: int
    """The bytes that keeping it costs, with its question."""


@dataclass(frozen=True)
class Generation:
    """One build of the index and what was worked out from it. A request sees only one."""

    scorer: Scorer
    annotator: Annotator
    dictionaries: dict[str, Dictionary]
    """Those that a request may name."""
    answers: LRUCache[Question, Answer]


class Engine:
    """Opens the index at the start, and swaps to each rebuild once that is ready."""

    current: Generation
    index: Path | None = None
    """None, as `idioms` is, where the service has no corpus."""
    idioms: IdiomLists | None = None
    is_damaged = False
    """Whether a file of the open index has been written over, so that its answers are wrong."""

    def __init__(self, config: Config) -> None:
        self.config = config
        lane = partial(Lane, threads=1, places=config.max_pending, retry_after=2)
        self.small = lane("small", threads=config.threads, retry_after=1)
        self.medium = lane("medium", threads=config.threads)
        self.batches = lane("batches", retry_after=10, capacity=FULL_BATCHES * config.max_phrases)
        self.texts = lane(
            "texts", retry_after=10, capacity=FULL_BATCHES * config.max_text_characters
        )
        self.lists, self.files = lane("lists"), lane("files")
        self.reader = Reader(self.files, config.reading_timeout)

    def lane_for(self, cost: float, otherwise: Lane) -> Lane:
        """A thread cannot be taken from its work, so no request shares one with far dearer ones."""
        return self.small if cost <= SMALL else self.medium if cost <= MEDIUM else otherwise

    @asynccontextmanager
    async def running(self, app: object) -> AsyncIterator[None]:
        # glibc spreads threads over eight heaps a core, and each keeps the most it ever held.
        if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, _ARENAS)
        self.index = index_if_any(self.config.index)
        self.current = self._open()
        # Or each full collection walks numba's and the libraries' objects, for over 100 ms.
        gc.freeze()
        watcher = None
        if self.index:
            self.idioms = IdiomLists(self.index, self.config, self.lists)
            watcher = asyncio.create_task(self._follow_rebuilds())
        try:
            yield
        finally:
            if watcher and self.idioms:
                watcher.cancel()
                await self.idioms.close()
            self.reader.close()
            for lane in (self.small, self.medium, self.batches, self.texts, self.lists, self.files):
                lane.close()

    def _open(self) -> Generation:
        scorer = Scorer.open(self.index, dictionaries=self.config.scoring.dictionaries)
        scorer.warm()
        annotator = Annotator.of(scorer)
        annotator.warm()
        for warning in annotator.warnings:
            log.warning("%s", warning.message)
        if self.index:
            # The loops that weigh the corpus's own phrases are compiled only once a text has some.
            corpus, info = scorer.index.corpus, scorer.info
            annotator.annotate(corpus.spell(0, min(len(corpus), WARMING_WORDS)))
            log.info("Ready with index %s: %d documents", info.fingerprint, info.documents)
        else:
            log.info("Ready with no corpus")
        answers: LRUCache[Question, Answer] = LRUCache(
            self.config.answer_cache_bytes, lambda kept: kept.size
        )
        return Generation(scorer, annotator, on_offer(scorer), answers)

    async def _follow_rebuilds(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if await asyncio.to_thread(self._is_outdated):
                    self.current = await asyncio.to_thread(self._open)
                    self.is_damaged = False
                    CACHE_BYTES.set(0)
                    RELOADS.inc()
            except Exception as error:
                # Whatever is wrong with the new index, the open one still answers.
                log.warning("Still serving the old index: %s", error)
                await asyncio.sleep(RETRY_SECONDS)

    def _is_outdated(self) -> bool:
        """A mended index is opened anew too, as the caches may hold what its damage gave."""
        scorer = self.current.scorer
        damage = scorer.index.damage()
        if damage and not self.is_damaged:
            self.is_damaged = True
            log.error("The index was changed while in use: %s. Restore or rebuild it.", damage)
        return not scorer.is_current() or (self.is_damaged and not damage)


def engine_of(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine
