"""`python -m compositionality.resources` fills the cache ahead of use."""

import sys

from compositionality.errors import CompositionalityError
from compositionality.preparing import fill_cache


def main() -> None:
    faults = []
    for outcome in fill_cache():
        if isinstance(outcome, CompositionalityError):
            faults.append(str(outcome))
        else:
            print(outcome)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
