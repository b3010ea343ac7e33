"""Vertical text, as Sketch Engine, CWB and TreeTagger have it: a word and its tags to each line."""

import re
from collections.abc import Iterator
from itertools import pairwise

from compositionality.formats.tagged_text import is_tag
from compositionality.tables.sheets import mostly
from indexer.readers.document import Document
from indexer.readers.entities import unescape
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered, nearly_all, sample_lines
from indexer.readers.tokenized import as_written

_STRUCTURE = re.compile(r"<(/?)([A-Za-z?!][-\w.:]*+)((?:\"[^\"]*+\"|[^>])*+)>")
_STRUCTURES = re.compile(rf"(?:{_STRUCTURE.pattern} *+)++")
_COMMENT = re.compile(r"#(?:(?:begin|end) document| ?[\w.]++(?: id)? = )")
_DECLARED_COLUMNS = re.compile(r"<!-- #vrt positional-attributes: ([^>\n]*?)\bword\b")
_ID = re.compile(r"""\b(?:id|name|file|url)=["']([^"']+)""")
_WORD = re.compile(r"[^\s<>]+|[<>]\d?|<\w+>")
_CHUNK_TAG = re.compile(r"O|[BI]-[A-Z]+")
# Any other tag, such as <phr> or <name>, stands inside a sentence.
_BLOCKS = frozenset({"doc", "text", "p", "s", "u", "head", "div", "item", "sentence", "paragraph"})
_NEW_DOCUMENT = ("-DOCSTART-", "#begin document", "# newdoc")
_LONG_SENTENCE, _LONGEST_SENTENCE = 200, 5000
_LAST_WORD_COLUMN = 4
_MOST_COLUMNS = 100
_LEAST_KINDS_OF_TAG = 5


def is_vertical(head: str, options: ReadOptions) -> bool:
    """Whether nearly every line has one word, and either tags beside it or a structure around."""
    lines = sample_lines(head)
    rows = _rows(lines)
    if not nearly_all([bool(_WORD.fullmatch(row[0])) for row in rows]):
        return False
    structures = {tag[2].lower() for line in lines if (tag := _STRUCTURE.fullmatch(line))}
    if structures & _BLOCKS and nearly_all([" " not in line for line in lines if line[0] != "<"]):
        return len(rows) > 4 or all(row[1:] for row in rows)
    # Prose has spaces too, but its lines differ in length. OntoNotes' differ between sentences.
    alike = [len(row) == len(above) for above, row in pairwise(rows)]
    if options.text_field or not nearly_all(alike):
        return False
    unspaced = [not any(" " in field for field in row) for row in rows]
    column = _word_column(head, rows)
    has_words = mostly([any(map(str.isalpha, row[column])) for row in rows if row[column:]])
    is_annotated = _has_tags(rows) or ("\t" in head and _has_lemmas(rows, column))
    return has_words and is_annotated and nearly_all(unspaced)


def read_vertical(source: Source) -> Iterator[Document]:
    return gathered(source, _sentences(source))


def _rows(lines: list[str]) -> list[list[str]]:
    return [
        line.split("\t") if "\t" in line else line.split(None, _MOST_COLUMNS)
        for line in lines
        if not (_STRUCTURES.fullmatch(line) or _COMMENT.match(line))
    ]


def _has_tags(rows: list[list[str]]) -> bool:
    # In a headline of capitals, "IN" and "TO" are words.
    has_lower_case = any(field != field.upper() for row in rows for field in row)
    if mostly([any(map(_is_tag, row[1:])) for row in rows]):
        return has_lower_case
    # COCA's tags are in lower case, where a few, such as "at", could be words.
    last = [row[-1] for row in rows if row[2:]]
    return len(set(last)) >= _LEAST_KINDS_OF_TAG and 2 * sum(map(is_tag, last)) > len(rows)


def _has_lemmas(rows: list[list[str]], column: int) -> bool:
    """Whatever the tag set, most words are their own lemma."""
    return len(rows) > 4 and mostly(
        [len(row) > column + 2 and row[column].lower() in row[column + 1 :] for row in rows]
    )


def _is_tag(field: str) -> bool:
    return field.isupper() and (is_tag(field) or bool(_CHUNK_TAG.fullmatch(field)))


def _word_column(head: str, rows: list[list[str]]) -> int:
    """The first that does not number the words, tag them or name their text."""
    if declared := _DECLARED_COLUMNS.search(head):
        return len(declared[1].split())
    for column in range(min(max(map(len, rows), default=0), _LAST_WORD_COLUMN)):
        cells = [row[column] for row in rows if row[column:]]
        is_numbered = nearly_all([any(map(str.isdigit, cell)) for cell in cells])
        is_constant = nearly_all([a == b for a, b in pairwise(cells)])
        if not (is_numbered or is_constant or mostly([*map(_is_tag, cells)])):
            return column if 2 * len(cells) > len(rows) else 0
    return 0


def _spaces_part_columns(rows: list[list[str]], has_tabs: bool) -> bool:
    """Whether they do in a line without a tab. If not, such a line is one token, as "New York"."""
    if has_tabs or not mostly([len(row) > 1 for row in rows]):
        return False
    alike = [len(row) == len(above) for above, row in pairwise(rows)]
    if not (_has_tags(rows) or nearly_all(alike)):
        raise UnreadableError("its lines are not a word and its tags each. Name another --format")
    return True


def _sentences(source: Source) -> Iterator[Start | str]:
    words: list[str] = []
    inside: set[str] = set()
    head = source.head
    rows = _rows(sample_lines(head))
    has_glue, column = "<g/>" in head, _word_column(head, rows)
    is_spaced = _spaces_part_columns(rows, bool(re.search(r"\S\t++\S", head)))

    def sentence() -> Iterator[Start | str]:
        text = unescape("".join(words))
        words.clear()
        yield from [text] if has_glue else as_written(text)

    def structure(closes: str, name: str, attributes: str) -> Iterator[Start | str]:
        if name == "g" and words:
            words[-1] = words[-1].rstrip()
        elif name in _BLOCKS:
            yield from sentence()
            (inside.discard if closes else inside.add)(name)
            if not closes and (name == "doc" or (name == "text" and "doc" not in inside)):
                yield Start(unescape(found[1]) if (found := _ID.search(attributes)) else "")

    for number, line in source.text_lines():
        if not line:
            yield from () if "s" in inside else sentence()
        elif _STRUCTURES.fullmatch(line):
            for closes, name, attributes in _STRUCTURE.findall(line):
                yield from structure(closes, name.lower(), attributes)
        elif line.startswith(_NEW_DOCUMENT):
            yield from (*sentence(), Start())
        elif not _COMMENT.match(line):
            fields = line.split() if is_spaced and "\t" not in line else line.split("\t")
            if column >= len(fields):
                fault = f"a line has no word in column {column + 1}. Mend the file"
                source.reject(UnreadableError(fault, number))
                continue
            words.append(f"{fields[column]} ")
            ends = len(words) > _LONG_SENTENCE and words[-1][0] in ".!?"
            if ends or len(words) > _LONGEST_SENTENCE:
                yield from sentence()
    yield from sentence()
