"""From a file to its bytes and its prose, or to the reason why it has none."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext

from compositionality.checking import files
from compositionality.checking.files import File
from compositionality.checking.findings import FileNotice
from compositionality.errors import InputError, SettingError
from compositionality.formats.prose import FORMATS, Extraction, NoDocumentError, extract
from compositionality.formats.prose.collector import Parsed
from compositionality.text.language import DEFAULT

NO_DOCUMENT = "no_document"
_CHUNK_BYTES = 1 << 20


def content_of(file: File) -> bytes | FileNotice:
    limit, is_piped = file.project.settings.max_file_bytes, file.path == files.STANDARD_INPUT
    try:
        with nullcontext(sys.stdin.buffer) if is_piped else open(file.path, "rb") as stream:
            content = b"".join(_chunks(stream.read, limit))
    except OSError as error:
        return files.unreadable(file.name, error)
    return too_large(file, content) or content


def too_large(file: File, content: bytes | str) -> FileNotice | None:
    if len(content) <= (limit := file.project.settings.max_file_bytes):
        return None
    said = f"{_title(file)} has over {limit:,} bytes. Split or exclude it, or raise max_file_bytes."
    # So large a .json or .csv that nobody asked for is data.
    is_data = not file.named and file.format and FORMATS[file.format].shared
    return FileNotice(file.name, NO_DOCUMENT if is_data else "too_large", said)


def prose_of(
    file: File, content: bytes | str, language: str | None = None, parsed: Parsed | None = None
) -> Extraction | FileNotice:
    settings, name = file.project.settings, _title(file)
    try:
        return extract(
            content,
            name=name,
            format=file.format,
            encoding=settings.encoding,
            language=language or settings.language or DEFAULT,
            in_folder=not file.named,
            parsed=parsed,
        )
    except NoDocumentError as error:
        return FileNotice(file.name, NO_DOCUMENT, str(error))
    except InputError as error:
        return FileNotice(file.name, "bad_content", str(error))
    except SettingError:
        raise
    except Exception as error:
        # A parser's slip on one file must not cost the findings of all the others.
        message = f"{name} made its parser fail ({error!r}). Give `text` as its format."
        return FileNotice(file.name, "parser_failed", message)


def _title(file: File) -> str:
    return "standard input" if file.name == files.STANDARD_INPUT else file.name


def _chunks(read: Callable[[int], bytes], limit: int) -> Iterator[bytes]:
    """Stops once past the limit, without setting that much memory aside for a short file."""
    while limit >= 0 and (chunk := read(_CHUNK_BYTES)):
        limit -= len(chunk)
        yield chunk
