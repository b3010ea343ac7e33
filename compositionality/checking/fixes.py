"""A report's sure replacements, as new contents for its files."""

import difflib
import functools
import io
import os
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from compositionality import atomic
from compositionality.checking.files import STANDARD_INPUT
from compositionality.checking.findings import Edit, FileNotice, Original, Report, offsets
from compositionality.errors import InputError
from compositionality.formats.prose import extract
from compositionality.formats.prose.excerpts import line_starts


@dataclass(frozen=True)
class Fix:
    """One file, before and after its findings are reworded."""

    name: str
    """As the report has it."""
    path: str
    """As the system knows it, or `-`."""
    old: bytes
    new: bytes
    edits: int
    """How many findings are reworded."""
    encoding: str

    def diff(self) -> bytes:
        """A unified diff that `git apply` takes. That of UTF-16 is in UTF-8, and only to read."""
        is_wide = self.encoding.startswith(("utf-16", "utf-32"))
        sides = (c.decode(self.encoding).encode() if is_wide else c for c in (self.old, self.new))
        old, new = (io.BytesIO(side).readlines() for side in sides)
        name = os.fsencode(Path(self.name).as_posix())
        # A tab ends a name that has spaces.
        before, after = (side + name + b"\t" * (b" " in name) for side in (b"a/", b"b/"))
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, before, after)
        unended = b"\n\\ No newline at end of file\n"
        return b"".join(line if line.endswith(b"\n") else line + unended for line in lines)

    def write(self) -> None:
        """The file is written whole or not at all, and keeps its mode, its owner and its links."""
        real = Path(os.path.realpath(self.path))
        try:
            old = real.stat()
            if not stat.S_ISREG(old.st_mode) or real.read_bytes() != self.old:
                raise InputError(f"{self.name} changed during the check, and was left. Run again.")
            if not old.st_mode & stat.S_IWUSR or not os.access(real, os.W_OK):
                raise InputError(f"{self.name} is read-only, and was left. Make it writable.")
            if old.st_nlink > 1:
                self._overwrite(real)
                return
            with atomic.replacing(real, private=True) as partial:
                partial.write_bytes(self.new)
                # Only root may give a file away, and Windows has no owners of this kind.
                with suppress(PermissionError, AttributeError):
                    os.chown(partial, old.st_uid, old.st_gid)
                partial.chmod(stat.S_IMODE(old.st_mode))
        except OSError as error:
            raise InputError(f"Cannot write {self.name}: {error.strerror}. It was left.") from None

    def _overwrite(self, real: Path) -> None:
        """A new file would part from the other hard links. Growing first finds a full disk."""
        with open(real, "r+b") as file:
            try:
                with open(real, "ab") as end:
                    end.write(self.new[len(self.old) :])
            except OSError:
                file.truncate(len(self.old))
                raise
            file.write(self.new)
            file.truncate()


def fixes_of(report: Report, *, suggestions: bool = False) -> Iterator[Fix | FileNotice]:
    """A fix for each file whose errors or warnings have replacements, or why it can have none."""
    edits: dict[str, list[Edit]] = defaultdict(list)
    for finding in report.findings:
        if finding.replacement and (suggestions or finding.severity != "suggestion"):
            edits[finding.path].append(finding.replacement)
    seen = set()
    for name, own in edits.items():
        original = report.originals[name]
        # A link and its target are one file.
        identity: object = name
        with suppress(OSError):
            if original.path != STANDARD_INPUT:
                identity = (status := os.stat(original.path)).st_dev, status.st_ino or name
        if identity not in seen:
            seen.add(identity)
            try:
                yield _fix(name, original, own)
            except InputError:
                said = f"Rewording would change the markup of {name}. Reword it by hand."
                yield FileNotice(name, "not_fixed", said)


def _fix(name: str, original: Original, edits: Sequence[Edit]) -> Fix:
    read = functools.partial(
        extract,
        name=name,
        format=original.format,
        encoding=original.encoding,
        language=original.language,
    )
    prose = read(original.content)
    starts, pieces, done = line_starts(prose.source), [], 0
    for (start, end), text in sorted((offsets(edit, starts), edit.text) for edit in edits):
        if start >= done:
            pieces += [prose.source[done:start], text]
            done = end
    new = prose.encoded("".join([*pieces, prose.source[done:]]))
    again = read(new)
    if len(again.passages) != len(prose.passages) or len(again.comments) != len(prose.comments):
        raise InputError(name)
    old = prose.encoded(prose.source)
    return Fix(name, original.path, old, new, len(pieces) // 2, prose.encoding or "utf-8")
