"""Reads uploads in a process of its own, since a parser in a thread cannot be stopped."""

import asyncio
import multiprocessing
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

from fastapi import Request

from app.service import parsers
from app.service.lanes import Lane
from app.service.refusals import client_gone, refuse_field

T = TypeVar("T")

POLL_SECONDS = 0.05


class Reader:
    """Starts its process when an upload needs one, and kills it to stop the reading."""

    def __init__(self, lane: Lane, seconds: int) -> None:
        """The lane must have one thread, as the process reads one file at a time."""
        self._lane, self._seconds = lane, seconds
        self._child: tuple[BaseProcess, Connection] | None = None

    async def run(self, request: Request, read: Callable[[], T]) -> T:
        """For a request that has a place in the lane. `read` and its result are pickled."""
        async with self._lane.turn(request):
            deadline = time.monotonic() + self._seconds
            process, pipe = await self._lane.start(self._ready)
            reading = self._lane.start(lambda: _exchange(pipe, read))
            try:
                while not (await asyncio.wait([reading], timeout=POLL_SECONDS))[0]:
                    if await request.is_disconnected():
                        raise client_gone()
                    if time.monotonic() > deadline:
                        message = f"The file took over {self._seconds} s to read. Send it in parts."
                        raise refuse_field("too_slow_to_read", message)
                return reading.result()
            finally:
                if reading.cancel():
                    process.kill()
                    await self._lane.start(self.close)

    def close(self) -> None:
        if self._child is not None:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()

    def _ready(self) -> tuple[BaseProcess, Connection]:
        if self._child is None or not self._child[0].is_alive():
            self.close()
            # Spawned, because a forked child of a process with a JVM hangs.
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=parsers.answer, args=(theirs,), daemon=True)
            with theirs:
                process.start()
            self._child = process, ours
        return self._child


def _exchange(pipe: Connection, read: Callable[[], T]) -> T:
    pipe.send(read)
    outcome: T | Exception = pipe.recv()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
