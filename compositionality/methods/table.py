"""The table of metrics. The API schema, `GET /methods`, the commands and the docs all read it."""

from dataclasses import dataclass
from typing import Literal

from compositionality.methods import context, echo, gloss, lin, ranked_lists, substitution
from compositionality.methods.base import Method

_LIOMA = "Lioma and Hansen 2017"


@dataclass(frozen=True)
class Metric:
    """What a metric is, and the method that computes it. One method may give several."""

    name: str
    direction: Literal[1, -1]
    method: Method
    summary: str
    formula: str
    range: str
    source: str


_TABLE = (
    Metric(
        "rank_distance",
        -1,
        ranked_lists.ranked_lists,
        "Total difference between the ranked lists of the phrase and of its perturbations.",
        "Σ abs(vᵢ - wᵢ)",
        "0 and up",
        f"{_LIOMA}, Eq. 2",
    ),
    Metric(
        "chebyshev",
        -1,
        ranked_lists.ranked_lists,
        "Largest difference between the ranked lists at any rank.",
        "max abs(vᵢ - wᵢ)",
        "0 and up",
        f"{_LIOMA}, Eq. 3",
    ),
    Metric(
        "cosrank",
        1,
        ranked_lists.ranked_lists,
        "Cosine of the ranked lists.",
        "v·w / (‖v‖ ‖w‖)",
        "0 to 1",
        f"{_LIOMA}, Eq. 5",
    ),
    Metric(
        "hamming",
        -1,
        ranked_lists.ranked_lists,
        "Number of ranks at which the ranked lists differ.",
        "count of i with vᵢ ≠ wᵢ",
        "0 to the list length",
        f"{_LIOMA}, Eq. 6",
    ),
    Metric(
        "hausdorff",
        -1,
        ranked_lists.ranked_lists,
        "Farthest that a weight of one ranked list lies from every weight of the other.",
        "max(maxᵢ minⱼ abs(vᵢ - wⱼ), maxⱼ minᵢ abs(vᵢ - wⱼ))",
        "0 and up",
        f"{_LIOMA}, Eq. 7",
    ),
    Metric(
        "pearson",
        1,
        ranked_lists.ranked_lists,
        "Pearson correlation of the ranked lists.",
        "cov(v, w) / (sd(v) sd(w))",
        "0 to 1, as both lists descend",
        f"{_LIOMA}, Eq. 8",
    ),
    Metric(
        "ap_correlation",
        1,
        ranked_lists.ranked_lists,
        "Rank correlation of the ranked lists that stresses their heads.",
        "mean over both directions of 2p - 1, where p is the mean of C(i) / (i - 1)",
        "-1 to 1",
        f"{_LIOMA}, Eq. 9 and 10",
    ),
    Metric(
        "lin",
        1,
        lin.lin,
        "Whether a phrase with a similar word in place is bound as tightly as the phrase itself.",
        "1 if the mutual-information interval of a substituted collocation overlaps its own",
        "0 or 1",
        "Lin 1999",
    ),
    Metric(
        "substitution",
        1,
        substitution.substitution,
        "How readily the corpus puts a word's 20 nearest neighbours in its place.",
        "mean over the words of the substituted phrases' pooled PMI minus the phrase's PMI",
        "mostly -10 to 0",
        "after Lin 1999",
    ),
    Metric(
        "context",
        1,
        context.context,
        "How alike the contexts of the phrase and of its words on their own are.",
        "cos(phrase's context vector, sum of its words' unit context vectors)",
        "-1 to 1",
        "after Reddy et al. 2011 and Cordeiro et al. 2019",
    ),
    Metric(
        "echo",
        1,
        echo.echo,
        "How often the words recur on their own near the phrase.",
        "mean over the words of the share of occurrences with that word alone within 150 tokens",
        "0 to 1",
        "this project",
    ),
    Metric(
        "gloss",
        1,
        gloss.gloss,
        "How close WordNet's definition of the phrase is to its wording.",
        "mean of cos(definition, phrase) and the words' mean cos(definition, word), by the encoder",
        "-1 to 1",
        "this project",
    ),
)

METRICS: dict[str, Metric] = {metric.name: metric for metric in _TABLE}
