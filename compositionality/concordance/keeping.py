"""Memory for what the next page would otherwise work out again."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

_ENTRY_BYTES = 1000


class Kept(Generic[T]):
    """A thread-safe cache of about so many bytes."""

    def __init__(self, budget: int, size: Callable[[T], int]) -> None:
        # The largest values are the dearest to make again, so none is too large to be kept.
        self._values: LRUCache[Hashable, T] = LRUCache(
            budget, lambda value: min(size(value) + _ENTRY_BYTES, budget // 2)
        )
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            self._values[key] = value
        return value

    def get_or_make(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self.get(key)
        return self.put(key, make()) if value is None else value
