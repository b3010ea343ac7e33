"""The language that a catalogue's path tells, and the same catalogue in other languages."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

# ISO 639-1, and the longer codes that programs are commonly translated into.
_CODES = """
aa ab af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz
ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig
ii ik in io is it iu iw ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu
lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu
rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr
ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu ast ceb ckb dsb fil hsb kab yue
""".split()  # noqa: SIM905
_TAG = (
    rf"(?P<language>{'|'.join(_CODES)})(?:[-_+](?P<script>[A-Z][a-z]{{3}}))?"
    r"(?:(?:-r(?=[A-Z]{2})|[-_+])(?P<region>[A-Za-z]{2}|\d{3}))?(?:@(?P<variant>[a-z]+))?"
)
_WHOLE = re.compile(_TAG)
_FILE = re.compile(rf"(?P<before>|.*?[._-]){_TAG}(?P<after>\.\w+)")
_FOLDER = re.compile(rf"(?P<before>values-(?:b\+)?|){_TAG}(?P<after>\.lproj|)")
# The file or folder of the source language often has no tag.
_UNTAGGED_FOLDERS = {"values": ("values-", ""), "Base.lproj": ("", ".lproj")}
_FOLDERS_UP = 2


def locale(tag: str | None) -> str | None:
    """A language's tag as BCP 47 spells it, or None if this is none.

    >>> locale("pt_BR"), locale("EN-us"), locale("zh-Hans"), locale("key")
    ('pt-BR', 'en-US', 'zh-Hans', None)
    """
    tag = (tag or "").strip()
    found = _WHOLE.fullmatch(tag[:2].lower() + tag[2:])
    return found and _spelled(found)


def declared(tag: str | None) -> str | None:
    """The same, for a field that can only hold a language, however rare."""
    tag = (tag or "").strip()
    return locale(tag) or (tag if re.fullmatch(r"[a-z]{2,3}(?:[-_@][\w@-]+)?", tag) else None)


def same_language(one: str | None, other: str) -> bool:
    """
    >>> same_language("en-GB", "en"), same_language("de", "en"), same_language(None, "en")
    (True, False, False)
    """
    return one is not None and re.split("[-_@]", one)[0] == re.split("[-_@]", other)[0]


def locale_of(path: str | os.PathLike[str]) -> str | None:
    """The language that a catalogue's name or folder tells.

    >>> [locale_of(p) for p in ("app_de.arb", "values-pt-rBR/strings.xml", "fr/LC_MESSAGES/a.po")]
    ['de', 'pt-BR', 'fr']
    """
    file = Path(path)
    folders = map(_FOLDER.fullmatch, file.parent.parts[: -_FOLDERS_UP - 1 : -1])
    return next((_spelled(tag) for tag in (_FILE.fullmatch(file.name), *folders) if tag), None)


def siblings(path: str | os.PathLike[str]) -> dict[str, Path]:
    """The files that hold the same catalogue in other languages, by their language."""
    file = Path(os.path.abspath(path))
    found: dict[str, Path] = {}
    for language, other in (*_by_name(file), *_by_folder(file)):
        if other != file and other.is_file():
            found.setdefault(language, other)
    return dict(sorted(found.items()))


def _spelled(tag: re.Match[str]) -> str:
    parts = tag["language"], tag["script"], (tag["region"] or "").upper(), tag["variant"]
    return "-".join(filter(None, parts))


def _by_name(file: Path) -> Iterator[tuple[str, Path]]:
    own = _FILE.fullmatch(file.name)
    stem = own["before"][:-1] if own else file.stem
    # A template's translations are named after their language alone.
    stems, suffix = ((stem, ""), ".po") if file.suffix == ".pot" else ((stem,), file.suffix)
    for name in _names(file.parent):
        tag = _FILE.fullmatch(name)
        if tag and tag["after"] == suffix and tag["before"][:-1] in stems:
            yield _spelled(tag), file.with_name(name)


def _by_folder(file: Path) -> Iterator[tuple[str, Path]]:
    for folder in file.parents[:_FOLDERS_UP]:
        own = _FOLDER.fullmatch(folder.name)
        shape = (own["before"][:7], own["after"]) if own else _UNTAGGED_FOLDERS.get(folder.name)
        for name in _names(folder.parent) if shape else ():
            tag = _FOLDER.fullmatch(name)
            if tag and (tag["before"][:7], tag["after"]) == shape:
                yield _spelled(tag), folder.with_name(name) / file.relative_to(folder)
    if file.suffix == ".pot":
        for name in _names(file.parent):
            if language := locale(name):
                yield language, file.parent / name / "LC_MESSAGES" / f"{file.stem}.po"


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
