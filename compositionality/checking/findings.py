"""What a check answers with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from compositionality.results import Kind, Notice, Record

Severity = Literal["error", "warning", "suggestion"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


@dataclass(frozen=True)
class Place(Record):
    """A stretch of a file. Lines and columns count from 1, and columns in code points."""

    line: int
    column: int
    end_line: int
    end_column: int
    """The column after the last character."""


@dataclass(frozen=True)
class Edit(Place):
    """A change to a file."""

    text: str
    """What takes the stretch's place, with the escapes that the file's format needs."""


@dataclass(frozen=True)
class Finding(Record):
    """One figurative use of a phrase, or any use of a rejected one."""

    path: str
    line: int
    """Lines and columns count from 1, and columns in code points."""
    column: int
    end_line: int
    end_column: int
    """The column after the last character."""
    key: str | None
    """The key of the message, or the time of the cue."""
    text: str
    """The words as they are written, on one line and without markup."""
    phrase: str
    """The dictionary form."""
    kind: Kind
    meaning: str | None
    plain: str | None
    """A plain rewording, where one is known."""
    literalness: float | None
    """From 0 (idiomatic) to 1; null without the model of uses."""
    source: str
    """The dictionary that has the phrase; or else `corpus` or `reject`."""
    snippet: str
    """The file's line, or the part of a long one that is around the finding."""
    snippet_column: int
    """The column at which the snippet starts."""
    severity: Severity = "error"
    """Only an error fails the run."""
    sentence: str = ""
    """The sentence around the finding, without markup."""
    parts: list[Place] = field(default_factory=list)
    """The phrase's own words, without what stands between them."""
    rewording: str | None = None
    """The plain words as they fit this sentence, where that is sure."""
    replacement: Edit | None = None
    """The edit that puts them in. Null also where it would break markup or change a key."""
    other_meanings: list[str] = field(default_factory=list)
    """Those that fit nearly as well."""
    examples: list[str] = field(default_factory=list)
    """The dictionary's sentences with this meaning."""
    translations: dict[str, str] = field(default_factory=dict)
    """The message in each other language, from the same file or its siblings."""

    @property
    def message(self) -> str:
        """The finding in a sentence or two."""
        if self.source == REJECT:
            said = f'"{self.text}" is on the reject list'
        else:
            said = f'"{self.text}" is {_NAMES[self.kind]}'
        said += f": {self.meaning.rstrip('.')}." if self.meaning else "."
        words = self.rewording or self.plain
        return f'{said} Try "{words}".' if words else said


def offsets(place: Place | Finding, line_starts: Sequence[int]) -> tuple[int, int]:
    start = line_starts[place.line - 1] + place.column - 1
    return start, line_starts[place.end_line - 1] + place.end_column - 1


REJECT = "reject"
"""The source of a finding that the settings ask for by name."""

_NAMES: dict[Kind, str] = {
    "idiom": "an idiom",
    "proverb": "a proverb",
    "phrasal_verb": "a phrasal verb",
    "compound": "a compound",
    "term": "a term",
}


@dataclass(frozen=True)
class FileNotice(Record):
    """Why a file or folder was not checked, or a warning about one that was."""

    path: str
    code: str
    """Stable, for programs."""
    message: str


@dataclass(frozen=True)
class Original:
    """A file as it was checked."""

    path: str
    """As the system knows it, or `-`."""
    content: bytes | str
    format: str | None
    encoding: str | None
    language: str


@dataclass
class Report:
    """The outcome of a check."""

    signature: str
    findings: list[Finding] = field(default_factory=list)
    """In the order of the files, and of the places in each."""
    checked: list[str] = field(default_factory=list)
    """The paths of the files that were read."""
    errors: list[FileNotice] = field(default_factory=list)
    """What could not be read."""
    skipped: list[FileNotice] = field(default_factory=list)
    """What was left out on purpose."""
    warnings: list[Notice | FileNotice] = field(default_factory=list)
    silenced: int = 0
    """How many findings were left out because of a comment."""
    in_baseline: int = 0
    """How many were left out because the baseline has them."""
    fixed: int = 0
    """How many were reworded in their files."""
    baselines: list[str] = field(default_factory=list)
    """The baselines that were written."""
    originals: dict[str, Original] = field(default_factory=dict, repr=False, compare=False)
    """What the replacements apply to, by path."""

    def severities(self) -> dict[Severity, int]:
        """The number of findings of each."""
        counts = Counter(finding.severity for finding in self.findings)
        return {severity: counts[severity] for severity in SEVERITIES}

    def phrases(self) -> list[tuple[str, int]]:
        """Each phrase with its number of findings, the commonest first."""
        counts = Counter(finding.phrase for finding in self.findings)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
