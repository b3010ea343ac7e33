"""From the names that a caller gives to the dictionaries themselves."""

from collections.abc import Iterable

from compositionality.dictionaries import shipped, wordnet
from compositionality.dictionaries.base import Dictionary
from compositionality.english.lexicon import Lexicon
from compositionality.errors import SettingError

NONE = "none"
Choice = Iterable[str | Dictionary] | str | None
"""Names or dictionaries. A string may have several names with commas between."""


def open_dictionaries(choice: Choice, lexicon: Lexicon) -> tuple[Dictionary, ...]:
    """The chosen dictionaries, the most trusted first. None chooses the default ones.

    >>> from compositionality.english.lexicon import open_lexicon
    >>> [dictionary.name for dictionary in open_dictionaries("wordnet,idioms", open_lexicon())]
    ['idioms', 'wordnet']
    """
    if choice is None:
        choice = (shipped.NAME, wordnet.NAME)
    given = [name.strip() for name in choice.split(",")] if isinstance(choice, str) else choice
    opened = [_open(each, lexicon) if isinstance(each, str) else each for each in given]
    distinct = {dictionary.name: dictionary for dictionary in opened if dictionary is not None}
    return tuple(sorted(distinct.values(), key=_precedence))


def _open(name: str, lexicon: Lexicon) -> Dictionary | None:
    if name == NONE:
        return None
    if name == shipped.NAME:
        return shipped.open_shipped()
    if name == wordnet.NAME:
        return wordnet.WordNetDictionary(lexicon)
    raise SettingError(
        f"Unknown dictionary {name!r}: choose from {shipped.NAME}, {wordnet.NAME} or {NONE}."
    )


def _precedence(dictionary: Dictionary) -> tuple[int, str]:
    """A user's own meaning comes before ours, and WordNet's last."""
    return {shipped.NAME: 1, wordnet.NAME: 3}.get(dictionary.name, 0), dictionary.name


def described(dictionaries: Iterable[Dictionary]) -> str:
    """The dictionaries' part of a signature."""
    return ",".join(f"{each.name}@{each.version}" for each in dictionaries) or NONE
