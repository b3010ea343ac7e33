"""One open generation: every part of the index that a method may read."""

from pathlib import Path

from compositionality.store import generations
from compositionality.store.collocations import Collocations
from compositionality.store.corpus import Corpus
from compositionality.store.lucene import JavaError, Lucene
from compositionality.store.manifest import read_manifest, refusal
from compositionality.store.thesaurus import Thesaurus
from compositionality.store.vectors import Vectors
from compositionality.store.weights import Weights
from compositionality.store.words import Words


class Index:
    """All files are opened here and now, so the index outlives a rebuild that deletes them."""

    def __init__(self, generation: Path) -> None:
        self._generation = generation.resolve()
        self.info = read_manifest(generation)
        self.corpus = Corpus(generation)
        self.vocabulary = self.corpus.vocabulary
        self.words = Words(generation)
        self.weights = Weights(generation, self.corpus, self.info.window)
        self.vectors = Vectors(generation, self.words)
        self.collocations = Collocations(generation)
        self.thesaurus = Thesaurus(generation)
        try:
            self.lucene = Lucene(generation / "lucene")
        except JavaError as error:
            raise refusal(generation.parent, f"is damaged: {error}") from error

    def is_current(self) -> bool:
        """False once a build has published a newer generation."""
        return generations.current_name(self._generation.parent) in (self._generation.name, None)


def open_index(path: str | Path) -> Index:
    return generations.open_current(Path(path).expanduser(), Index)
