"""The linter: finds the idioms in a project's documents and translation files."""

from compositionality.checking.checker import Checker, check
from compositionality.checking.findings import FileNotice, Finding, Report
from compositionality.checking.settings import CheckSettings, find_settings, read_settings

__all__ = [
    "CheckSettings",
    "Checker",
    "FileNotice",
    "Finding",
    "Report",
    "check",
    "find_settings",
    "read_settings",
]
