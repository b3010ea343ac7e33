"""Names for arrays by what they hold. Importing them does not load the compiler."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
"""Ids, positions or counts, of any width."""
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
"""Encoded text, or packed bits."""
Flags: TypeAlias = NDArray[np.uint8]
"""For each token, the bits `BREAK`, `SENTENCE` and the others of `text`."""
