"""What a reader is given: one unpacked file, read as lines, chunks or marked-up records."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from compositionality.formats.decoding import LEGACY, declared_codec, detect
from indexer.readers.audit import Tally, note
from indexer.readers.compression import Budget
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.names import unpacked
from indexer.readers.options import MEGABYTE, ReadOptions
from indexer.readers.streams import CHUNK_BYTES, Stream, head_text


@dataclass
class Source:
    """One file, or one member of an archive.

    The tally is kept up to date as the file is read, as a build may stop at any document.
    """

    file_name: str
    stream: Stream
    options: ReadOptions
    tally: Tally
    budget: Budget
    bad_records: int = 0
    is_whole: bool = True
    """False once the build has been told that a part is left out."""
    _first_fault: str = ""

    @cached_property
    def name(self) -> str:
        """What documents without an id are named after. Compressing a file does not change it."""
        return unpacked(self.file_name)

    @property
    def head(self) -> str:
        return head_text(self.stream.head, "utf-8")

    @property
    def ceiling(self) -> int:
        return self.options.max_record_mb * MEGABYTE

    def too_large(self, line: int | None = None) -> UnreadableError:
        return UnreadableError(
            f"a record is larger than {self.options.max_record_mb} MB. "
            "Check the file's format, or raise --max-record-mb",
            line,
        )

    def reject(self, fault: UnreadableError) -> None:
        """Fail on a bad record, or with `skip_bad` count it, so that the reader can go on."""
        if not self.options.skip_bad:
            raise fault
        self.bad_records += 1
        self.is_whole = False
        self._first_fault = self._first_fault or fault.describe()
        reason = f"{self._first_fault} Bad records left out: {self.bad_records}."
        note(self.tally.skipped, self.file_name, reason)

    def leave_out(self, what: str) -> None:
        """Report sound records that are left out on purpose."""
        self.is_whole = False
        note(self.tally.passed_over, self.file_name, what)

    def decode(self, data: bytes, declared: str | None = None) -> str:
        """A part of a binary or mixed file, such as a message, with the encoding that it claims."""
        known = declared_codec(declared) or declared_codec(self.options.encoding)
        codec = detect(data, known)
        if codec == LEGACY and not known:
            self.tally.fell_back(self.file_name)
        return data.decode(codec, "replace")

    def whole(self) -> bytes:
        """The file as one record."""
        data = self.stream.file.read(self.ceiling + 1)
        if len(data) > self.ceiling:
            raise self.too_large()
        return data

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """The numbered lines, with their ends, in UTF-8."""
        readline, ceiling = self.stream.file.readline, self.ceiling
        number = 0
        while line := readline(ceiling + 1):
            number += 1
            if len(line) <= ceiling:
                yield number, line
                continue
            self.reject(self.too_large(number))
            while line and not line.endswith(b"\n"):
                line = readline(CHUNK_BYTES)

    def text_lines(self) -> Iterator[tuple[int, str]]:
        """The numbered lines, trimmed. Joined files have marks of start and end in the middle."""
        return ((n, line.decode().strip("\ufeff\x1a \t\r\n")) for n, line in self.lines())

    def chunks(self) -> Iterator[str]:
        """The text in pieces of bounded size, with every line end as a newline."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), True)
        while True:
            data = self.stream.file.read(CHUNK_BYTES)
            if text := decoder.decode(data, not data):
                yield text
            if not data:
                return

    def elements(self, tag: str, root: str = "") -> Iterator[tuple[int, str]]:
        """The line and text of each `<tag>` record, from its start tag to before its end tag."""
        bounds = re.compile(rf"<(/?){tag}(?:\s[^<>]*)?>", re.IGNORECASE)
        text, line, inside = "", 1, False
        for chunk in self.chunks():
            # A tag may have been cut in two by the end of the last chunk.
            resume = max(text.rfind("<"), int(inside))
            text += chunk
            start = 0
            for found in bounds.finditer(text, resume):
                closes = bool(found[1])
                end = found.end() if closes else found.start()
                if inside and end - start > self.ceiling:
                    self.reject(self.too_large(line))
                elif inside and closes:
                    yield line, text[start : found.start()]
                elif inside or closes:
                    missing = f"</{tag}>" if inside else f"<{tag}>"
                    self.reject(UnreadableError(f"a record has no {missing}. Mend the file", line))
                line += text.count("\n", start, end)
                start, inside = end, not closes
            text = text[start:]
            if len(text) > self.ceiling:
                raise self.too_large(line)
        if inside or text.rfind("<") > text.rfind(">"):
            raise cut_short(f"inside a <{tag}> record", line)
        if root and f"</{root}>" not in text:
            raise cut_short(f"before </{root}>", line)
