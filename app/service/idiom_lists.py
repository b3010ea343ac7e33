"""Lists of idioms for `GET /idioms`, found in the background on first use."""

import asyncio
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from fastapi import Request

from app.service.lanes import Lane
from app.service.monitoring import log
from app.service.refusals import unavailable
from compositionality import Scorer
from compositionality.errors import CompositionalityError
from compositionality.results import Idiom

KEPT_BYTES = 64 * 2**20
IDIOM_BYTES = 600
"""About what one idiom takes in memory."""
RETRY_SECONDS = 3
PAUSE_AFTER_FAILURE = 60


class IdiomLists:
    """Runs one search at a time, in a process of its own.

    A search takes minutes. In a thread it would hold the interpreter against the requests,
    keep its memory afterwards, and delay the service's end.
    """

    def __init__(self, index: Path, dictionaries: tuple[str, ...] | None, lane: Lane) -> None:
        self._open = partial(Scorer.open, index, dictionaries=dictionaries)
        self._lane = lane
        self._kept: LRUCache[str, tuple[int, list[Idiom]]] = LRUCache(KEPT_BYTES, lambda v: v[0])
        self._search: asyncio.Task[None] | None = None
        self._paused_until = 0.0

    async def get(
        self, request: Request, scorer: Scorer, method: str, filters: dict[str, Any]
    ) -> list[Idiom]:
        """The whole list, or a refusal that says when to ask again."""
        choices = {"method": method, **filters}
        key = _key(scorer, choices)
        if kept := self._kept.get(key):
            return kept[1]
        idioms = await self._lane.run(request, lambda: _from_disk(scorer, choices))
        if idioms is not None:
            self._keep(key, idioms)
            return idioms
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

    def _keep(self, key: str, idioms: list[Idiom]) -> None:
        size = len(key) + IDIOM_BYTES * (len(idioms) + 1)
        if size <= KEPT_BYTES:
            self._kept[key] = size, idioms

    async def _run_search(self, choices: dict[str, Any]) -> None:
        log.info("Searching the corpus for idioms")
        try:
            outcome = await _in_process(self._open, choices)
        except (OSError, EOFError) as error:
            outcome = f"its process ended early ({error!r})"
        if isinstance(outcome, str):
            log.error("The search for idioms failed: %s", outcome)
            self._paused_until = time.monotonic() + PAUSE_AFTER_FAILURE
        else:
            # Kept here too, for a cache folder that cannot be written.
            self._keep(*outcome)
            log.info("Found %d idioms", len(outcome[1]))


def _key(scorer: Scorer, choices: dict[str, Any]) -> str:
    return f"{scorer.signature()} {choices!r}"


def _from_disk(scorer: Scorer, choices: dict[str, Any]) -> list[Idiom] | None:
    from compositionality.discovery import discover, is_cached

    return discover(scorer, top=None, **choices) if is_cached(scorer, **choices) else None


async def _in_process(
    open_scorer: Callable[[], Scorer], choices: dict[str, Any]
) -> tuple[str, list[Idiom]] | str:
    # Spawned, because a forked child of a process with a JVM hangs.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_search, args=(open_scorer, choices, theirs))
    with ours:
        with theirs:
            process.start()
        try:
            while not ours.poll():
                await asyncio.sleep(0.1)
            outcome: tuple[str, list[Idiom]] | str = await asyncio.to_thread(ours.recv)
            return outcome
        finally:
            process.kill()
            await asyncio.to_thread(process.join)


def _search(open_scorer: Callable[[], Scorer], choices: dict[str, Any], parent: Connection) -> None:
    from compositionality.discovery import discover

    # Ctrl-C reaches every process of the terminal, and the parent ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)
    try:
        scorer = open_scorer()
        parent.send((_key(scorer, choices), discover(scorer, top=None, **choices)))
    except CompositionalityError as error:
        parent.send(str(error))
