"""One open generation: every part of the index that a method may read."""

from pathlib import Path
from typing import NoReturn

from compositionality.errors import BadIndexError, CompositionalityError, SettingError
from compositionality.store import generations
from compositionality.store.collocations import Collocations
from compositionality.store.corpus import Corpus
from compositionality.store.lucene import Lucene
from compositionality.store.manifest import Watch, read_manifest
from compositionality.store.thesaurus import Thesaurus
from compositionality.store.vectors import Vectors
from compositionality.store.weights import Weights
from compositionality.store.words import Words
from compositionality.text.language import open_language


class Index:
    """All files are opened here and now, so the index outlives a rebuild that deletes them."""

    def __init__(self, generation: Path) -> None:
        self._generation = generation.resolve()
        manifest = read_manifest(generation)
        self.info = manifest.info
        try:
            self.language = open_language(self.info.language)
        except SettingError as error:
            raise BadIndexError(
                f"{generation.parent} is in a language that this release lacks "
                f"({self.info.language}). Upgrade compositionality."
            ) from error
        self._watch = Watch(self._generation, manifest)
        self.corpus = Corpus(generation)
        self.vocabulary = self.corpus.vocabulary
        self.words = Words(generation)
        self.weights = Weights(generation, self.corpus, self.info.window)
        self.vectors = Vectors(generation, self.words)
        self.collocations = Collocations(generation)
        self.thesaurus = Thesaurus(generation)
        self.lucene = Lucene(self._generation / "lucene")

    def __reduce__(self) -> NoReturn:
        raise CompositionalityError(
            "An open index cannot be sent to another process. Call Scorer.open in each worker, "
            'and start workers by spawn: multiprocessing.get_context("spawn").Pool().'
        )

    def is_current(self) -> bool:
        """False once a build has published a newer generation."""
        return generations.current_name(self._generation.parent) in (self._generation.name, None)

    def damage(self) -> str | None:
        """Which file was written over since the index was opened, or None if all are as built.

        This costs one `stat` a file, so a health check may call it. A file whose times have
        changed is read once, whole, so the verdict clears when the right bytes are back.
        """
        return self._watch.damage()


def required(index: Index | None) -> Index:
    """The index, for work that cannot be done without one."""
    if index is None:
        raise BadIndexError(
            "This needs a corpus, and none is open. Name an index with --index, or in Scorer.open. "
            "To build one: compositionality index starter"
        )
    return index


def open_index(path: str | Path) -> Index:
    return generations.open_current(Path(path).expanduser(), Index)
