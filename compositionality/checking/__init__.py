"""The linter: finds the idioms in a project's documents and translation files."""

from compositionality.checking.checker import Checker, check
from compositionality.checking.findings import Edit, FileNotice, Finding, Place, Report
from compositionality.checking.fixes import Fix
from compositionality.checking.settings import (
    CheckSettings,
    Severities,
    find_settings,
    read_settings,
)

__all__ = [
    "CheckSettings",
    "Checker",
    "Edit",
    "FileNotice",
    "Finding",
    "Fix",
    "Place",
    "Report",
    "Severities",
    "check",
    "find_settings",
    "read_settings",
]
