"""From one input to its documents: unpack it, choose the reader, and account for the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from compositionality.errors import InputError
from indexer.readers import names
from indexer.readers.archives import Member, is_archive, members
from indexer.readers.compression import Budget, compression_of, decompressed, is_full_disk
from indexer.readers.detection import choose
from indexer.readers.document import Document
from indexer.readers.faults import ForeignError, StreamError, UnreadableError, cut_short
from indexer.readers.listing import Input
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.streams import HEAD_BYTES, Stream

MAX_LAYERS = 6


@dataclass
class Tally:
    """What did not simply become documents. Each file is listed once, by name, with the reason."""

    passed_over: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    fallback_decodings: list[str] = field(default_factory=list)


def read(input: Input, options: ReadOptions, tally: Tally) -> Iterator[Document]:
    """The documents of one input, empty ones too, in bounded memory.

    Damage is an InputError that names the file. With `skip_bad` it goes to the tally instead,
    and the sound documents that could be reached are kept.
    """
    if input.starter:
        from indexer.readers.starter import read_starter

        return read_starter(input.path)
    reading = _Reading(input, options, tally, Budget(input.size, options.max_expansion))
    return reading.file(Member(input.name, lambda: _open(input)), layers=0)


@contextmanager
def _open(input: Input) -> Iterator[Stream]:
    with input.path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        file.seek(0)
        yield Stream(head, file)


@dataclass(frozen=True)
class _Reading:
    input: Input
    options: ReadOptions
    tally: Tally
    budget: Budget

    def file(self, member: Member, layers: int) -> Iterator[Document]:
        """Read a file or an archive's member. Whatever is wrong with it ends here."""
        count = 0
        try:
            with member.open() as stream:
                if not stream.head and names.promises_packing(member.name):
                    raise cut_short("before its first byte")
                for document in self._unpack(member.name, stream, layers):
                    count += 1
                    yield document
        except ForeignError as fault:
            if self.input.named and not layers:
                self._fail(member.name, UnreadableError(f"it is {fault}"), count)
            else:
                self.tally.passed_over.append((member.name, str(fault)))
        except UnreadableError as fault:
            self._fail(member.name, fault, count)
        except OSError as error:
            if is_full_disk(error):
                raise
            reason = f"it cannot be read ({error.strerror}). Check its permissions and links"
            self._fail(member.name, UnreadableError(reason), count)

    def _unpack(self, name: str, stream: Stream, layers: int) -> Iterator[Document]:
        if layers > MAX_LAYERS:
            raise UnreadableError(f"it is packed in over {MAX_LAYERS} layers. Unpack it first")
        if compression := compression_of(stream.head):
            with decompressed(stream, compression, self.budget) as inner:
                yield from self._unpack(name, inner, layers + 1)
        elif is_archive(stream.head):
            for member in members(stream, self.budget):
                inner_name = f"{name}/{member.name}"
                if reason := names.why_passed_over(member.name):
                    self.tally.passed_over.append((inner_name, reason))
                else:
                    yield from self.file(Member(inner_name, member.open), layers + 1)
        else:
            yield from self._parse(name, stream)

    def _parse(self, name: str, stream: Stream) -> Iterator[Document]:
        format, stream = choose(name, stream, self.options)
        if self.input.on_disk and format.name == "text" and not self.options.format:
            raise ForeignError("loose text on a TREC disk")
        source = Source(names.unpacked(name), stream, self.options)
        try:
            yield from format.read(source)
        finally:
            if source.decoder.fallback:
                self.tally.fallback_decodings.append(name)
        if source.left_out:
            self.tally.passed_over.append((name, source.left_out))
        if source.first_fault:
            note = f"Bad records left out: {source.bad_records}."
            self.tally.skipped.append((name, f"{_describe(source.first_fault)} {note}"))

    def _fail(self, name: str, fault: UnreadableError, kept: int) -> None:
        if not self.options.skip_bad:
            path = self.input.url or names.printable(str(self.input.path))
            if self.input.path.name == f"piped-{self.input.name}":
                path = self.input.name
            where = path + name.removeprefix(self.input.name) + (", " if fault.line else ": ")
            raise InputError(f"{where}{_describe(fault)} --skip-bad goes on without it.") from None
        note = f" Documents kept from before the damage: {kept}." if kept else ""
        self.tally.skipped.append((name, _describe(fault) + note))


def _describe(fault: UnreadableError) -> str:
    return f"line {fault.line}: {fault}." if fault.line else f"{fault}."
