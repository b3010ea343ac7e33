"""How literal or idiomatic a phrase is, from your own corpus, with evidence.

`Scorer.open(path).score("red tape")` answers from an index, and `Annotator.open().annotate(text)`
finds the idioms of a text without one. Importing this package starts no JVM and touches no network.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from compositionality.errors import CompositionalityError, LanguageError
from compositionality.options import AnnotateOptions, Settings
from compositionality.results import Result, Use

if TYPE_CHECKING:
    from compositionality.annotation.annotator import Annotator
    from compositionality.checking.checker import Checker
    from compositionality.methods.table import METRICS
    from compositionality.scoring.scorer import Scorer
    from compositionality.text.language import Language

# onnxruntime stores a device id and reports to its maker, unless this is set before its import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.2.0"
__all__ = [
    "METRICS",
    "AnnotateOptions",
    "Annotator",
    "Checker",
    "CompositionalityError",
    "Language",
    "LanguageError",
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
    "Checker": "checking.checker",
    "Language": "text.language",
    "Scorer": "scoring.scorer",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)
    except ModuleNotFoundError as error:
        from compositionality.resources import installation

        if installation.is_light():
            error.add_note(installation.lacking(name))
        raise
