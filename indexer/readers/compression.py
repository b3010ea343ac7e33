"""Unpacking a corpus under a ceiling on what may come out, with faults in the readers' words."""

import copy
import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from compositionality.errors import CompositionalityError
from compositionality.formats.unpacking import Compression
from indexer.readers.faults import PackingError, UnreadableError
from indexer.readers.options import MEGABYTE
from indexer.readers.streams import Read, Stream, stream_of

# Small repetitive files do pack a thousandfold, and do no harm.
ALWAYS_ALLOWED = 128 * MEGABYTE
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Budget:
    """How many bytes one input may unpack to, over all its layers."""

    def __init__(self, size: int, expansion: int) -> None:
        self.size = size
        """Of the input. It grows while the input is downloaded."""
        self._expansion, self._spent = expansion, 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > max(ALWAYS_ALLOWED, self.size * self._expansion):
            raise UnreadableError(
                f"the file unpacks to more than {self._expansion} times its size. "
                "If that is right, raise --max-expansion"
            )

    def stream(self, read: Read, packing: str) -> Stream:
        """What `read` unpacks, counted, and with its faults in our own words."""

        def counted(size: int) -> bytes:
            with unpacking(packing):
                data = read(size)
            self.spend(len(data))
            return data

        return stream_of(counted)


@contextmanager
def unpacking(packing: str) -> Iterator[None]:
    """Report a library's failure to unpack as damage."""
    try:
        yield
    except (UnreadableError, CompositionalityError):
        raise
    # Each library has error types of its own, and damaged headers provoke built-in ones too.
    except Exception as error:
        if is_full_disk(error):
            raise
        cause = " ".join(str(error).split())[:200]
        state = "cut short" if isinstance(error, EOFError) else f"damaged or cut short ({cause})"
        raise PackingError(f"the {packing} data is {state}. Copy or fetch it again") from None


def is_full_disk(error: Exception) -> bool:
    """A failure to write a temporary file is no fault of the corpus, and must not be skipped."""
    return isinstance(error, OSError) and error.errno in NO_ROOM


@contextmanager
def decompressed(stream: Stream, kind: Compression, budget: Budget) -> Iterator[Stream]:
    with ExitStack() as stack:
        with unpacking(kind.name):
            # What is unpacked ahead is counted again as it is read.
            file = stack.enter_context(kind.open(stream.file, copy.copy(budget).spend))
        # `read` would throw away what it had unpacked before it met a cut.
        yield budget.stream(file.read1, kind.name)
