"""The account of what did not simply become documents."""

from dataclasses import dataclass, field

from indexer.readers.audit import FileAudit


@dataclass
class Tally:
    """Each list names a file at most once, and holds no path of this machine."""

    passed_over: list[tuple[str, str]] = field(default_factory=list)
    """Name and reason of what is sound, but no part of the corpus."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Name and reason of what is damaged."""
    fallback_decodings: list[str] = field(default_factory=list)
    audits: list[FileAudit] = field(default_factory=list)

    def fell_back(self, name: str) -> None:
        """Note that the file which is being read is no Unicode, and its encoding is a guess."""
        if self.fallback_decodings[-1:] != [name]:
            self.fallback_decodings.append(name)


def note(entries: list[tuple[str, str]], name: str, reason: str) -> None:
    """Add an entry for the file that is being read, or replace the one that it has."""
    if entries and entries[-1][0] == name:
        entries.pop()
    entries.append((name, reason))
