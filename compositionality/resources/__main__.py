"""`python -m compositionality.resources` fills the cache ahead of use."""

import sys

from compositionality import resources
from compositionality.errors import ResourceError
from compositionality.resources.inventory import Fetch


def main() -> None:
    fetches: list[Fetch] = [resources.wordnet_dir, resources.starter_dir, resources.parser_dir]
    faults = []
    for outcome in resources.start_fetching([*fetches, *resources.wanted_models().values()]):
        try:
            print(outcome.result())
        except ResourceError as error:
            faults.append(str(error))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
