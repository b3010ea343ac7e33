"""Where a format's reader hands in what it finds."""

import re
from collections.abc import Hashable, Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from compositionality.formats.prose import inline, message_syntax, quoting
from compositionality.formats.prose.excerpts import THING, Excerpt
from compositionality.formats.prose.locales import same_language
from compositionality.formats.prose.passages import Comment, Keys, Passage
from compositionality.formats.prose.quoting import Quote

UNKNOWN_LANGUAGE = "und"

Parsed = MutableMapping[Hashable, Any]
"""What a parser made of each paragraph, kept from one version of a text for the next."""

_LETTER = re.compile(r"[^\W\d_]")
_BLANK_LINE = re.compile(r"(?:(?>\r\n?|\n)[^\S\r\n]*+){2,}+|\Z")


@dataclass(frozen=True)
class Version:
    """A message in one language. It has several forms if it has plurals."""

    language: str | None
    forms: Sequence[Excerpt]
    quotes: tuple[Quote, ...] = ()
    is_source: bool = False
    """Whether other languages' files repeat it, although this one may let it be reworded."""

    @property
    def text(self) -> str:
        return " | ".join(filter(None, map(_as_written, self.forms)))


@dataclass
class Collector:
    """Takes out what is no prose in any format, such as addresses, and keeps the rest."""

    wanted: str = "en"
    """The language to read, where a file has several."""
    named_language: str | None = None
    """The language that the file's path tells."""
    in_folder: bool = False
    parsed: Parsed | None = None
    language: str | None = None
    passages: list[Passage] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    messages: dict[str, str] = field(default_factory=dict)
    fixed: list[tuple[int, int]] = field(default_factory=list)
    passed_over: list[tuple[int, int]] = field(default_factory=list)
    _quoting: tuple[Quote, ...] = ()
    _has_wanted: bool = False

    @contextmanager
    def quoted(self, *quotes: Quote) -> Iterator[None]:
        """What is handed in meanwhile stands within this syntax, too."""
        outer, self._quoting = self._quoting, (*quotes, *self._quoting)
        try:
            yield
        finally:
            self._quoting = outer

    def paragraph(self, excerpt: Excerpt, *quotes: Quote) -> None:
        """Text whose markup a parser has already taken out."""
        if _LETTER.search(excerpt.text):
            self._keep(inline.without_names(inline.without_placeholders(excerpt)), (), quotes)

    def message(self, excerpt: Excerpt, key: str, *quotes: Quote, id: str | None = None) -> None:
        """A program's string, in a file of one language."""
        id = key if id is None else id
        if text := _as_written(excerpt):
            self.messages[id] = text
        self._message(excerpt, key, quotes, message_id=id)

    def versions(
        self, key: str, source: Version, targets: Sequence[Version], id: str | None = None
    ) -> None:
        """A message with its translations. That in the wanted language is read, or the source."""
        id = key if id is None else id
        filled = [target for target in targets if target.text]
        own = [target for target in filled if same_language(target.language, self.wanted)]
        # British English may be a translation of English, and is the same message to a reader.
        exact = [target for target in own if target.language in (self.wanted, source.language)]
        is_other = not same_language(source.language, self.wanted)
        read = (exact or (own if is_other or source.language is None else []) or [source])[0]
        if read is not source or not is_other or not targets:
            self.messages[id] = read.text
        if same_language(read.language, self.wanted):
            self.language, self._has_wanted = read.language, True
        elif not self._has_wanted:
            self.language = read.language
        others = [each for each in filled if each is not read]
        if read is not source and source.language and is_other:
            others.append(source)
        about = {
            "message_id": id,
            "translations": {each.language or UNKNOWN_LANGUAGE: each.text for each in others},
            "is_source": read.is_source or quoting.never in read.quotes,
        }
        for form in read.forms:
            self._message(form, key, read.quotes, **about)

    def text(self, excerpt: Excerpt, keys: Keys = (), *quotes: Quote, names: bool = True) -> None:
        """Text of no stated format. Unless `names`, such as `red_tape` are taken for code."""
        plain = inline.without_placeholders(self._without_markup(excerpt))
        self._split(plain if names else inline.without_names(plain), keys, quotes)

    def verbatim(self, excerpt: Excerpt, key: str) -> None:
        """A sentence of a corpus, in which nothing is markup."""
        self._keep(excerpt, ((0, key),), ())

    def comment(self, excerpt: Excerpt) -> None:
        if excerpt.text.strip():
            excerpt = excerpt.stripped()
            self.comments.append(Comment(excerpt.text, *excerpt.span(0, len(excerpt.text))))

    def fix(self, excerpt: Excerpt) -> None:
        """Notes that something refers to these words, so that they are never reworded."""
        self.fixed.append(excerpt.span(0, len(excerpt.text)))

    def _message(self, excerpt: Excerpt, key: str, quotes: Sequence[Quote], **about: Any) -> None:
        """One without a space is a name, not prose."""
        if len(excerpt.text.split(None, 1)) > 1 or excerpt.text[:1].isupper():
            doubles = message_syntax.doubles_apostrophes(excerpt.text)
            inner = (quoting.message, *[quoting.doubled_apostrophes] * doubles)
            plain = self._without_markup(message_syntax.without_syntax(excerpt))
            plain = message_syntax.without_accelerator(inline.without_placeholders(plain))
            keys = ((0, key),) if key else ()
            self._split(inline.without_names(plain), keys, (*inner, *quotes), **about)

    def _without_markup(self, excerpt: Excerpt) -> Excerpt:
        plain, comments = inline.without_markup(excerpt)
        for comment in comments:
            self.comment(comment)
        return plain

    def _split(self, plain: Excerpt, keys: Keys, quotes: Sequence[Quote], **about: Any) -> None:
        start = 0
        for blank in _BLANK_LINE.finditer(plain.text):
            self._keep(plain.cut(start, blank.start()), keys, quotes, **about)
            start = blank.end()

    def _keep(self, excerpt: Excerpt, keys: Keys, quotes: Sequence[Quote], **about: Any) -> None:
        if _LETTER.search(excerpt.text):
            quotes = (*quotes, *self._quoting)
            self.passages.append(Passage(excerpt.stripped(), keys, quoting=quotes, **about))


def _as_written(message: Excerpt) -> str:
    return " ".join(message.text.replace(THING, "…").split())


def read_text(source: Excerpt, found: Collector) -> None:
    """Plain text has no grammar of its own."""
    found.text(source)
