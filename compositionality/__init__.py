"""How literal or idiomatic a phrase is, from your own corpus, with evidence.

`Scorer.open(path).score("red tape")` answers from an index, and `Annotator.open().annotate(text)`
finds the idioms of a text without one. Importing this package starts no JVM and touches no network.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from compositionality.errors import CompositionalityError
from compositionality.options import Settings
from compositionality.results import Result, Use

if TYPE_CHECKING:
    from compositionality.annotation.annotator import Annotator
    from compositionality.methods.table import METRICS
    from compositionality.scoring.scorer import Scorer

# onnxruntime stores a device id and reports to its maker, unless this is set before its import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.2.0"
__all__ = [
    "METRICS",
    "Annotator",
    "CompositionalityError",
    "Result",
    "Scorer",
    "Settings",
    "Use",
    "__version__",
]

# Loaded on first use, so that `--help` and the readers do not wait for the compiler to import.
_LAZY = {
    "METRICS": "methods.table",
    "Annotator": "annotation.annotator",
    "Scorer": "scoring.scorer",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
