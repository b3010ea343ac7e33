"""What each term is as a word: its usual part of speech, its lemmas, and how often it is a name."""

from pathlib import Path

from compositionality.store import arrays


class Words:
    """Arrays by term id."""

    def __init__(self, folder: Path) -> None:
        self.tags = arrays.load(folder, "tags")
        """The usual `Tag`: a closed class, else the class with WordNet's highest tag count."""
        self.lemmas = arrays.load(folder, "lemmas")
        """`lemmas[tag, term]`: the lemma's term id in an open class, or -1."""
        self.usual_lemmas = arrays.load(folder, "usual_lemmas")
        """The lemma under the usual tag, else the term itself."""
        self.capitalised = arrays.load(folder, "capitalised")
        """The share of its occurrences with a capital, not counting those after a break."""
