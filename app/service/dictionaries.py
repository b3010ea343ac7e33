"""The dictionaries that a request may choose. It gives names, and can never name a file."""

from typing import Any

from app.service.refusals import refuse_field
from compositionality import Scorer
from compositionality.dictionaries import Dictionary, open_dictionaries
from compositionality.dictionaries.selection import among
from compositionality.errors import SettingError


def on_offer(scorer: Scorer) -> dict[str, Dictionary]:
    """The default dictionaries, and those that the service was started with."""
    opened = (*open_dictionaries(None, scorer.language), *scorer.phrasebook.dictionaries)
    return {dictionary.name: dictionary for dictionary in opened}


def opened(choices: dict[str, Any], offered: dict[str, Dictionary]) -> dict[str, Any]:
    """A request's choices, with dictionaries for their names. None leaves them to the service."""
    names = choices["dictionaries"]
    try:
        return choices | {"dictionaries": None if names is None else among(offered, names)}
    except SettingError as error:
        raise refuse_field("unknown_dictionary", str(error), "dictionaries") from None
