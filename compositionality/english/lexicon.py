"""What is known of English words, for the code that needs both their forms and their meanings."""

import functools
from dataclasses import dataclass

from compositionality.english.digest import Digest, open_digest
from compositionality.english.morphology import Morphology
from compositionality.english.wordnet import WordNet


@dataclass(frozen=True)
class Lexicon:
    morphology: Morphology
    wordnet: WordNet


def open_lexicon() -> Lexicon:
    """From WordNet 3.0, which is fetched and digested on first use."""
    return _over(open_digest())


@functools.cache
def _over(digest: Digest) -> Lexicon:
    return Lexicon(Morphology(digest), WordNet(digest))
