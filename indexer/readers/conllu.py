"""CoNLL-U and the CoNLL formats before it: a numbered token to each line."""

from collections.abc import Iterator

from compositionality.formats.prose.conllu import Row, cells_of, parse
from compositionality.formats.tagged_text import from_tokens
from compositionality.tables.sheets import mostly
from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered, nearly_all, sample_lines


def is_conllu(head: str, options: ReadOptions) -> bool:
    rows = [cells_of(line) for line in sample_lines(head) if not line.startswith("#")]
    fits = [bool(row) and not any(" " in field for field in row) for row in rows]
    has_words = mostly([any(map(str.isalpha, row[1])) for row in rows if row])
    return not options.text_field and any(rows[:1]) and nearly_all(fits) and has_words


def read_conllu(source: Source) -> Iterator[Document]:
    return gathered(source, _sentences(source))


def _sentences(source: Source) -> Iterator[Start | str]:
    def reject(line: int) -> None:
        fault = "a line is no numbered token. Mend it, or name another --format"
        source.reject(UnreadableError(fault, line))

    for sentence in parse(source.text_lines(), reject):
        if sentence.document is not None:
            yield Start(sentence.document)
        yield sentence.text or _joined(sentence.tokens)


def _joined(tokens: list[Row]) -> str:
    spaces = [token.is_spaced for token in tokens]
    text = "".join(token.form + " " * space for token, space in zip(tokens, spaces, strict=True))
    return from_tokens(text) if all(spaces) else text
