"""The example bodies of `POST /compositionality` that /docs offers."""

from typing import Any

from compositionality.methods.ranked_lists import MEASURES

EXAMPLES: dict[str, dict[str, Any]] = {
    "One phrase": {"phrase": "red tape"},
    "Several phrases": {"phrases": ["rule of thumb", "apple juice", "train station"]},
    "One phrase, with the evidence": {"phrase": "red tape", "explain": True},
    "Only the score": {"phrases": ["couch potato", "wooden table"], "metrics": ["score"]},
    "The ranked lists, with your own substitute": {
        "phrase": "red tape",
        "metrics": ["score", "cosrank", "pearson"],
        "substitutes": {"red": "blue"},
    },
    "Lioma and Hansen's paper, to the letter": {
        "phrases": ["red tape", "red car"],
        "metrics": ["score", *MEASURES],
        "preset": "paper",
    },
}
