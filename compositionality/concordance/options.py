"""Stop-gap: import these from `compositionality.options`."""

from compositionality.options import JUDGED as JUDGED
from compositionality.options import ConcordanceOptions

Options = ConcordanceOptions
