"""`compositionality download`."""

from collections.abc import Callable
from pathlib import Path

import click

from app.cli.terminal import show
from compositionality import resources
from compositionality.errors import CompositionalityError, ResourceError
from compositionality.resources import installation

FOR_TEXTS = ("wordnet", "models")
NAMES = (*FOR_TEXTS, "starter", "parser")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def download(names: tuple[str, ...]) -> None:
    """Fill the cache ahead of use, so that it then serves read-only and without a network.

    It fetches what is missing or damaged, and makes what is otherwise made on first use. With no
    name it gets all that this distribution uses. `check`, `annotate` and `judge` need only
    `wordnet` and `models`.

    \b
      compositionality download
      compositionality download wordnet models
    """
    models = resources.wanted_models()
    if resources.USE_ENCODER.name in models:
        models[resources.USE_ENCODER.name] = _model_of_uses
    jobs: dict[str, list[Callable[[], Path]]] = {
        "wordnet": [_wordnet],
        "models": list(models.values()),
        "starter": [resources.starter_dir],
        "parser": [resources.parser_dir],
    }
    names = names or (FOR_TEXTS if installation.is_light() else NAMES)
    faults = []
    wanted = (job for name in NAMES if name in names for job in jobs[name])
    for outcome in resources.start_fetching(wanted):
        try:
            show(str(outcome.result()))
        except CompositionalityError as error:
            faults.append(str(error))
    if faults:
        raise ResourceError("\n  ".join(faults))


def _wordnet() -> Path:
    """With its digest, and the matcher's keys of the default dictionaries."""
    from compositionality.matching.phrasebook import open_phrasebook
    from compositionality.text.language import open_language

    folder = resources.wordnet_dir()
    open_phrasebook(None, open_language()).look_up("red tape")
    return folder


def _model_of_uses() -> Path:
    from compositionality.neural.uses import open_use_model

    folder = resources.wanted_models()[resources.USE_ENCODER.name]()
    open_use_model().load()
    return folder
