"""Queues in front of the threads that score, so that the event loop only moves bytes."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from fastapi import Request

from app.service.monitoring import PENDING
from app.service.refusals import client_gone, overloaded

T = TypeVar("T")


class Lane:
    """Threads of its own and a bounded queue: work in one lane never waits for another's."""

    def __init__(
        self, name: str, *, threads: int, places: int, retry_after: int, capacity: float = math.inf
    ) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._turn = asyncio.Semaphore(threads)
        self._places = places
        self._capacity = capacity
        self._retry_after = retry_after
        self._pending = PENDING.labels(name)

    @contextmanager
    def place(self, weight: int = 0) -> Iterator[None]:
        """Holds a place and `weight` of the capacity for one request, or refuses it."""
        if self._places == 0 or weight > self._capacity:
            raise overloaded(self._retry_after)
        self._places -= 1
        self._capacity -= weight
        self._pending.inc()
        try:
            yield
        finally:
            self._places += 1
            self._capacity += weight
            self._pending.dec()

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[None]:
        """Holds a thread for a request that has a place, if its client still waits by then."""
        async with self._turn:
            if await request.is_disconnected():
                raise client_gone()
            yield

    def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Starts work within a turn."""
        return asyncio.get_running_loop().run_in_executor(self._pool, work)

    async def step(self, request: Request, work: Callable[[], T]) -> T:
        """Runs one piece of a request that has a place, in its turn."""
        async with self.turn(request):
            return await self.start(work)

    async def run(self, request: Request, work: Callable[[], T]) -> T:
        """Runs a request that is all one piece."""
        with self.place():
            return await self.step(request, work)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
