"""Vertical text, as Sketch Engine, CWB and TreeTagger have it: a word and its tags to each line."""

import re
from collections.abc import Iterator

from compositionality.english.tagged_text import from_tokens, is_tag
from compositionality.formats.tables.sheets import mostly
from indexer.readers.document import Document
from indexer.readers.entities import unescape
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered, nearly_all, sample_lines

_STRUCTURE = re.compile(r"<(/?)([A-Za-z?!][-\w.:]*+)((?:\"[^\"]*+\"|[^>])*+)>")
_ID = re.compile(r"""\b(?:id|name|file|url)=["']([^"']+)""")
_WORD = re.compile(r"[^\s<>]+|[<>]")
_CHUNK_TAG = re.compile(r"O|[BI]-[A-Z]+")
# Any other tag, such as <phr> or <name>, stands inside a sentence.
_BLOCKS = frozenset({"doc", "text", "p", "s", "u", "head", "div", "item", "sentence", "paragraph"})
_NEW_DOCUMENT = "-DOCSTART-"
_LONG_SENTENCE, _LONGEST_SENTENCE = 200, 5000


def is_vertical(head: str, options: ReadOptions) -> bool:
    """Whether nearly every line has one word, and either tags beside it or a structure around."""
    lines = sample_lines(head)
    rows = [_fields(line) for line in lines if not _STRUCTURE.fullmatch(line)]
    if options.text_field or not nearly_all([bool(_WORD.fullmatch(row[0])) for row in rows]):
        return False
    tags = [any(map(_is_tag, row[1:])) for row in rows]
    structures = {tag[2].lower() for line in lines if (tag := _STRUCTURE.fullmatch(line))}
    if structures & _BLOCKS and not any(" " in line for line in lines if line[0] != "<"):
        return len(rows) > 4 or all(row[1:] for row in rows)
    # Prose has spaces too, but its lines differ in length.
    alike = [len(row) == len(rows[-1]) and not any(" " in field for field in row) for row in rows]
    return len(rows) > 1 and mostly(tags) and nearly_all(alike)


def read_vertical(source: Source) -> Iterator[Document]:
    return gathered(source, _sentences(source))


def _fields(line: str) -> list[str]:
    return line.split("\t") if "\t" in line else line.split()


def _is_tag(field: str) -> bool:
    return field.isupper() and (is_tag(field) or bool(_CHUNK_TAG.fullmatch(field)))


def _sentences(source: Source) -> Iterator[Start | str]:
    words: list[str] = []
    inside: set[str] = set()
    has_glue = b"<g/>" in source.stream.head

    def sentence() -> str:
        text = unescape("".join(words))
        words.clear()
        return text if has_glue else from_tokens(text)

    for _, line in source.text_lines():
        if tag := _STRUCTURE.fullmatch(line):
            name = tag[2].lower()
            if name == "g" and words:
                words[-1] = words[-1].rstrip()
            elif name in _BLOCKS:
                yield sentence()
                (inside.discard if tag[1] else inside.add)(name)
                if not tag[1] and (name == "doc" or (name == "text" and "doc" not in inside)):
                    yield Start(unescape(found[1]) if (found := _ID.search(tag[3])) else "")
        elif line.startswith(_NEW_DOCUMENT):
            yield from (sentence(), Start())
        elif line:
            words.append(f"{_fields(line)[0]} ")
            ends = len(words) > _LONG_SENTENCE and words[-1][0] in ".!?"
            if ends or len(words) > _LONGEST_SENTENCE:
                yield sentence()
        elif "s" not in inside:
            yield sentence()
    yield sentence()
