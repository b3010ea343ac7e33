"""What a reader is given: one unpacked file, read as lines, chunks or marked-up records."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from compositionality.decoding import Decoder
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.options import MEGABYTE, ReadOptions
from indexer.readers.streams import CHUNK_BYTES, Stream


@dataclass
class Source:
    """One file, or one member of an archive, with what was noted while reading it."""

    name: str
    """Without the suffix of a compression. Documents that have no id are named after it."""
    stream: Stream
    options: ReadOptions
    decoder: Decoder = field(default_factory=Decoder)
    left_out: str = ""
    """Which sound records were left out on purpose, if any."""
    bad_records: int = 0
    first_fault: UnreadableError | None = None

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
        self.first_fault = self.first_fault or fault

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """The numbered lines, with their ends, not yet decoded."""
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

    def chunks(self) -> Iterator[str]:
        """The text in pieces of bounded size, with every line end as a newline."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        while True:
            data = self.stream.file.read(CHUNK_BYTES)
            if text := newlines.decode(self.decoder.decode(data, not data), not data):
                yield text
            if not data:
                return

    def elements(self, tag: str) -> Iterator[tuple[int, str]]:
        """The line and text of each `<tag>` record, from its start tag to before its end tag."""
        bounds = re.compile(rf"<(/?){tag}(?:\s[^<>]*)?>", re.IGNORECASE)
        text, line, inside = "", 1, False
        for chunk in self.chunks():
            # A tag may have been cut in two by the end of the last chunk.
            resume = max(text.rfind("<"), int(inside))
            text += chunk
            start = 0
            for found in bounds.finditer(text, resume):
                before, closes = text[start : found.start()], bool(found[1])
                if inside and len(before) > self.ceiling:
                    self.reject(self.too_large(line))
                elif inside and closes:
                    yield line, before
                elif inside or closes:
                    missing = f"</{tag}>" if inside else f"<{tag}>"
                    self.reject(UnreadableError(f"a record has no {missing}. Mend the file", line))
                start = found.end() if closes else found.start()
                line += text.count("\n", start - len(before) - closes * len(found[0]), start)
                inside = not closes
            text = text[start:]
            if len(text) > self.ceiling:
                raise self.too_large(line)
        last = text[text.rfind("<") :].rstrip().lower() if "<" in text else ""
        if inside or (last and ">" not in last and last.startswith(f"<{tag}".lower()[: len(last)])):
            raise cut_short(f"inside a <{tag}> record", line)
