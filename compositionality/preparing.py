"""Filling the cache ahead of use, so that it then serves read-only and without a network."""

from collections.abc import Callable, Iterator
from pathlib import Path

from compositionality import resources
from compositionality.annotation import Annotator
from compositionality.english.lexicon import open_lexicon
from compositionality.errors import CompositionalityError
from compositionality.neural.uses import open_use_model
from compositionality.phrases.phrasebook import open_phrasebook


def fill_cache() -> Iterator[Path | CompositionalityError]:
    """Fetch every resource, and make what is derived from them. Gives each folder, or its fault."""
    fetches: list[Callable[[], Path]] = [
        resources.wordnet_dir,
        resources.starter_dir,
        resources.parser_dir,
        *resources.wanted_models(in_own_cache=True).values(),
    ]
    for outcome in resources.start_fetching(fetches):
        try:
            yield outcome.result()
        except CompositionalityError as error:
            yield error
    # What is missing has just been reported, and asking for it would try the network again.
    ready = {status.name for status in resources.status() if status.ready}
    for needed, derive in ((resources.USE_ENCODER.name, open_use_model), ("WordNet", _digest)):
        try:
            if needed in ready:
                derive()
        except CompositionalityError as error:
            yield error


def _digest() -> None:
    """Make WordNet's digest, and the matcher's keys of the default dictionaries."""
    lexicon = open_lexicon()
    Annotator(lexicon, open_phrasebook(None, lexicon), None, lambda: None).warm()
