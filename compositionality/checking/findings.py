"""What a check answers with."""

from collections import Counter
from dataclasses import dataclass, field

from compositionality.results import Kind, Notice, Record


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

    @property
    def message(self) -> str:
        """The finding in a sentence or two."""
        if self.source == REJECT:
            said = f'"{self.text}" is on the reject list'
        else:
            said = f'"{self.text}" is {_NAMES[self.kind]}'
        said += f": {self.meaning.rstrip('.')}." if self.meaning else "."
        return f'{said} Try "{self.plain}".' if self.plain else said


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

    def phrases(self) -> list[tuple[str, int]]:
        """Each phrase with its number of findings, the commonest first."""
        counts = Counter(finding.phrase for finding in self.findings)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
