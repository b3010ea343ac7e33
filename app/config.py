"""The service's settings. Each is a flag of `serve` and a COMPOSITIONALITY_* variable."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_args

import click

from compositionality.errors import SettingError
from compositionality.options import MAX_LIST_LENGTH, MAX_TOP_DOCUMENTS, Preset, Settings

POSITIVE = click.IntRange(min=1)
SCORING = ("preset", "list_length", "top_documents", "lin_level")
"""The settings that `score` and `evaluate` take too, and that a request may override."""


def variable(name: str) -> str:
    """The environment variable of a setting.

    >>> variable("max-phrases")
    'COMPOSITIONALITY_MAX_PHRASES'
    """
    return "COMPOSITIONALITY_" + name.upper().replace("-", "_")


def _setting(default: object, kind: object, summary: str) -> Any:
    return field(default=default, metadata={"type": kind, "help": summary})


@dataclass(frozen=True)
class Config:
    """One table for the flags, the variables and their help."""

    index: Path | None = _setting(  # noqa: RUF009
        None, click.Path(path_type=Path), "The index's folder. Default: the starter index."
    )
    api_key: str = _setting(
        "", click.STRING, "Ask clients for this key. The variable keeps it out of `ps`."
    )
    allowed_hosts: str = _setting(
        "",
        click.STRING,
        "The names beside localhost that a service with no key answers to, with commas between, "
        "or *. Default: none on a loopback address, and any on another.",
    )
    cors_origins: str = _setting(
        "", click.STRING, "Origins whose pages may call the service, with commas between, or *."
    )
    dictionaries: str = _setting(
        "",
        click.STRING,
        "The names or files of those to consult, with commas between, or none. Default: wordnet, "
        "idioms and whatever was added.",
    )
    examples: bool = _setting(
        True, click.BOOL, "Whether `explain` and `concordance` may quote the corpus."
    )
    request_log: bool = _setting(True, click.BOOL, "Log a line for each request.")
    max_phrases: int = _setting(5000, POSITIVE, "The most phrases, uses or texts in a request.")
    max_body_bytes: int = _setting(2 * 2**20, POSITIVE, "The largest request body.")
    max_text_characters: int = _setting(200_000, POSITIVE, "The longest text to annotate.")
    max_pending: int = _setting(
        128, POSITIVE, "The requests that may wait in each queue before more get 503."
    )
    threads: int = _setting(2, POSITIVE, "Threads for small requests, and as many for medium ones.")
    answer_cache_bytes: int = _setting(
        16 * 2**20, click.IntRange(min=0), "Memory for repeated answers, in each worker."
    )
    client_timeout: int = _setting(
        30, POSITIVE, "Seconds that a client has to send its body, or to read on in an answer."
    )
    reading_timeout: int = _setting(30, POSITIVE, "Seconds that reading an uploaded file may take.")
    preset: Preset = _setting(  # noqa: RUF009
        Settings.preset,
        click.Choice(get_args(Preset)),
        "How the ranked lists are made: from the phrase's own contexts; from its words', to the "
        "letter of Lioma and Hansen 2017 (paper); or as that with better near-synonyms "
        "(first_sense).",
    )
    list_length: int = _setting(
        Settings.list_length, click.IntRange(2, MAX_LIST_LENGTH), "The length of a ranked list."
    )
    top_documents: int = _setting(
        Settings.top_documents,
        click.IntRange(1, MAX_TOP_DOCUMENTS),
        "The documents that vote for a near-synonym.",
    )
    lin_level: float = _setting(
        Settings.lin_level,
        click.FloatRange(0, 1, min_open=True, max_open=True),
        "The confidence level of Lin's intervals.",
    )
    reference: Path | None = _setting(  # noqa: RUF009
        None,
        click.Path(path_type=Path),
        "The index of general English that terms are compared with. Default: the starter index.",
    )

    def __post_init__(self) -> None:
        self.settings()
        for name in self.host_names():
            if "/" in name or ("*" in name and name != "*"):
                raise SettingError(
                    f"{name!r} is no host's name. Give whole names such as idioms.example.org, "
                    "or * for any."
                )
        if not all("!" <= character <= "~" for character in self.api_key):
            raise SettingError(
                "The API key must fit an HTTP header: use ASCII letters, digits and "
                "punctuation, without spaces."
            )

    @classmethod
    def from_environment(cls) -> "Config":
        """An empty variable counts as unset, as Compose passes those on."""
        values = {}
        for setting in fields(cls):
            if text := os.environ.get(variable(setting.name)):
                try:
                    values[setting.name] = setting.metadata["type"].convert(text, None, None)
                except click.BadParameter as error:
                    raise SettingError(f"{variable(setting.name)}: {error.message}") from None
        return cls(**values)

    def environment(self) -> dict[str, str]:
        """The variables that give a worker process these settings."""
        values = {variable(setting.name): getattr(self, setting.name) for setting in fields(self)}
        return {name: "" if value is None else str(value) for name, value in values.items()}

    def settings(self) -> Settings:
        """How a request is scored where it does not say."""
        return Settings(examples=self.examples, **{name: getattr(self, name) for name in SCORING})

    def dictionary_names(self) -> tuple[str, ...] | None:
        return tuple(filter(None, map(str.strip, self.dictionaries.split(",")))) or None

    def host_names(self) -> list[str]:
        return self.allowed_hosts.lower().replace(",", " ").split()

    def origins(self) -> list[str]:
        return [origin.rstrip("/") for origin in self.cors_origins.replace(",", " ").split()]
