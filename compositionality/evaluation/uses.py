from compositionality.tables.uses import *  # noqa: F403
