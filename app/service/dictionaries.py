"""The dictionaries that a request may choose. It gives names, and can never name a file."""

from collections.abc import Sequence

from app.service.schemas import refuse_field
from compositionality import Scorer
from compositionality.dictionaries import Dictionary, open_dictionaries
from compositionality.dictionaries.selection import among
from compositionality.errors import SettingError


def on_offer(scorer: Scorer) -> dict[str, Dictionary]:
    """The default dictionaries, and those that the service was started with."""
    opened = (*open_dictionaries(None, scorer.language), *scorer.phrasebook.dictionaries)
    return {dictionary.name: dictionary for dictionary in opened}


def chosen(
    offered: dict[str, Dictionary], names: Sequence[str] | None
) -> tuple[Dictionary, ...] | None:
    """None leaves the choice to the service."""
    if names is None:
        return None
    try:
        return among(offered, names)
    except SettingError as error:
        raise refuse_field("unknown_dictionary", str(error), "dictionaries") from None
