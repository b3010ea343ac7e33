"""A project's settings for `check`, and the files that hold them."""

import difflib
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from compositionality.errors import InputError, SettingError
from compositionality.formats.decoding import codec_name, decode
from compositionality.formats.prose import FORMATS
from compositionality.text.language import open_language

PYPROJECT = "pyproject.toml"
FILE_NAMES = ("compositionality.toml", ".compositionality.toml", PYPROJECT)
"""Within a folder, the first of these that has settings holds."""
DEFAULT_BASELINE = "compositionality-baseline.json"


@dataclass(frozen=True)
class CheckSettings:
    """Each field but `root` is a key of the settings file."""

    root: Path = field(default_factory=Path.cwd)
    """The project's folder, from which patterns and relative paths start."""
    exclude: Sequence[str] = ()
    """Patterns as in .gitignore. They hold for files that are named, too."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """The format of the files that match each pattern, whatever their names say."""
    kinds: Sequence[str] = ("idiom", "proverb")
    """The kinds of phrase that are reported."""
    accept: Sequence[str] = ()
    """Phrases that are never reported."""
    reject: Sequence[str] = ()
    """Phrases that are always reported, even in a literal use."""
    glossary: Sequence[Path] = ()
    """The team's own phrases, which are sought beside the dictionaries' whatever their kind."""
    dictionaries: Sequence[str] | None = None
    """Their names or files; None is the default ones."""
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

    def __post_init__(self) -> None:
        for format in self.formats.values():
            if format not in FORMATS:
                raise SettingError(f"formats has {format!r}: choose from {', '.join(FORMATS)}.")
        if not self.kinds:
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
    return _nearest(common) or found or CheckSettings(_repository(here))


def read_settings(file: str | os.PathLike[str]) -> CheckSettings:
    """The settings in a TOML file: its table `tool.compositionality`, or else its top level."""
    path = Path(os.path.abspath(file))
    return _parsed(_table(path) or {}, path)


def _repository(folder: Path) -> Path:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def _nearest(start: Path) -> CheckSettings | None:
    for folder in (start, *start.parents):
        for file in (folder / name for name in FILE_NAMES):
            if os.path.isfile(file) and (table := _table(file)) is not None:
                return _parsed(table, file)
        if os.path.exists(folder / ".git"):
            break
    return None


def _table(file: Path) -> dict[str, Any] | None:
    try:
        document = tomllib.loads(decode(file.read_bytes(), name=str(file)).text)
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
        case "index" | "baseline", str():
            return Path(value).expanduser()
        case "encoding" | "language", str():
            return value
        case "index" | "baseline" | "encoding" | "language", _:
            raise SettingError(f"{name} is {value!r}: give a string.")
        case "formats", dict() if all(isinstance(each, str) for each in value.values()):
            return value
        case "formats", _:
            raise SettingError('formats takes a table, such as {"*.adoc" = "text"}.')
        case "max_file_bytes", int() if value > 0 and not isinstance(value, bool):
            return value
        case "max_file_bytes", _:
            raise SettingError(f"max_file_bytes is {value!r}: give a whole number above 0.")
    known = [each.name for each in fields(CheckSettings) if each.name != "root"]
    near = difflib.get_close_matches(name, known, 1)
    remedy = f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}."
    raise SettingError(f"{name} is not a setting: {remedy}")


def _strings(name: str, value: object) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise SettingError(f"{name} is {value!r}: give a list of strings.")
    return tuple(listed)
