"""The dictionaries that a request may choose. It gives names, and can never name a file."""

from collections.abc import Sequence

from app.service.schemas import refuse_field
from compositionality import Scorer
from compositionality.dictionaries import Dictionary, open_dictionaries
from compositionality.dictionaries.selection import NONE


def on_offer(scorer: Scorer) -> dict[str, Dictionary]:
    """The default dictionaries, and those that the service was started with."""
    opened = (*open_dictionaries(None, scorer.lexicon), *scorer.phrasebook.dictionaries)
    return {dictionary.name: dictionary for dictionary in opened}


def chosen(
    offered: dict[str, Dictionary], names: Sequence[str] | None
) -> tuple[Dictionary, ...] | None:
    """None leaves the choice to the service."""
    if names is None:
        return None
    if unknown := [name for name in names if name != NONE and name not in offered]:
        choices = ", ".join([*offered, NONE])
        message = f"This service has no dictionary {unknown[0]!r}. Choose from {choices}."
        raise refuse_field("unknown_dictionary", message, "dictionaries")
    return tuple(offered[name] for name in names if name != NONE)
