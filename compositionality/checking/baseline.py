"""The findings that a project already had, and lets stand.

An entry names a file, a phrase and a hash of its line, but no line number, so it outlasts edits.
Hashes of the words around it tell a line that was edited from a new use of the same phrase.
"""

import functools
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from compositionality import atomic
from compositionality.checking.findings import Finding
from compositionality.dictionaries.base import spelling
from compositionality.errors import InputError
from compositionality.formats.decoding import decode
from compositionality.text.language import open_language

FORMAT, VERSION = "compositionality-baseline", 1
_PATIENCE_SECONDS = 30
_MOST_CONTEXT = 12

_Entries = dict[str, dict[str, list[str]]]


@dataclass
class Baseline:
    file: Path
    files: _Entries = field(default_factory=dict)
    """For each path from the baseline's folder and each phrase, a hash for each finding."""
    contexts: dict[str, str] = field(default_factory=dict)
    """For each phrase and hash, those of the sentence's other words. An entry may have none."""

    def path(self, name: str) -> str:
        return Path(os.path.relpath(name, self.file.parent)).as_posix()

    @functools.cached_property
    def _holders(self) -> dict[tuple[str, str], list[str]]:
        holders = defaultdict(list)
        for path, phrases in self.files.items():
            for phrase, hashes in phrases.items():
                for each in dict.fromkeys(hashes):
                    holders[phrase, each].append(path)
        return holders

    def has_anywhere(self, finding: Finding) -> bool:
        """Whether any file's entry has its line, as for a message that every catalogue repeats."""
        return (finding.phrase, _hash(finding)) in self._holders

    def new(self, findings: Sequence[Finding]) -> list[Finding]:
        """Those that it does not have. Each entry stands for one finding."""
        unspent: dict[tuple[str, str], list[str]] = {}
        path = functools.cache(self.path)
        is_gone = functools.cache(lambda held: not os.path.exists(self.file.parent / held))
        former: dict[str, set[str]] = defaultdict(set)

        def spend(held: str, phrase: str, fits: Callable[[str], bool]) -> bool:
            key = held, phrase
            if key not in unspent:
                unspent[key] = [*self.files.get(held, {}).get(phrase, ())]
            found = next(filter(fits, unspent[key]), None)
            if found is not None:
                unspent[key].remove(found)
            return found is not None

        def is_same(finding: Finding) -> bool:
            return spend(path(finding.path), finding.phrase, _hash(finding).__eq__)

        def is_renamed(finding: Finding) -> bool:
            line = _hash(finding)
            for held in filter(is_gone, self._holders.get((finding.phrase, line), ())):
                if spend(held, finding.phrase, line.__eq__):
                    former[finding.path].add(held)
                    return True
            return False

        def is_relisted(finding: Finding) -> bool:
            """Another dictionary may have another form of the phrase on the same line."""
            held, line = path(finding.path), _hash(finding)
            return any(spend(held, phrase, line.__eq__) for phrase in self.files.get(held, ()))

        def is_edited(finding: Finding) -> bool:
            fits = functools.partial(self._is_like, finding.phrase, _context(finding))
            names = (path(finding.path), *sorted(former[finding.path]))
            return any(spend(held, finding.phrase, fits) for held in names)

        left = list(findings)
        for is_known in (is_same, is_renamed, is_relisted, is_edited):
            left = [finding for finding in left if not is_known(finding)]
        return left

    def _is_like(self, phrase: str, now: set[str], line: str) -> bool:
        if (recorded := self.contexts.get(f"{phrase} {line}")) is None:
            return True
        return any(
            then == now or 2 * len(then & now) > min(len(then), len(now))
            for then in (set(each.split()) for each in recorded.split("|"))
        )


def read_baseline(file: Path) -> Baseline:
    try:
        return _parsed(file, file.read_bytes())
    except OSError as error:
        raise InputError(
            f"Cannot read the baseline {file}: {error.strerror}. --write-baseline makes it."
        ) from None


@functools.lru_cache(8)
def _parsed(file: Path, content: bytes) -> Baseline:
    """An editor asks again at each edit."""
    remedy = "Restore it, or delete it and run `compositionality check --write-baseline`."
    try:
        document = json.loads(decode(content, name=str(file)).text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The baseline {file} is not valid JSON: {error}. {remedy}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{file} is not a baseline. Name another file.")
    if document.get("version") != VERSION:
        raise InputError(
            f"The baseline {file} is of version {document.get('version')}, and this release reads "
            f"version {VERSION}. Upgrade compositionality."
        )
    files, contexts = document.get("files"), document.get("contexts", {})
    if not (
        isinstance(files, dict)
        and all(map(_is_entry, files.values()))
        and isinstance(contexts, dict)
        and all(isinstance(each, str) for each in contexts.values())
    ):
        raise InputError(f"The baseline {file} is damaged. {remedy}")
    return Baseline(file, files, contexts)


def _is_entry(phrases: object) -> bool:
    return isinstance(phrases, dict) and all(
        isinstance(hashes, list) and all(isinstance(each, str) for each in hashes)
        for hashes in phrases.values()
    )


def write_baseline(file: Path, checked: Collection[str], findings: Iterable[Finding]) -> None:
    """Record the findings. Files that exist but were not checked keep their entries."""
    from filelock import SoftFileLock, Timeout

    # This kind of lock leaves no file behind in the repository.
    lock = SoftFileLock(file.with_name(f".{file.name}.lock"), timeout=_PATIENCE_SECONDS)
    try:
        with lock:
            old = read_baseline(file) if file.exists() else Baseline(file)
            text = json.dumps(
                _document(old, checked, findings), indent=2, sort_keys=True, ensure_ascii=False
            )
            with atomic.replacing(file.resolve() if file.exists() else file) as partial:
                partial.write_text(text + "\n", "utf-8")
    except Timeout:
        raise InputError(
            f"Another run is writing {file}. If none is, delete {lock.lock_file}."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write the baseline {file}: {error.strerror}.") from None


def _document(old: Baseline, checked: Collection[str], findings: Iterable[Finding]) -> object:
    renewed = set(map(old.path, checked))
    files = {
        path: phrases
        for path, phrases in old.files.items()
        if path not in renewed and os.path.exists(old.file.parent / path)
    }
    kept = (f"{p} {h}" for phrases in files.values() for p in phrases for h in phrases[p])
    contexts = {key: {*old.contexts[key].split("|")} for key in kept if key in old.contexts}
    for finding in findings:
        line, phrases = _hash(finding), files.setdefault(old.path(finding.path), {})
        phrases.setdefault(finding.phrase, []).append(line)
        context = " ".join(sorted(_context(finding)))
        contexts.setdefault(f"{finding.phrase} {line}", set()).add(context)
    joined = {key: "|".join(sorted(each)) for key, each in contexts.items()}
    return {"format": FORMAT, "version": VERSION, "files": files, "contexts": joined}


def _hash(finding: Finding) -> str:
    return _digest(" ".join(finding.snippet.split()))[:12]


def _context(finding: Finding) -> set[str]:
    """The sentence's other content words, the nearest first."""
    before, _, after = finding.sentence.partition(finding.text)
    closed = open_language().words.closed
    sides = (spelling(before).split()[::-1], spelling(after).split())
    content = ([word for word in side if word not in closed] for side in sides)
    return {_digest(word)[:4] for side in content for word in side[: _MOST_CONTEXT // 2]}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
