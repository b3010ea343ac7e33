"""Lists of idioms for `GET /idioms`, found in the background on first use."""

import asyncio
import multiprocessing
import os
import signal
import sys
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache
from fastapi import Request

from app.config import Config
from app.service.dictionaries import on_offer, opened
from app.service.lanes import Lane
from app.service.monitoring import log
from app.service.refusals import unavailable
from app.starter import index_or_starter
from compositionality import Scorer
from compositionality.dictionaries import Dictionary
from compositionality.errors import CompositionalityError
from compositionality.options import Filters
from compositionality.results import Idiom

if TYPE_CHECKING:
    from compositionality.discovery.cache import SavedSearch

    Unsaved = dict[Path, SavedSearch]

KEPT_BYTES = 32 * 2**20
IDIOM_BYTES = 1200
"""About what one idiom takes in memory."""
RETRY_SECONDS = 3
PAUSE_AFTER_FAILURE = 60


@dataclass(frozen=True)
class IdiomList:
    signature: str
    cut_off: float
    idioms: list[Idiom]


@dataclass(frozen=True)
class _Job:
    """All that the searching process is told."""

    index: Path
    config: Config
    choices: dict[str, Any]
    unsaved: "Unsaved"


class IdiomLists:
    """Runs one search at a time, in a process of its own.

    A search takes minutes. In a thread it would hold the interpreter against the requests,
    keep its memory afterwards, and delay the service's end.
    """

    def __init__(self, index: Path, config: Config, lane: Lane) -> None:
        self._index, self._config, self._lane = index, config, lane
        self._kept: LRUCache[str, tuple[int, IdiomList]] = LRUCache(KEPT_BYTES, lambda v: v[0])
        self._search: asyncio.Task[None] | None = None
        self._paused_until = 0.0

    async def get(
        self,
        request: Request,
        scorer: Scorer,
        offered: dict[str, Dictionary],
        asked: dict[str, Any],
    ) -> IdiomList:
        """The whole list, or a refusal that says when to ask again."""
        choices = asked | {"reference": self._config.reference, "top": None}
        key = f"{scorer.signature()} {choices!r}"
        if kept := self._kept.get(key):
            return kept[1]
        filters = opened(choices, offered)
        found = await self._lane.run(request, lambda: _from_cache(scorer, filters))
        if found is not None:
            size = len(key) + IDIOM_BYTES * (len(found.idioms) + 1)
            if size <= KEPT_BYTES:
                self._kept[key] = size, found
            return found
        if time.monotonic() < self._paused_until:
            message = "The search for idioms failed. The service's log says why."
            raise unavailable("discovery_failed", message, PAUSE_AFTER_FAILURE)
        if self._search is None or self._search.done():
            self._search = asyncio.create_task(self._run_search(choices))
        message = "The corpus is being searched for idioms, which may take minutes. Ask again."
        raise unavailable("discovering", message, RETRY_SECONDS)

    async def close(self) -> None:
        if self._search is not None:
            self._search.cancel()
            await asyncio.wait([self._search])

    async def _run_search(self, choices: dict[str, Any]) -> None:
        from compositionality.discovery import cache

        log.info("Searching the corpus for idioms")
        try:
            outcome = await _in_process(_Job(self._index, self._config, choices, cache.unsaved()))
        except (OSError, EOFError) as error:
            outcome = f"its process ended early ({error!r})"
        if isinstance(outcome, str):
            log.error("The search for idioms failed: %s", outcome)
            self._paused_until = time.monotonic() + PAUSE_AFTER_FAILURE
        else:
            cache.adopt(outcome)
            log.info("The search for idioms has ended")


def _from_cache(scorer: Scorer, choices: dict[str, Any]) -> IdiomList | None:
    from compositionality.discovery import discover, is_cached, signature

    if not is_cached(scorer, **choices):
        return None
    cut_off = Filters(**choices).cut_off
    return IdiomList(signature(scorer, **choices), cut_off, discover(scorer, **choices))


async def _in_process(job: _Job) -> "Unsaved | str":
    # Spawned, because a forked child of a process with a JVM hangs.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_search, args=(job, theirs))
    with ours:
        with theirs:
            process.start()
        try:
            while not ours.poll():
                await asyncio.sleep(0.1)
            outcome: Unsaved | str = await asyncio.to_thread(ours.recv)
            return outcome
        finally:
            process.kill()
            await asyncio.to_thread(process.join)


def _search(job: _Job, parent: Connection) -> None:
    """Fills the cache for every narrower filter too. What cannot be saved goes to the parent."""
    from compositionality.discovery import cache, discover

    # Ctrl-C reaches every process of the terminal, and the parent ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)
    asked = job.choices
    try:
        scorer = Scorer.open(job.index, dictionaries=job.config.scoring.dictionaries)
        widest = {
            "min_count": min(asked["min_count"], Filters.min_count),
            "min_documents": min(asked["min_documents"], Filters.min_documents),
            "names": "include",
            "fillers": True,
            "top": None,
            "dictionaries": opened(asked, on_offer(scorer))["dictionaries"],
        }
        cache.adopt(job.unsaved)
        if asked["method"] == "terms":
            discover(
                scorer, method="terms", reference=index_or_starter(asked["reference"]), **widest
            )
        else:
            discover(scorer, **widest)
            discover(scorer, method="lin", **widest)
        parent.send(cache.unsaved())
    except CompositionalityError as error:
        parent.send(str(error))
