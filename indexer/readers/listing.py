"""From the sources that a user names to the files to read, in a fixed order."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from compositionality.errors import InputError, SettingError
from indexer.readers import names, wikimedia
from indexer.readers.detection import why_foreign
from indexer.readers.formats import FORMATS
from indexer.readers.options import ReadOptions

_SNIFFED_BYTES = 4096
_REASONS_SHOWN = 5


@dataclass(frozen=True)
class Input:
    """One file to read."""

    path: Path
    name: str
    """Relative to its source, so that it can be published."""
    size: int
    named: bool = False
    """Whether the user named this very file. It is then never passed over."""
    on_disk: bool = False
    """Whether it lies in a copy of a TREC disk, where loose text is no part of the corpus."""
    starter: bool = False
    remote: wikimedia.Remote | None = None
    """Where it is fetched from as it is read; `path` is then its copy in the cache."""
    piped: bool = False
    """Whether `path` is only a temporary copy of a pipe."""

    @property
    def shown(self) -> str:
        """What a message to the user calls it."""
        return self.name if self.piped or self.remote else names.printable(str(self.path))


@dataclass(frozen=True)
class Listing:
    inputs: list[Input] = field(default_factory=list)
    passed_over: list[tuple[str, str]] = field(default_factory=list)
    """Name and reason."""


def find_inputs(sources: Sequence[str | Path], options: ReadOptions, scratch: Path) -> Listing:
    """List files, folders, corpus names and `-`. Standard input is copied to `scratch`."""
    if options.format is not None and options.format not in FORMATS:
        raise SettingError(f"Unknown format {options.format!r}: use one of {', '.join(FORMATS)}.")
    listing = Listing()
    seen: set[str] = set()
    for source in dict.fromkeys(sources):
        path = Path(source).expanduser()
        label = names.printable(Path(os.path.abspath(path)).name)
        if corpus := _named_corpus(str(source), scratch):
            listing.inputs.extend(corpus)
        elif os.path.isdir(path):
            prefix = f"{label}/" if len(sources) > 1 else ""
            _add_folder(listing, path, prefix, options, seen)
        elif os.path.isfile(path):
            if _first_visit(path, seen):
                listing.inputs.append(Input(path.absolute(), label, _size(path), named=True))
            else:
                listing.passed_over.append((label, "already listed"))
        elif os.path.exists(path):
            listing.inputs.append(_spool(path, label, scratch))
        else:
            raise InputError(
                f"There is no file or folder {source}. Give a path, - for standard input, "
                "or one of starter, simplewiki and enwiki."
            )
    _require_content(listing, sources)
    return listing


def _named_corpus(name: str, scratch: Path) -> list[Input]:
    if name == "-":
        return [_spool(None, "stdin", scratch)]
    if name == "starter":
        from indexer.readers.starter import starter_files

        return [Input(path, path.name, _size(path), starter=True) for path in starter_files()]
    if name in wikimedia.DUMPS:
        files = wikimedia.locate(name)
        labels = [f"{name}/{file.path.name}" if file.sha256 else name for file in files]
        return [
            Input(file.path, label, _size(file.path), named=True, remote=file)
            for file, label in zip(files, labels, strict=True)
        ]
    return []


def _spool(pipe: Path | None, name: str, scratch: Path) -> Input:
    """Copy a pipe to a file, as worker processes cannot share it."""
    scratch.mkdir(parents=True, exist_ok=True)
    target = scratch / f"piped-{name}"
    with target.open("wb") as copy:
        if pipe is None:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped to standard input. Pipe a corpus, or name one.")
            shutil.copyfileobj(sys.stdin.buffer, copy)
        else:
            with pipe.open("rb") as file:
                shutil.copyfileobj(file, copy)
    return Input(target.absolute(), name, _size(target), named=True, piped=True)


def _add_folder(
    listing: Listing, root: Path, prefix: str, options: ReadOptions, seen: set[str]
) -> None:
    found = []
    for path, name, reason in _walk(root.absolute(), options, seen):
        reason = reason or why_foreign(name, _first_bytes(path), options)
        if reason:
            listing.passed_over.append((prefix + name or names.printable(root.name), reason))
        else:
            found.append(Input(path, prefix + name, _size(path)))
    top = Path(os.path.abspath(root)).name
    on_disk = any(names.lies_on_disk(f"{top}/{item.name}") for item in found)
    listing.inputs.extend(replace(item, on_disk=on_disk) for item in found)


def _walk(
    root: Path, options: ReadOptions, seen: set[str]
) -> Iterator[tuple[Path, str, str | None]]:
    """Each file's path and name, with the reason if it, or a whole folder, is passed over."""
    waiting = [(root, "")]
    while waiting:
        path, name = waiting.pop()
        if name and (reason := names.why_passed_over(name.rpartition("/")[2], options)):
            yield path, name, reason
        elif not _first_visit(path, seen):
            yield path, name, "already listed"
        elif not os.path.isdir(path):
            # A broken link is listed, so that reading fails: part of the corpus is missing.
            special = os.path.exists(path) and not os.path.isfile(path)
            yield path, name, "a pipe, socket or device" if special else None
        else:
            try:
                entries = [(names.printable(entry), entry) for entry in os.listdir(path)]
            except OSError:
                yield path, name, None
                continue
            if _is_index(path):
                yield path, name, "an index"
                continue
            entries.sort(key=lambda entry: (names.order(entry[0]), entry[1]), reverse=True)
            waiting += [(path / entry, f"{name}/{shown}".lstrip("/")) for shown, entry in entries]


def _is_index(folder: Path) -> bool:
    """Finished or not: a build may be writing its index into the folder that it reads."""
    # Not at the top, as the command line imports this module even when it builds nothing.
    from compositionality.store import generations

    return os.path.isfile(folder / generations.LOCK) or bool(generations.current_name(folder))


def _first_visit(path: Path, seen: set[str]) -> bool:
    real = os.path.realpath(path)
    first = real not in seen
    seen.add(real)
    return first


def _first_bytes(path: Path) -> bytes:
    """Nothing if the file cannot be opened: that is reported when it is read."""
    try:
        with path.open("rb") as file:
            return file.read(_SNIFFED_BYTES)
    except OSError:
        return b""


def _size(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0


def _require_content(listing: Listing, sources: Sequence[str | Path]) -> None:
    if any(item.size or item.remote or not os.path.isfile(item.path) for item in listing.inputs):
        return
    reasons = [(item.name, "the file is empty") for item in listing.inputs] + listing.passed_over
    shown = "".join(f"\n  {name}: {reason}" for name, reason in reasons[:_REASONS_SHOWN])
    if len(reasons) > _REASONS_SHOWN:
        shown += f"\n  and {len(reasons) - _REASONS_SHOWN} more"
    where = ", ".join("standard input" if source == "-" else str(source) for source in sources)
    raise InputError(
        f"There is no text to index in {where or 'an empty list of sources'}. "
        f"Give files in one of these formats: {', '.join(FORMATS)}."
        + (shown or "\n  No file was found.")
    )
