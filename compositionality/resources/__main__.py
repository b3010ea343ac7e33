"""`python -m compositionality.resources` fills the cache ahead of use."""

import sys

from compositionality import resources
from compositionality.errors import ResourceError

faults = []
for fetch in (
    resources.wordnet_dir,
    resources.starter_dir,
    resources.encoder_dir,
    resources.parser_dir,
):
    try:
        print(fetch())
    except ResourceError as error:
        faults.append(str(error))
sys.exit("\n".join(faults) or None)
