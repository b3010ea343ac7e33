"""A project's settings for `check`, and the files that hold them."""

import difflib
import os
import re
import shutil
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from compositionality import atomic
from compositionality.checking.findings import SEVERITIES
from compositionality.errors import InputError, SettingError
from compositionality.formats.decoding import codec_name, decode
from compositionality.formats.prose import FORMATS
from compositionality.options import checked_kinds
from compositionality.text.language import open_language

PYPROJECT = "pyproject.toml"
FILE_NAMES = ("compositionality.toml", ".compositionality.toml", PYPROJECT)
"""Within a folder, the first of these that has settings holds."""
DEFAULT_BASELINE = "compositionality-baseline.json"
OFF = "off"


@dataclass(frozen=True)
class Severities:
    """The table `severity`. Each value is `error`, `warning`, `suggestion` or `off`.

    A phrase's outranks a path's, and that a kind's.
    """

    kinds: Mapping[str, str] = field(default_factory=dict)
    """For each kind's phrases, but for the clear ones."""
    clear: str | None = None
    """For the idioms and proverbs that are common and plain."""
    paths: Mapping[str, str] = field(default_factory=dict)
    """For every finding in the files that match each pattern. The last match holds."""
    phrases: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        levels = (*SEVERITIES, OFF)
        given = (*self.kinds.values(), *self.paths.values(), *self.phrases.values(), self.clear)
        if wrong := [level for level in given if level not in (*levels, None)]:
            raise SettingError(f"severity has {wrong[0]!r}: choose from {', '.join(levels)}.")
        kinds = {k: level for name, level in self.kinds.items() for k in checked_kinds(name) or ()}
        object.__setattr__(self, "kinds", kinds)


@dataclass(frozen=True)
class CheckSettings:
    """Each field but `root` is a key of the settings file."""

    root: Path = field(default_factory=Path.cwd)
    """The project's folder, from which patterns and relative paths start."""
    exclude: Sequence[str] = ()
    """Patterns as in .gitignore. They hold for files that are named, too."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """The format of the files that match each pattern, whatever their names say."""
    kinds: Sequence[str] | None = None
    """The kinds that are reported. None is idioms, proverbs, and opaque phrasal verbs."""
    accept: Sequence[str] = ()
    """Phrases that are never reported."""
    reject: Sequence[str] = ()
    """Phrases that are always reported, even in a literal use."""
    glossary: Sequence[Path] = ()
    """The team's own phrases, which are sought beside the dictionaries' whatever their kind."""
    dictionaries: Sequence[str] | None = None
    """Their names or files; None is those that come with the language."""
    index: Path | None = None
    """An index, whose corpus's own idioms are found too."""
    baseline: Path | None = None
    """By default compositionality-baseline.json in `root`, if it exists."""
    language: str | None = None
    """That of all files; None tells it from each file's prose."""
    encoding: str | None = None
    """That of all files; None tells it from each file's content."""
    max_file_bytes: int = 20 * 2**20
    """A larger file is an error."""
    severity: Severities = field(default_factory=Severities)
    """How grave a finding is, by its kind, path or phrase."""

    def __post_init__(self) -> None:
        for format in self.formats.values():
            if format not in FORMATS:
                raise SettingError(f"formats has {format!r}: choose from {', '.join(FORMATS)}.")
        if self.kinds is not None and not self.kinds:
            raise SettingError("kinds is empty: name at least one, such as idiom.")
        open_language(self.language)
        if self.encoding is not None:
            codec_name(self.encoding)

    @property
    def baseline_file(self) -> Path:
        """The baseline's path, whether or not the file exists."""
        return self.root / (self.baseline or DEFAULT_BASELINE)


def find_settings(paths: Sequence[str | os.PathLike[str]] = ()) -> CheckSettings:
    """The settings of the project that holds these paths, or else the defaults.

    They are sought in the working folder and above it. If there are none, or the paths lie in
    another project, they are sought from the folder that holds all the paths.
    """
    here = Path.cwd()
    common = Path(os.path.commonpath([os.path.abspath(path) for path in paths] or [str(here)]))
    found = _nearest(here)
    if found and common.is_relative_to(found.root):
        return found
    return _nearest(common) or found or CheckSettings(repository(here) or here)


def read_settings(file: str | os.PathLike[str]) -> CheckSettings:
    """The settings in a TOML file: its table `tool.compositionality`, or else its top level."""
    path = Path(os.path.abspath(file))
    return _parsed(_table(path) or {}, path)


def overridden(settings: CheckSettings, **given: Any) -> CheckSettings:
    """What is given adds to the lists of phrases and glossaries, and replaces the rest."""
    accept, reject = given.pop("accept", ()), given.pop("reject", ())
    if isinstance(accept, str) or isinstance(reject, str):
        raise SettingError('accept and reject take a list of phrases, such as ["red tape"].')
    if accept or reject:
        given["accept"] = (*(each for each in settings.accept if each not in reject), *accept)
        given["reject"] = (*(each for each in settings.reject if each not in accept), *reject)
    given["glossary"] = (*settings.glossary, *given.get("glossary", ()))
    return replace(settings, **given)


def add_accepted(folder: Path, phrase: str) -> Path:
    """Add to `accept` in the folder's settings, which keep their comments, and return that file."""
    import tomlkit

    file = next(_files_in(folder), (folder / FILE_NAMES[0],))[0]
    try:
        content = file.read_bytes() if file.exists() else b""
        document = tomlkit.parse(decode(content).text)
        table = document.get("tool", {}).get("compositionality", document)
        if isinstance(accepted := table.get("accept", []), str) or "accept" not in table:
            table["accept"] = [*dict.fromkeys([*_strings("accept", accepted), phrase])]
        elif phrase not in accepted:
            accepted.append(phrase)
        text = tomlkit.dumps(document)
        text = re.sub(r"\r?\n", "\r\n", text) if b"\r\n" in content else text
        real = file.resolve() if file.exists() else file
        with atomic.replacing(real) as partial:
            partial.write_bytes(text.encode())
            if content:
                shutil.copymode(real, partial)
    except OSError as error:
        raise SettingError(f"Cannot write {file}: {error.strerror}.") from None
    return file


def repository(folder: Path) -> Path | None:
    """The top of the one that holds the folder."""
    return next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), None)


def settings_in(folder: Path) -> CheckSettings | None:
    return next((_parsed(table, file) for file, table in _files_in(folder)), None)


def _files_in(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    for file in (folder / name for name in FILE_NAMES):
        if os.path.isfile(file) and (table := _table(file)) is not None:
            yield file, table


def _nearest(start: Path) -> CheckSettings | None:
    for folder in (start, *start.parents):
        if found := settings_in(folder):
            return found
        if os.path.exists(folder / ".git"):
            break
    return None


def _table(file: Path) -> dict[str, Any] | None:
    try:
        text = decode(file.read_bytes(), name=str(file)).text
        # Another tool's may be a template or a test's fixture, and no valid TOML.
        if file.name == PYPROJECT and "compositionality" not in text:
            return None
        document = tomllib.loads(text)
    except OSError as error:
        raise SettingError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise SettingError(f"{file} is not valid TOML: {error}. Mend it.") from None
    tools = document.get("tool")
    if isinstance(tools, dict) and isinstance(tools.get("compositionality"), dict):
        return dict(tools["compositionality"])
    return None if file.name == PYPROJECT else document


def _parsed(table: Mapping[str, Any], file: Path) -> CheckSettings:
    try:
        names = {key: key.replace("-", "_") for key in table}
        values = {names[key]: _value(names[key], table[key], file.parent) for key in table}
        return CheckSettings(file.parent, **values)
    except SettingError as error:
        raise SettingError(f"In {file}, {error}") from None


def _value(name: str, value: object, root: Path) -> Any:
    match name, value:
        case "exclude" | "kinds" | "accept" | "reject", _:
            return _strings(name, value)
        case "glossary", _:
            return tuple(map(Path, _strings(name, value)))
        case "dictionaries", _:
            listed = _strings(name, value)
            return tuple(str(root / each) if (root / each).is_file() else each for each in listed)
        case "index", "none":
            return None
        case "index" | "baseline", str():
            return Path(value).expanduser()
        case "encoding" | "language", str():
            return value
        case "index" | "baseline" | "encoding" | "language", _:
            raise SettingError(f"{name} is {value!r}: give a string.")
        case "formats", dict() if all(isinstance(each, str) for each in value.values()):
            return value
        case "formats", _:
            raise SettingError('formats takes a table, such as {"*.wiki" = "text"}.')
        case "severity", _:
            return _severities(value)
        case "max_file_bytes", int() if value > 0 and not isinstance(value, bool):
            return value
        case "max_file_bytes", _:
            raise SettingError(f"max_file_bytes is {value!r}: give a whole number above 0.")
    known = [each.name for each in fields(CheckSettings) if each.name != "root"]
    near = difflib.get_close_matches(name, known, 1)
    remedy = f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}."
    raise SettingError(f"{name} is not a setting: {remedy}")


def _severities(value: object) -> Severities:
    tables = ("kinds", "paths", "phrases")
    if not isinstance(value, dict) or not all(
        isinstance(each, str) if name == "clear" else name in tables and isinstance(each, dict)
        for name, each in value.items()
    ):
        raise SettingError(
            "severity takes `clear`, and the tables `kinds`, `paths` and `phrases`, as in "
            'severity.kinds = {idiom = "warning"}.'
        )
    return Severities(**value)


def _strings(name: str, value: object) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise SettingError(f"{name} is {value!r}: give a list of strings.")
    return tuple(listed)
