"""The headers and labels in a file of uses, written as keys: lower case, letters and digits."""

TEXT_HEADERS = ("text", "sentence", "context", "example", "usage", "passage", "utterance", "target")
"""In order of preference."""
LABEL_HEADERS = ("label", "goldlabel", "gold", "class", "reading", "sense", "usage", "annotation")
START_HEADERS = ("start", "begin", "startoffset", "startchar", "charstart")
END_HEADERS = ("end", "stop", "endoffset", "endchar", "charend")
SPANS_HEADERS = ("spans", "span", "offsets")
SPLIT_HEADERS = ("split", "partition", "subset")

LITERAL_LABELS = frozenset({"literal", "literally", "lit", "l", "nonidiomatic", "notidiomatic"})
IDIOMATIC_LABELS = frozenset(
    {"idiomatic", "idiomatically", "idiom", "i", "figurative", "figuratively", "fig", "nonliteral"}
)
TRUTH_VALUES = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
NO_OFFSET = frozenset({"", "-", "n/a", "na", "nan", "none", "null"})
