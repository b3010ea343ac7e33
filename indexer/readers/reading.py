"""From one input to its documents: unpack it, choose the reader, and account for the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from compositionality.errors import InputError
from compositionality.formats.unpacking import compression_of
from compositionality.text.hyphenation import join_broken_words
from compositionality.text.language import open_language
from indexer.readers import audit, names
from indexer.readers.archives import Member, is_archive, members
from indexer.readers.audit import Tally, note
from indexer.readers.compression import Budget, decompressed, is_full_disk
from indexer.readers.detection import binary_format, choose
from indexer.readers.document import Document
from indexer.readers.faults import ForeignError, UnreadableError, cut_short
from indexer.readers.listing import Input
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.streams import HEAD_BYTES, Stream
from indexer.readers.wikimedia import open_dump

MAX_LAYERS = 6


def read(input: Input, options: ReadOptions, tally: Tally) -> Iterator[Document]:
    """The documents of one input, empty ones too, in bounded memory.

    Damage is an InputError that names the file. With `skip_bad` it goes to the tally instead,
    and the sound documents that could be reached are kept.
    """
    if input.starter:
        from indexer.readers.starter import read_starter

        return read_starter(input.path)
    budget = Budget(input.size, options.max_expansion)
    opener = partial(open_dump, input.remote, budget) if input.remote else partial(_open, input)
    return _Reading(input, options, tally, budget).file(Member(input.name, opener), layers=0)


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
        elif is_archive(stream.head) and not binary_format(name, stream.head):
            reading = self
            for member in members(stream, self.budget):
                if names.lies_on_disk(member.name):
                    reading = replace(self, input=replace(self.input, on_disk=True))
                inner_name = f"{name}/{member.name}"
                if reason := names.why_passed_over(member.name, self.options):
                    self.tally.passed_over.append((inner_name, reason))
                else:
                    yield from reading.file(Member(inner_name, member.open), layers + 1)
        else:
            yield from self._parse(name, stream)

    def _parse(self, name: str, stream: Stream) -> Iterator[Document]:
        # Naming the disks' format must not turn the notes that lie on them into damage.
        on_disk = self.input.on_disk and self.options.format in (None, "trec")
        options = replace(self.options, format=None) if on_disk else self.options
        format, stream = choose(name, stream, options, partial(self.tally.fell_back, name))
        if on_disk and format.name in ("text", "html"):
            raise ForeignError("loose text on a TREC disk")
        source = Source(name, stream, self.options, self.tally, self.budget)
        measured = audit.new_audit(name, format.name)
        self.tally.audits.append(measured)
        language = open_language(self.options.language)
        for document in format.read(source):
            paragraphs = tuple(join_broken_words(each, language) for each in document.paragraphs)
            if paragraphs != document.paragraphs:
                document = replace(document, paragraphs=paragraphs)
            audit.count_document(measured, document, language)
            yield document
        if source.is_whole and not format.magic:
            audit.count_file(measured, stream.head, stream.file.tell())

    def _fail(self, name: str, fault: UnreadableError, kept: int) -> None:
        if not self.options.skip_bad:
            where = self.input.shown + name.removeprefix(self.input.name)
            raise InputError(
                f"{where}{',' if fault.line else ':'} {fault.describe()} "
                "With --skip-bad the build goes on without what it cannot read."
            ) from None
        rest = f" Documents kept from before the damage: {kept}." if kept else ""
        note(self.tally.skipped, name, fault.describe() + rest)
