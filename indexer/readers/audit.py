"""The net under every reader: each file's format, and whether what was kept looks right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from compositionality.text.language import Language
from indexer.readers import names
from indexer.readers.document import Document
from indexer.readers.streams import HEAD_BYTES
from indexer.readers.words import MARKS_OF_PROSE

# A file's opening is looked at, and after that one character in a hundred.
_SAMPLE_CHARACTERS = 16_000
_SAMPLED_SHARE = 0.01
_WORD_CHARACTERS = 6
_WORDS_TO_JUDGE_A_FILE = 100
_LEAST_KEPT = 0.25
_MARKS_TO_JUDGE = 5
# End tags, tags with a value, the few that stand alone, and entities. Prose may name a <thing>.
_MARKUP = re.compile(
    r"</[a-z]\w*+>|<[a-z][^<>=#]{0,40}+[=#][^<>]{0,200}+>|<p>|<br ?/?>|&[a-z]{2,6};"
)
_MOST_MARKUP = 0.01


class FileAudit(TypedDict):
    """What was measured of one file. It is a plain mapping, as it travels as JSON."""

    name: str
    format: str
    documents: int
    characters: int
    sampled: int
    """How many of those characters were searched for `marks`."""
    marks: int
    """Signs of running text, in what was kept."""
    words: int
    """A sample of those that were kept."""
    function_words: int
    markup: int
    """Tags and entities among them."""
    marks_in_file: int
    """An estimate of those in the whole file; 0 unless it was read to its end."""


@dataclass
class Tally:
    """What did not simply become documents. A list names a file once, and by no path."""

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


def new_audit(name: str, format: str) -> FileAudit:
    return FileAudit(
        name=name, format=format, documents=0, characters=0, sampled=0, words=0,
        function_words=0, markup=0, marks=0, marks_in_file=0,
    )  # fmt: skip


def count_document(audit: FileAudit, document: Document, language: Language) -> None:
    audit["documents"] += 1
    audit["characters"] += sum(map(len, document.paragraphs))
    share = _SAMPLED_SHARE * audit["characters"]
    # As much as of the file itself, so that the two counts are of the same text.
    if audit["sampled"] < HEAD_BYTES + share:
        text = " ".join(document.paragraphs)
        if audit["words"] * _WORD_CHARACTERS < _SAMPLE_CHARACTERS + share:
            _count_words(audit, text, language)
        audit["sampled"] += len(text[:HEAD_BYTES])
        audit["marks"] += _marks(text[:HEAD_BYTES])


def _count_words(audit: FileAudit, text: str, language: Language) -> None:
    # A long document's middle says more than its title page.
    start = max(len(text) - _SAMPLE_CHARACTERS, 0) // 2
    sample = text[start : start + _SAMPLE_CHARACTERS].lower()
    # Cut at spaces only, so that a word with a tag or markup on it counts as none.
    words = sample.split()
    audit["markup"] += len(_MARKUP.findall(sample)) if "<" in sample or "&" in sample else 0
    audit["words"] += len(words)
    audit["function_words"] += sum(map(language.words.telling.__contains__, words))


def count_file(audit: FileAudit, head: bytes, size: int) -> None:
    """Note how much running text a file of this opening and size holds."""
    audit["marks_in_file"] = _marks(head.decode("latin-1")) * size // max(len(head), 1)


def formats_taken(audits: Sequence[FileAudit]) -> list[tuple[str, str, int, int]]:
    """For each suffix and the format that it was taken for, how many files and records."""
    return [
        (suffix, format, len(files), sum(file["documents"] for file in files))
        for (suffix, format), files in sorted(_by_kind(audits).items())
    ]


def warnings_of(audits: Sequence[FileAudit], language: Language) -> Iterator[tuple[str, str]]:
    """The name of each file that may have been misread, and why."""
    for file in audits:
        kept = file["marks"] * file["characters"] / max(file["sampled"], 1)
        if file["marks_in_file"] >= _MARKS_TO_JUDGE and kept < _LEAST_KEPT * file["marks_in_file"]:
            yield (
                file["name"],
                f"read as {file['format']}, only about {kept / file['marks_in_file']:.0%} of its "
                "text was kept. Check --format and --text-field.",
            )
        if file["words"] >= _WORDS_TO_JUDGE_A_FILE:
            yield from _unless_prose([file], language)
    short = [file for file in audits if 0 < file["words"] < _WORDS_TO_JUDGE_A_FILE]
    for files in _by_kind(short).values():
        yield from _unless_prose(files, language)


def _unless_prose(files: Sequence[FileAudit], language: Language) -> Iterator[tuple[str, str]]:
    words = sum(file["words"] for file in files)
    name = files[0]["name"] + (f" and {len(files) - 1:,} more" if files[1:] else "")
    if sum(file["markup"] for file in files) >= max(_MARKS_TO_JUDGE, _MOST_MARKUP * words):
        yield (
            name,
            f"read as {files[0]['format']}, it holds markup such as <p> or &amp;, which is indexed "
            "as words. Take the markup out, or check --format.",
        )
    if language.words.reads_foreign(words, sum(file["function_words"] for file in files)):
        yield (
            name,
            f"read as {files[0]['format']}, it does not read like {language.name} prose. "
            f"Scores hold for {language.name} only; if it is {language.name}, check --format.",
        )


def _by_kind(audits: Sequence[FileAudit]) -> dict[tuple[str, str], list[FileAudit]]:
    kinds: dict[tuple[str, str], list[FileAudit]] = {}
    for file in audits:
        suffix = names.suffix(file["name"])
        is_real = re.fullmatch(r"\.[a-z][a-z0-9]{0,9}", suffix)
        kinds.setdefault((suffix if is_real else "", file["format"]), []).append(file)
    return kinds


def _marks(text: str) -> int:
    return sum(map(text.count, MARKS_OF_PROSE))
