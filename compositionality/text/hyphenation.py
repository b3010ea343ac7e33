"""Words that a typesetter broke at the end of a line."""

import re

from compositionality.text.language import Language

_SOFT_HYPHEN = "\u00ad"
_LONGEST_PART = 30
# In "ten- or twelve-year", the hyphen waits for a later word.
_BREAK = re.compile(
    rf"[-\u2010{_SOFT_HYPHEN}] (?<=[^\W\d_]{{2}}..)(?!(?:and|or|to) \w{{1,{_LONGEST_PART}}}-)"
    rf"(?=([^\W\d_]{{1,{_LONGEST_PART}}}))"
)
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")


def is_broken_word(joined: str, hyphen: str, language: Language) -> bool:
    """Whether the halves around a hyphen at a line's end are one word, which `joined` spells."""
    is_known = joined in language.words.closed or bool(language.morphology.analyses(joined))
    return hyphen == _SOFT_HYPHEN or is_known


def join_broken_words(text: str, language: Language) -> str:
    """Join the halves of each broken word, in a text whose line ends have become spaces.

    >>> from compositionality.text.language import open_language
    >>> join_broken_words("a well- known white ele- phant", open_language())
    'a well- known white elephant'
    """
    if "- " not in text and _SOFT_HYPHEN not in text and "\u2010" not in text:
        return text

    def joined(found: re.Match[str]) -> str:
        left = _LAST_WORD.search(text, max(found.start() - _LONGEST_PART, 0), found.start())
        spelling = f"{left[0] if left else ''}{found[1]}".lower()
        return "" if is_broken_word(spelling, found[0][0], language) else found[0]

    return _BREAK.sub(joined, text)
