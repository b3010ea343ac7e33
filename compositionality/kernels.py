"""The one way in which loops over the corpus are compiled."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_P = ParamSpec("_P")
_R = TypeVar("_R")


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    try:
        compiled = numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # No folder is writable, so each process compiles for itself.
        compiled = numba.njit(nogil=True)(function)
    return cast(Callable[_P, _R], compiled)
