"""CoNLL-U and the CoNLL formats before it: a numbered token to each line."""

import re
from collections.abc import Iterator

from compositionality.english.tagged_text import from_tokens
from compositionality.formats.tables.sheets import mostly
from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered, nearly_all, sample_lines

_NUMBER = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?")
_COMMENT = re.compile(r"#\s*(newdoc|text)(?:\s+id)?\s*(?:=(.*)|$)")
_COLUMNS = 10
_GLUED = "SpaceAfter=No"


def is_conllu(head: str, options: ReadOptions) -> bool:
    rows = [_fields(line) for line in sample_lines(head) if not line.startswith("#")]
    fits = [bool(row) and not any(" " in field for field in row) for row in rows]
    has_words = mostly([any(map(str.isalpha, row[1])) for row in rows if row])
    return not options.text_field and any(rows[:1]) and nearly_all(fits) and has_words


def read_conllu(source: Source) -> Iterator[Document]:
    return gathered(source, _sentences(source))


def _fields(line: str) -> list[str]:
    """A token's line as its columns, also where an editor has turned tabs into spaces."""
    if "\t" in line:
        fields = line.split("\t")
    elif (
        len(fields := line.split(None, _COLUMNS)) != _COLUMNS
        or not fields[6].replace("_", "0").isdigit()
    ):
        return []
    return fields if len(fields) > 2 and _NUMBER.fullmatch(fields[0]) else []


def _sentences(source: Source) -> Iterator[Start | str]:
    """A sentence ends where the numbers start again, however many blank lines stand there."""
    tokens: list[list[str]] = []
    written, last, parts = "", 0, range(0)
    for line_number, line in source.text_lines():
        fields = _fields(line)
        found = _NUMBER.fullmatch(fields[0]) if fields else None
        if found and (found[2] == "." or (parts and int(found[1]) == parts[0])):
            # An empty node, or a word of the contraction above, is not in the text.
            parts = parts[found[2] != "." :]
            continue
        if tokens and (line.startswith("#") or (found and int(found[1]) <= last)):
            yield written or _joined(tokens)
            tokens, written = [], ""
        if found:
            tokens.append(fields)
            last = int(found[3] or found[1])
            parts = range(int(found[1]), last + 1) if found[3] else range(0)
        elif comment := _COMMENT.match(line):
            if comment[1] == "newdoc":
                yield Start((comment[2] or "").strip())
            else:
                written = comment[2] or ""
        elif line and not line.startswith("#"):
            fault = "a line is no numbered token. Mend it, or name another --format"
            source.reject(UnreadableError(fault, line_number))
    if tokens or written:
        yield written or _joined(tokens)


def _joined(tokens: list[list[str]]) -> str:
    words = [fields[1] + ("" if _GLUED in fields[-1] else " ") for fields in tokens]
    is_spaced = any(_GLUED in fields[-1] for fields in tokens)
    return "".join(words) if is_spaced else from_tokens("".join(words))
