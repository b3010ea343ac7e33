"""The service's settings. Each is a flag of `serve` and a COMPOSITIONALITY_* variable."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from app.cli.options import flags, index_option, together, variable
from app.starter import IndexChoice
from compositionality.errors import SettingError
from compositionality.options import Filters, Job, Settings, declared, option

SCORING = ("preset", "list_length", "top_documents", "lin_level")
"""Those of `Settings` whose defaults the service sets, and a request may override."""
_SERVED = ("dictionaries", "examples", *SCORING)


@dataclass(frozen=True)
class Config(Job):
    """What `serve` is told."""

    index: IndexChoice = None
    reference: Path | None = None
    scoring: Settings = field(default_factory=Settings)
    """How a request is scored where it does not say."""
    api_key: str = option("", "Ask clients for this key. The variable keeps it out of `ps`.")
    allowed_hosts: str = option(
        "",
        "The names beside localhost that a service with no key answers to, with commas between, "
        "or *. Default: none on a loopback address, and any on another.",
    )
    cors_origins: str = option(
        "", "Origins whose pages may call the service, with commas between, or *."
    )
    request_log: bool = option(True, "Log a line for each request.")
    max_phrases: int = option(5000, "The most phrases, uses or texts in a request.", least=1)
    max_body_bytes: int = option(2 * 2**20, "The largest request body.", least=1)
    max_text_characters: int = option(200_000, "The longest text to annotate.", least=1)
    max_pending: int = option(
        128, "The requests that may wait in each queue before more get 503.", least=1
    )
    threads: int = option(2, "Threads for small requests, and as many for medium ones.", least=1)
    answer_cache_bytes: int = option(
        16 * 2**20, "Memory for repeated answers, in each worker.", least=0
    )
    client_timeout: int = option(
        30, "Seconds that a client has to send its body, or to read on in an answer.", least=1
    )
    reading_timeout: int = option(30, "Seconds that reading an uploaded file may take.", least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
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
    def from_flags(cls, **given: Any) -> "Config":
        """From the values of `config_flags`."""
        scoring = Settings(**{name: given.pop(name) for name in _SERVED})
        return cls(scoring=scoring, **given)

    @classmethod
    def from_environment(cls) -> "Config":
        """As `serve` reads the variables. An empty one is unset, as Compose passes those on."""
        command = click.command()(config_flags(lambda: None))
        try:
            return cls.from_flags(**command.make_context(None, []).params)
        except click.BadParameter as error:
            raise SettingError(f"{error.param and error.param.envvar}: {error.message}") from None

    def environment(self) -> dict[str, str]:
        """The variables that give a worker process these settings."""
        values = {name: getattr(self, name) for name in ("index", "reference", *declared(Config))}
        values |= {name: getattr(self.scoring, name) for name in _SERVED}
        values["dictionaries"] = ",".join(values["dictionaries"] or ())
        if isinstance(self.index, Path):
            # A folder may be called "none".
            values["index"] = self.index.expanduser().absolute()
        return {variable(name): "" if it is None else str(it) for name, it in values.items()}

    def host_names(self) -> list[str]:
        return self.allowed_hosts.lower().replace(",", " ").split()

    def origins(self) -> list[str]:
        return [origin.rstrip("/") for origin in self.cors_origins.replace(",", " ").split()]


config_flags = together(
    index_option, flags(Config), flags(Settings, *_SERVED), flags(Filters, "reference")
)
