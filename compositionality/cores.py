"""How many threads are worth starting."""

import os

_MOST = 8


def threads() -> int:
    """One for each core that this process may use. Beyond a few, they only wait for Python."""
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST)
    return min(os.cpu_count() or 1, _MOST)
