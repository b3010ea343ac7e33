"""Running text as the matcher reads it, with what typesetting and tokenisers part rejoined."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from compositionality.text.hyphenation import is_broken_word
from compositionality.text.language import Language
from compositionality.text.morphology import Morphology
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN, SENTENCE, tokenize

# Flags beside the tokenizer's.
SPACED_HYPHEN = 64  # As in "rags - to - riches". It may as well be a dash.
AFTER_OWNER = 128  # The word before is a plural possessive, as in "teachers' pet".

_LONGEST_GAP = 40
_HEADING_REACH = 12
_LINE_BREAK = re.compile("[\r\n]")
_LINE_END = re.compile(r"([-‐\u00ad])[ \t]*(?:\r\n?|\n)[ \t]*")
_SPACED_HYPHEN = re.compile(r" - |–")
_FULL_STOP = re.compile(r"\.[,;:]?[^\S\r\n]*(?:\r\n?|\n)?[^\S\r\n]*[(\"'‘“]?")
_INNER_END = re.compile(r"[.!?]+[\"'’”)\]],? ")
_QUOTATION_MARK = re.compile(r"\s*['\"‘’“”]\s*")


@dataclass(frozen=True)
class Tokenized:
    """Token `i` is `words[i]`, and stands in `text` from `starts[i]` to `ends[i]`."""

    text: str
    words: list[str]
    flags: list[int]
    starts: list[int]
    ends: list[int]
    language: Language

    @cached_property
    def morphology(self) -> Morphology:
        return self.language.morphology

    def __len__(self) -> int:
        return len(self.words)

    def tag(self, at: int) -> Tag:
        return self.morphology.usual_tag(self.words[at])

    def can_be(self, at: int, tag: Tag) -> bool:
        return self.morphology.lemma(self.words[at], tag) is not None

    def joins(self, at: int) -> bool:
        """Whether this word follows another with no punctuation between."""
        return 0 < at < len(self.words) and not self.flags[at] & BREAK

    def is_owner(self, at: int) -> bool:
        """Whether the word is a possessive: "her", "Anna's" or "teachers'"."""
        word, known = self.words[at], self.language.words
        if word in known.possessives or (self.joins(at + 1) and self.flags[at + 1] & AFTER_OWNER):
            return True
        ending = known.possessive_ending
        return ending is not None and word.endswith(ending) and not self.tag(at).is_function

    def follows_ampersand(self, at: int) -> bool:
        return 0 < at < len(self.words) and self.before(at).strip() == "&"

    def written(self, at: int) -> str:
        return self.text[self.starts[at] : self.ends[at]]

    def before(self, at: int) -> str:
        """What stands between this word and the one before."""
        return self.text[self.ends[at - 1] if at else 0 : self.starts[at]]

    @cached_property
    def sentences(self) -> list[range]:
        firsts = [at for at, flag in enumerate(self.flags) if flag & SENTENCE]
        return list(map(range, firsts, [*firsts[1:], len(self)]))

    @cached_property
    def clauses(self) -> list[range]:
        """The runs of words with no punctuation between."""
        firsts = [at for at in range(len(self)) if not self.joins(at)]
        return list(map(range, firsts, [*firsts[1:], len(self)]))

    def heading_of(self, at: int) -> range | None:
        """The words around this one on its line, if they are in title case."""
        sentence, first, stop = self.sentence_of(at), at, at + 1
        while first > max(sentence.start, at - _HEADING_REACH) and self._continues_line(first):
            first -= 1
        while stop < min(sentence.stop, at + _HEADING_REACH) and self._continues_line(stop):
            stop += 1
        plain = (
            self.written(each).islower() and not self.tag(each).is_function
            for each in range(first, stop)
        )
        return None if any(plain) else range(first, stop)

    def _continues_line(self, at: int) -> bool:
        return not _LINE_BREAK.search(self.before(at))

    def sentence_of(self, at: int) -> range:
        return self.sentences[bisect_right(self.sentences, at, key=lambda each: each.start) - 1]

    def between(self, start: int, end: int) -> range:
        """The tokens that these offsets touch."""
        return range(bisect_right(self.ends, start), bisect_right(self.starts, end - 1))


def read_passage(text: str, language: Language) -> Tokenized:
    r"""Cut a text into words, as they were meant.

    >>> from compositionality.text.language import open_language
    >>> read_passage("did n't see the ele-\nphant", open_language()).words
    ["didn't", 'see', 'the', 'elephant']
    """
    tokens = tokenize(text)
    passage = Tokenized(text, [], [], [], [], language)
    words, ends = passage.words, passage.ends
    rows = tokens.words, tokens.flags.tolist(), tokens.starts.tolist(), tokens.ends.tolist()
    for word, flag, start, end in zip(*rows, strict=True):
        gap = text[ends[-1] : start] if words else ""
        if gap and len(gap) < _LONGEST_GAP and (gap != " " or "'" in word):
            if whole := _rejoined(words[-1], gap, word, language):
                words[-1], ends[-1] = whole, end
                continue
            if flag & SENTENCE and _is_no_end(passage, gap, word, flag):
                flag &= ~SENTENCE
            flag = _softened(flag, language.ends_owner(words[-1], gap), gap)
        words.append(word)
        passage.flags.append(flag)
        passage.starts.append(start)
        ends.append(end)
    return passage


def _is_no_end(passage: Tokenized, gap: str, word: str, flag: int) -> bool:
    """After an abbreviation, or in `"Stop!" he said`."""
    capital = bool(flag & CAPITAL)
    if _INNER_END.fullmatch(gap):
        return not capital
    if not _FULL_STOP.fullmatch(gap):
        return False
    dotted = len(passage.words[-1]) == 1 and passage.before(len(passage) - 1) == "."
    goes_on, before = passage.language.goes_on, bool(passage.flags[-1] & CAPITAL)
    spellings = {passage.words[-1], "".join(passage.words[-1 - dotted :])}
    return gap[1] in ",;:" or any(goes_on(each, before, word, capital) for each in spellings)


def _rejoined(left: str, gap: str, right: str, language: Language) -> str | None:
    broken = _LINE_END.fullmatch(gap)
    if broken and is_broken_word(left + right, broken[1], language):
        return left + right
    return language.rejoined(left, gap, right)


def _softened(flag: int, ends_owner: bool, gap: str) -> int:
    """Some punctuation parts no phrase."""
    if flag & SENTENCE or not flag & BREAK:
        return flag
    if ends_owner:
        return flag & ~BREAK | AFTER_OWNER
    if _SPACED_HYPHEN.fullmatch(gap):
        return flag & ~(BREAK | HYPHEN) | SPACED_HYPHEN
    return flag & ~BREAK if _QUOTATION_MARK.fullmatch(gap) else flag
