"""From the names and files that a caller gives to the dictionaries themselves."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from compositionality.dictionaries import added, shipped, wordnet
from compositionality.dictionaries.base import Dictionary
from compositionality.dictionaries.glossary import open_glossary
from compositionality.errors import SettingError
from compositionality.text.language import Language, open_language

NONE, WIKTIONARY = "none", "wiktionary"
Choice = Iterable[str | os.PathLike[str] | Dictionary] | str | os.PathLike[str] | None
"""Names, glossaries' files or dictionaries. A string may have several with commas between."""

_RANKS = {shipped.NAME: 2, WIKTIONARY: 3, wordnet.NAME: 4}


def default_names(language: Language | None = None) -> list[str]:
    """Ours, WordNet and whatever was added, the most trusted first."""
    names = {*open_language(language).dictionaries(), *added.names()}
    return sorted(names, key=lambda name: (_RANKS.get(name, 0), name))


def open_dictionaries(
    choice: Choice = None, language: Language | None = None
) -> tuple[Dictionary, ...]:
    """Open the chosen dictionaries, and return them with the most trusted first.

    `choice` holds names, glossaries' files or dictionaries, and None chooses the default ones.
    Since a string may name a file, do not pass on a stranger's. `language` is English by default.

    >>> [dictionary.name for dictionary in open_dictionaries("wordnet,idioms")]
    ['idioms', 'wordnet']
    """
    if choice is None:
        choice = default_names(language)
    elif isinstance(choice, str):
        choice = [name.strip() for name in choice.split(",")]
    elif isinstance(choice, os.PathLike):
        choice = [choice]
    opened = (_open(each, language) for each in choice if each != NONE)
    # Two folders may each have a glossary.csv.
    distinct = {(dictionary.name, dictionary.version): dictionary for dictionary in opened}
    return tuple(sorted(distinct.values(), key=_precedence))


def among(offered: Mapping[str, Dictionary], names: Iterable[str]) -> tuple[Dictionary, ...]:
    """The named ones of some open dictionaries. No name can make this read a file."""
    wanted = [name for name in names if name != NONE]
    if unknown := [name for name in wanted if name not in offered]:
        choices = ", ".join([*offered, NONE])
        raise SettingError(f"There is no dictionary {unknown[0]!r}. Choose from {choices}.")
    return tuple(offered[name] for name in wanted)


def _open(choice: str | os.PathLike[str] | Dictionary, language: Language | None) -> Dictionary:
    if isinstance(choice, os.PathLike):
        return open_glossary(Path(choice))
    if not isinstance(choice, str):
        if not hasattr(choice, "look_up"):
            raise SettingError(f"dictionaries has {choice!r}: give a name or a glossary's file.")
        return choice
    if own := open_language(language).dictionaries().get(choice):
        return own()
    if dictionary := added.open_added(choice):
        return dictionary
    if os.path.exists(file := os.path.expanduser(choice)) and not os.path.isdir(file):
        return open_glossary(Path(file))
    if choice == WIKTIONARY:
        raise SettingError(
            f"Wiktionary has not been added. Run: compositionality dictionary add {WIKTIONARY}"
        )
    raise SettingError(
        f"Unknown dictionary {choice!r}: choose from {', '.join(default_names(language))} or "
        f"{NONE}, or name a glossary's file."
    )


def _precedence(dictionary: Dictionary) -> tuple[int, str]:
    """A glossary's file, then the added glossaries, ours, Wiktionary, and WordNet last."""
    rank = _RANKS.get(dictionary.name, int(isinstance(dictionary, added.AddedDictionary)))
    return rank, dictionary.name


def described(dictionaries: Iterable[Dictionary]) -> str:
    """The dictionaries' part of a signature."""
    return ",".join(f"{each.name}@{each.version}" for each in dictionaries) or NONE
