"""Where a format's reader hands in what it finds."""

import re

from compositionality.formats.prose import inline
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.passages import Comment, Keys, Passage

_LETTER = re.compile(r"[^\W\d_]")
_BLANK_LINE = re.compile(r"(?:(?>\r\n?|\n)[^\S\r\n]*+){2,}+|\Z")


class Collector:
    """Takes out what is no prose in any format, such as addresses, and keeps the rest."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.comments: list[Comment] = []

    def paragraph(self, excerpt: Excerpt) -> None:
        """Text whose markup a parser has already taken out."""
        if _LETTER.search(excerpt.text):
            self._keep(inline.without_names(inline.without_placeholders(excerpt)), ())

    def message(self, excerpt: Excerpt, key: str) -> None:
        """A program's string, which may hold tags. One without a space is a name, not prose."""
        if len(excerpt.text.split(None, 1)) > 1 or excerpt.text[:1].isupper():
            self.text(excerpt, ((0, key),) if key else (), names=False)

    def text(self, excerpt: Excerpt, keys: Keys = (), *, names: bool = True) -> None:
        """Text of no stated format. Unless `names`, such as `red_tape` are taken for code."""
        plain, comments = inline.without_markup(excerpt)
        for comment in comments:
            self.comment(comment)
        plain = inline.without_placeholders(plain)
        if not names:
            plain = inline.without_names(plain)
        start = 0
        for blank in _BLANK_LINE.finditer(plain.text):
            self._keep(plain.cut(start, blank.start()), keys)
            start = blank.end()

    def verbatim(self, excerpt: Excerpt, key: str) -> None:
        """A sentence of a corpus, in which nothing is markup."""
        self._keep(excerpt, ((0, key),))

    def comment(self, excerpt: Excerpt) -> None:
        if excerpt.text.strip():
            excerpt = _stripped(excerpt)
            self.comments.append(Comment(excerpt.text, *excerpt.span(0, len(excerpt.text))))

    def _keep(self, excerpt: Excerpt, keys: Keys) -> None:
        if _LETTER.search(excerpt.text):
            self.passages.append(Passage(_stripped(excerpt), keys))


def _stripped(excerpt: Excerpt) -> Excerpt:
    text = excerpt.text
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    return excerpt if end - start == len(text) else excerpt.cut(start, end)


def read_text(source: Excerpt, found: Collector) -> None:
    """Plain text has no grammar of its own."""
    found.text(source)
