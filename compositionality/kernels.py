"""The one way in which loops over the corpus are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _MendingCache(FunctionCache):
    """numba's cache, but a file that a full disk or a power cut left short is compiled again."""

    def load_overload(self, sig: object, target_context: object) -> object:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, sig: object, data: object) -> None:
        # The machine code is in memory by now, and works without its file.
        with suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    # Kernels are never passed to C, and the wrapper for that takes time to compile.
    options: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        compiled._cache = _MendingCache(function)  # type: ignore[no-untyped-call]
    return cast(Callable[_P, _R], compiled)


def shared(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Leave a function plain Python, and let kernels call it too."""
    return register_jitable(function)
