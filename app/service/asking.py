"""The fields of requests, made from the library's options."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from compositionality.options import MAX_CHARACTERS, Option, declared

MAX_NUMBER = 10**12
MAX_ITEMS = 100

Term = Annotated[str, Field(max_length=MAX_CHARACTERS)]


class Asked(BaseModel):
    """The parameters of an address. A misspelt one is refused, and not ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)
    options: ClassVar[dict[str, Option]] = {}

    def choices(self) -> dict[str, Any]:
        """The job's keywords. The dictionaries are still a stranger's names: see `opened`."""
        given = {name: getattr(self, name) for name in self.options}
        return {name: tuple(it) if isinstance(it, list) else it for name, it in given.items()}


class Body(Asked):
    """Strict too, so that a number in quotes is refused."""

    model_config = ConfigDict(strict=True)


A = TypeVar("A", bound=Asked)


def with_options(job: type, *names: str, **changes: dict[str, Any]) -> Callable[[type[A]], type[A]]:
    """Gives a request the options of a job: the named ones, or all. `changes` amend some."""

    def extended(model: type[A]) -> type[A]:
        options = {
            name: replace(each, **changes.get(name, {}))
            for name, each in declared(job).items()
            if each.in_requests and (name in names or not names)
        }
        in_address = not issubclass(model, Body)
        made: dict[str, Any] = {name: _field(each, in_address) for name, each in options.items()}
        whole = create_model(model.__name__, __base__=model, __doc__=model.__doc__, **made)
        whole.options = options
        return whole

    return extended


def _field(of: Option, in_address: bool) -> tuple[Any, Any]:
    kind: Any = Term if of.value is str else of.value
    default = None if of.by_output else of.default
    if of.value in (int, float):
        most = of.request_limit or (MAX_NUMBER if of.most is None else of.most)
        ends = Field(gt=of.least, lt=most) if of.exclusive else Field(ge=of.least, le=most)
        kind = Annotated[kind, ends]
    elif of.shape == "pairs":
        kind = Annotated[dict[Term, kind], Field(max_length=of.request_limit or MAX_ITEMS)]
    elif of.shape == "list":
        longest = of.request_limit or MAX_ITEMS
        kind = Annotated[list[kind], Field(max_length=longest, fail_fast=True)]
        default = None if default is None else list(default)
    if default is None:
        kind |= None
    if in_address and of.shape == "list" and of.items != "phrases":
        kind = Annotated[kind, BeforeValidator(_split_commas)]
    return kind, Field(default, description=of.help)


def _split_commas(given: list[str] | None) -> list[str] | None:
    return list(filter(None, map(str.strip, ",".join(given or ()).split(",")))) or None
