"""The tables derived from the merged corpus. A new table is one step here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compositionality.errors import BuildError
from compositionality.store.corpus import Corpus
from compositionality.store.lucene import Lucene
from compositionality.store.words import Words
from compositionality.text.language import Language
from indexer.executors import Executor
from indexer.tables import triples, triples_parser, triples_patterns
from indexer.tables.vectors import write_vectors
from indexer.tables.weights import write_weights
from indexer.tables.words import write_words

PATTERNS = "patterns"


@dataclass(frozen=True)
class Job:
    """What a step may use."""

    generation: Path
    """Holds the merged arrays and the tables of earlier steps."""
    work: Path
    """For a step's own shards, which outlast an interrupted build."""
    executor: Executor
    window: int
    parse: bool
    language: Language


def triple_source(job: Job) -> str:
    """What the manifest says of Lin's triples."""
    return triples_parser.parser_name(job.language) if job.parse else PATTERNS


def _words(job: Job) -> None:
    write_words(job.generation, Corpus(job.generation), job.language)


def _vectors(job: Job) -> None:
    write_vectors(job.generation, Corpus(job.generation), Words(job.generation))


def _matched_triples(job: Job) -> None:
    if not job.parse:
        batches = triples_patterns.pattern_batches(job.generation, job.language)
        triples.write_tables(job.generation, batches)


def _parsed_triples(job: Job) -> None:
    if job.parse:
        trees = triples_parser.parse_corpus(job.generation, job.work, job.executor, job.language)
        batches = triples_parser.parsed_batches(job.generation, trees, job.language)
        triples.write_tables(job.generation, batches)


def _weights(job: Job) -> None:
    write_weights(job.generation, Corpus(job.generation), job.window)


def _check_lucene(job: Job) -> None:
    corpus, lucene = Corpus(job.generation), Lucene(job.generation / "lucene")
    try:
        _, in_corpus = lucene.frequencies()
    finally:
        lucene.close()
    order = corpus.vocabulary.by_spelling
    if not np.array_equal(in_corpus, np.diff(corpus.offsets)[order]):
        raise BuildError(
            "Lucene's term counts differ from the token arrays', so a shard was damaged on disk. "
            f"Delete {job.work.parent} and build again."
        )


Step = Callable[[Job], None]

FIRST: tuple[Step, ...] = (_words,)
"""These need only the merged arrays, and run in order while Lucene is being written."""
SIDE_BY_SIDE: tuple[Step, ...] = (_matched_triples, _vectors, _weights)
"""These run after that, the longest first, so none may need another's tables."""
AFTER_LUCENE: tuple[Step, ...] = (_check_lucene,)
"""These run beside them, once the Lucene index is whole."""
LAST: tuple[Step, ...] = (_parsed_triples,)
"""These have the workers, and the memory, to themselves."""
