"""What the dictionaries of idioms say of the phrase. This feeds the score, and is no metric."""

from compositionality.dictionaries import Entry
from compositionality.methods.base import Measurement, Query
from compositionality.methods.declarations import Basis, Features
from compositionality.text.tokenized import read_passage

_WELL_SEEN = 5


def dictionary(query: Query) -> Measurement:
    entry = next((each for each in query.entries if each.figurative), None)
    kind, literal_use = (entry.kind, entry.literal_use) if entry else (None, None)
    features = {
        "listed": float(entry is not None),
        # An entry counts for most where the corpus has too little to contradict it.
        "unopposed": (entry is not None) / (1 + query.documents / _WELL_SEEN),
        "idiom": float(kind in ("idiom", "proverb")),
        "everyday": float(any(e.literal_use and not e.figurative for e in query.entries)),
        "often_literal": float(literal_use == "common"),
        "never_literal": float(literal_use == "never"),
        "holds_idiom": 0.0 if entry else _share_in_idiom(query),
    }
    if entry and entry.senses and query.encoder:
        meaning, whole = query.encoder.encode(compared_texts(entry, query))
        features["meaning_cosine"] = float(meaning @ whole)
    return Measurement({}, features=features)


def compared_texts(entry: Entry, query: Query) -> tuple[str, str]:
    """The entry's first meaning and the phrase's wording, which the encoder compares."""
    return entry.senses[0].definition, query.wording


def _share_in_idiom(query: Query) -> float:
    """How much of the phrase an idiom within it covers, as "cold feet" does of "get cold feet"."""
    words = query.phrase.words
    found = query.phrasebook.find(read_passage(" ".join(words), query.language))
    shares = (
        len(match.places) / len(words) / (1 + (entry.literal_use == "common"))
        for entry, match in found
        if entry.figurative and entry.kind != "phrasal_verb"
    )
    return max(shares, default=0.0)


FEATURES = Features(
    "dictionary",
    dictionary,
    "Whether a dictionary of idioms lists it, and with what meaning.",
    Basis(needs=frozenset({"idioms"})),
    {"meaning_cosine": Basis(needs=frozenset({"idioms", "encoder"}))},
)
