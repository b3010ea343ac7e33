"""Flags, made from the library's options or by hand. Each has a COMPOSITIONALITY_* variable."""

import functools
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

import click
from click.types import OptionHelpExtra

from app.exports import metric_names
from app.starter import NO_CORPUS
from compositionality.errors import InputError
from compositionality.formats.decoding import from_system
from compositionality.options import Option, Settings, declared

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
POSITIVE = click.IntRange(min=1)


class _Text(click.ParamType[str]):
    """Words, not a file's name: read as UTF-8 whatever the locale."""

    name = "text"
    envvar_list_splitter = ","

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return from_system(value)


class _Index(click.Path):
    """Reads the word before it is a path, since `Path("./none")` forgets its dot."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value == NO_CORPUS else PATH.convert(value, param, ctx)


TEXT, INDEX = _Text(), _Index()


class _Option(click.Option):
    """Names its variable in an error, but leaves the help to state the rule once."""

    def make_metavar(self, ctx: click.Context) -> str:
        return super().make_metavar(ctx).replace("INTEGER RANGE", "N").replace("FLOAT RANGE", "X")

    def get_help_extra(self, ctx: click.Context) -> OptionHelpExtra:
        extra = super().get_help_extra(ctx)
        if self.name not in ("index", "api_key"):
            extra.pop("envvars", None)
        if extra.get("range") == "x>=1":
            del extra["range"]
        return extra


class Advising(click.Command):
    """Answers a flag that only a neighbouring command has with what to do here."""

    def __init__(self, *arguments: Any, advice: Mapping[str, str], **details: Any) -> None:
        super().__init__(*arguments, **details)
        self._advice = advice

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if advice := self._advice.get(error.option_name):
                raise click.UsageError(f"{error.message} {advice}", ctx) from None
            raise


def variable(name: str) -> str:
    """The environment variable of a setting.

    >>> variable("max-phrases")
    'COMPOSITIONALITY_MAX_PHRASES'
    """
    return "COMPOSITIONALITY_" + name.upper().replace("-", "_")


def option(flag: str, *names: str, **details: Any) -> Decorator:
    """An option that falls back on the variable of its name."""
    details.setdefault("show_default", True)
    name = flag.partition("/")[0].removeprefix("--")
    return click.option(
        flag, *names, cls=_Option, envvar=variable(name), show_envvar=True, **details
    )


def switch(name: str, summary: str, *, default: bool | None = False) -> Decorator:
    """A flag with its opposite, so that the command line can override the variable."""
    return option(
        f"--{name}/--no-{name}", default=default, show_default=bool(default), help=summary
    )


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def flags(job: type, *names: str, without: Collection[str] = ()) -> Decorator:
    """The flags of a job's options: the named ones, or all. The command gets their values."""
    chosen = (declared(job)[name] for name in names or declared(job) if name not in without)
    return together(*map(_flag, chosen))


def _flag(of: Option) -> Decorator:
    name, default = of.name.replace("_", "-"), None if of.by_output else of.default
    if of.value is bool:
        return switch(name, of.help, default=default)
    if of.items == "phrases":
        return together(terms_options(name, of.help), functools.partial(_joining_terms, of.name))
    details: dict[str, Any] = {"type": TEXT, "multiple": True, "metavar": of.metavar or "NAME,..."}
    if of.shape == "pairs":
        details["callback"] = _split_pairs
    elif of.shape == "list":
        details["callback"] = _split_commas if of.items == "files" else split_names
    else:
        shown = default not in (None, "")
        details = {"type": _type(of), "default": default, "show_default": shown}
        details["metavar"] = of.metavar
    return option(f"--{name}", help=of.help, **details)


def _type(of: Option) -> Any:
    if of.value in (int, float) and (of.least, of.most) != (None, None):
        ranged: Any = click.IntRange if of.value is int else click.FloatRange
        return ranged(of.least, of.most, min_open=of.exclusive, max_open=of.exclusive)
    if choices := get_args(of.value):
        return click.Choice(choices)
    return {str: TEXT, Path: PATH}.get(of.value, of.value)


def _joining_terms(name: str, command: Command) -> Command:
    @functools.wraps(command)
    def joined(*arguments: Any, **given: Any) -> Any:
        given[name] = terms(given[name], given.pop(f"{name}_file"))
        return command(*arguments, **given)

    return joined


def output_option(*more: str) -> Decorator:
    formats = click.Choice(["table", "json", "csv", *more])
    return option("--output", "-o", type=formats, default="table", help="The form of the results.")


def split_names(context: object, option: object, given: tuple[str, ...]) -> tuple[str, ...] | None:
    return tuple(" ".join(given).replace(",", " ").split()) or None


def _split_commas(
    context: object, option: object, given: tuple[str, ...]
) -> tuple[str, ...] | None:
    """For values that may hold spaces, as a file's name does."""
    return tuple(filter(None, map(str.strip, ",".join(given).split(",")))) or None


def _split_pairs(context: object, option: object, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [pair.partition("=") for value in given for pair in value.split(",")]
    if not all(word and substitute for word, _, substitute in pairs):
        raise click.BadParameter("write WORD=SUBSTITUTE, such as red=blue.")
    return {word: substitute for word, _, substitute in pairs}


index_option = option(
    "--index", type=INDEX, help="The index's folder, or `none`. Default: the starter index."
)
dictionaries_option = flags(Settings, "dictionaries")

table_options = together(
    option("--column", type=TEXT, help="The phrases' column: its header, or its number from 1."),
    option("--sheet", type=TEXT, help="The sheet of a workbook."),
)


def check_metrics(settings: Settings) -> None:
    """Before the starter index is built, so that a slip of the pen costs no minutes."""
    known = ["score", *metric_names(Settings())]
    for name in settings.metrics or ():
        if name not in known:
            message = f"unknown metric {name!r}: choose from {', '.join(known)}."
            raise click.BadParameter(message, param_hint="--metrics")


def terms_options(name: str, summary: str) -> Decorator:
    """A list of phrases, given one by one or in a file. `terms` joins the two."""
    return together(
        option(
            f"--{name}", type=TEXT, multiple=True, metavar="PHRASE", help=f"{summary} Repeatable."
        ),
        option(f"--{name}-file", type=PATH, help="A list of such phrases, as text or a table."),
    )


def terms(given: Iterable[str], file: Path | None) -> tuple[str, ...]:
    listed: list[str] = []
    if file:
        from compositionality.tables import read_phrases

        listed = read_phrases(read_bytes(file), name=name_of(file))
    return tuple(term for term in (*given, *listed) if term.strip())


def read_bytes(file: Path) -> bytes:
    """A file's content; `-` is standard input."""
    try:
        return sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error


def name_of(file: Path) -> str:
    return "standard input" if str(file) == "-" else TEXT.convert(file.name, None, None)
