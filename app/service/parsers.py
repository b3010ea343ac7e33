"""What runs in the process that reads uploads. It starts quickly, as it imports no web library."""

import contextlib
import io
import signal
import traceback
import zipfile
from multiprocessing.connection import Connection
from typing import Any

from compositionality.errors import CompositionalityError, InputError
from compositionality.formats.not_text import ZIP, kind_of
from compositionality.formats.prose import Extraction, extract
from compositionality.tables import PhraseList, TooLargeError, read_phrase_list

MARKUP = 5
"""A file of text may have this many bytes for each character that the limit on its prose allows."""
WORD_MARKUP = 50
"""The same for the XML within a Word document."""


class TooLongError(InputError):
    """A document is past one of the limits on its size."""


def read_document(content: bytes, name: str, format: str | None, characters: int) -> Extraction:
    """The prose of a file that may have so many characters of it."""
    _check_markup(content, name, characters)
    file = extract(content, name=name, format=format)
    if sum(len(passage.text) for passage in file.passages) > characters:
        raise TooLongError(f"{name} has over {characters:,} characters of prose. Send it in parts.")
    return file


def read_list(content: bytes, characters: int, name: str, **choices: Any) -> PhraseList:
    """A table whose cells may hold so many characters. A workbook stores a repeated text once."""
    found = read_phrase_list(content, name=name, **choices)
    if sum(len(cell) for row in found.rows for cell in row) > characters:
        raise TooLargeError(f"{name} has over {characters:,} characters. Send it in parts.")
    return found


def _check_markup(content: bytes, name: str, characters: int) -> None:
    size, limit = len(content), MARKUP * characters
    if kind_of(content) not in (None, ZIP):
        return
    if ZIP.opens(content):
        size, limit = 0, WORD_MARKUP * characters
        # The reader of Word documents says what is wrong with a damaged one.
        with contextlib.suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(p.file_size for p in archive.infolist() if p.filename.endswith(".xml"))
    if size > limit:
        raise TooLongError(f"{name} has over {limit:,} bytes of text and markup. Send it in parts.")


def answer(service: Connection) -> None:
    """Calls each function that arrives, and sends back its result or its error."""
    # Ctrl-C reaches every process of the terminal, and the service ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            read = service.recv()
            try:
                service.send(read())
            except CompositionalityError as error:
                service.send(error)
            except RecursionError:
                service.send(InputError("The file is nested too deeply."))
            except Exception:
                service.send(RuntimeError(traceback.format_exc()))
