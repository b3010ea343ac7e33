"""gensim does not build on Python 3.14, so its baselines are left out where it is missing."""

import importlib.util
import sys


def has_gensim() -> bool:
    if not (found := importlib.util.find_spec("gensim") is not None):
        print("gensim is not installed, so its baseline is skipped.", file=sys.stderr)
    return found
