"""Process-wide settings that keep a server's memory flat and its pauses short."""

import ctypes
import gc
import os
import platform

_M_ARENA_MAX = -8
_ARENAS = 2


def limit_arenas() -> None:
    """glibc spreads threads over eight heaps a core, and each keeps the most it ever held."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, _ARENAS)


def exempt_from_collection() -> None:
    """Or each full collection walks numba's and the libraries' objects, for over 100 ms."""
    gc.freeze()
