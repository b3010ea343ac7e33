"""The starter corpus: ten of NLTK's corpora and WordNet's glosses, as natural text."""

import html
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from compositionality import resources
from compositionality.errors import InputError
from compositionality.formats.tagged_text import detokenize
from indexer.readers.document import Document, field_paragraphs, wrapped_paragraphs

NOTICE = (
    "The starter corpus is NLTK's. Its Brown part is for non-commercial use only and its Reuters "
    "part (Reuters-21578, Distribution 1.0) for research only: for any other use, index a corpus "
    "of your own."
)
# Longer texts are cut to the length of a news feature, since "in the same document" is evidence.
_LONGEST_WORDS = 3000
_PART_WORDS = 1000

# Some speeches were saved with Big5's punctuation, which no one decoder reads with the rest.
_BIG5 = {b"\xa1\xa6": b"'", b"\xa1\xa7": b'"', b"\xa1\xa8": b'"', b"\xa1X": b"--"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BROWN_TAG = re.compile(r"/[^/\s]+(?!\S)")
_MASC_TAG = re.compile(r"_[^_\s]+(?!\S)")
_VERSE_NUMBER = re.compile(r"\b\d+:\d+ ")


def starter_files() -> list[Path]:
    """One file for each corpus, fetched if need be. Prints the terms of use on stderr."""
    print(NOTICE, file=sys.stderr)
    folder = resources.starter_dir()
    return [folder / f"{corpus.name}.zip" for corpus in resources.CORPORA]


def read_starter(path: Path) -> Iterator[Document]:
    """The documents of one of `starter_files`. Their collection is the corpus's name."""
    collection = path.stem
    try:
        with zipfile.ZipFile(path) as archive:
            for member in sorted(archive.namelist()):
                texts = _READERS[collection](_decode(archive.read(member)))
                parts = [part for text in texts for part in _cut(text)]
                name = f"{collection}/{member.removesuffix('.txt')}"
                for number, part in enumerate(parts, 1):
                    yield Document(f"{name}#{number}" if parts[1:] else name, part, collection)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is damaged ({error}). Delete it, and the next build fetches it again."
        ) from error


def _decode(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        for sign, plain in _BIG5.items():
            data = data.replace(sign, plain)
        text = data.decode("cp1252", "replace")
    return _CONTROL.sub(" ", text.replace("\r\n", "\n"))


def _cut(paragraphs: list[str]) -> Iterator[tuple[str, ...]]:
    """Cut a long text between paragraphs, into parts of about equal length."""
    lengths = [paragraph.count(" ") + 1 for paragraph in paragraphs]
    total = sum(lengths)
    parts = total // _PART_WORDS if total > _LONGEST_WORDS else 1
    start, words, done = 0, 0, 0
    for end, length in enumerate(lengths, 1):
        words += length
        if words * parts // total > done:
            yield tuple(paragraphs[start:end])
            start, done = end, words * parts // total


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]


def _news(text: str) -> Iterable[list[str]]:
    """A blank line ends a story."""
    return map(_lines, re.split(r"\n\s*\n", text))


def _book(text: str) -> Iterable[list[str]]:
    return [wrapped_paragraphs(_VERSE_NUMBER.sub("", text))]


def _speech(text: str) -> Iterable[list[str]]:
    return [field_paragraphs(text)]


def _postings(text: str) -> Iterable[list[str]]:
    return [_lines(text)]


def _sentences(text: str) -> Iterable[list[str]]:
    """A tokenized sentence to a line."""
    return [list(map(detokenize, _lines(text)))]


def _brown(text: str) -> Iterable[list[str]]:
    # Brown doubles these marks at the end of a sentence.
    text = re.sub(r"([;?!:])(( ''| \))*) \1", r"\1\2", _BROWN_TAG.sub("", text))
    return [list(map(detokenize, wrapped_paragraphs(text)))]


def _masc(text: str) -> Iterable[list[str]]:
    # The tag tells a hyphen inside a word from a dash.
    text = text.replace("-_- -_-", "--").replace("-_-", "\0")
    text = _MASC_TAG.sub("", text).replace(" \0 ", "-").replace("\0", "-")
    return _sentences(re.sub(r"- (?<=\w- )", "-", text))


def _reuters(text: str) -> Iterable[list[str]]:
    """A headline, then wrapped lines, of which an indented one opens a paragraph."""
    headline, _, body = html.unescape(text).partition("\n")
    return [wrapped_paragraphs(f"{headline}\n\n" + re.sub(r"\n {4,}", "\n\n", body))]


def _glosses(text: str) -> Iterable[list[str]]:
    """Each definition and example is a paragraph. Only WordNet's data files have any.

    The words defined are left out: a dictionary's headword is no use of a phrase.
    """
    glosses = re.findall(r"^\d{8} [^|\n]*\| (.*)", text, re.MULTILINE)
    pieces = (piece.strip(" ;:,") for gloss in glosses for piece in gloss.split('"'))
    return [[piece for piece in pieces if piece]]


_READERS: dict[str, Callable[[str], Iterable[list[str]]]] = {
    "abc": _news,
    "brown": _brown,
    "europarl_raw": _sentences,
    "gutenberg": _book,
    "inaugural": _speech,
    "masc_tagged": _masc,
    "movie_reviews": _sentences,
    "reuters": _reuters,
    "state_union": _speech,
    "webtext": _postings,
    "wordnet": _glosses,
}
