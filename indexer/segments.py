"""Writes the index's Lucene part: its segments, and their merge."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from compositionality.store.java import (
    LUCENE,
    directory,
    java_class,
    java_list,
    lucene_class,
    method_handle,
    on_java_thread,
)
from compositionality.store.lucene import RAW

LONGEST_ID = 2000
"""Lucene refuses a term of more than 32 kB."""
_TWO_STRINGS = "(Ljava/lang/String;Ljava/lang/String;)V"


def _writer(path: Path) -> Any:
    builder = lucene_class("analysis.custom.CustomAnalyzer").builder().withTokenizer("whitespace")
    config = lucene_class("index.IndexWriterConfig")(
        builder.addTokenFilter("delimitedTermFrequency").build()
    )
    config.setSimilarity(java_class("io.anserini.search.similarity.ImpactSimilarity")())
    config.setOpenMode(lucene_class("index.IndexWriterConfig$OpenMode").CREATE)
    config.setRAMBufferSizeMB(256.0)
    config.setUseCompoundFile(False)
    # This policy joins only neighbouring segments, so Lucene's order stays the input's.
    policy = lucene_class("index.LogDocMergePolicy")()
    policy.setNoCFSRatio(0.0)
    config.setMergePolicy(policy)
    config.setMergeScheduler(lucene_class("index.SerialMergeScheduler")())
    return lucene_class("index.IndexWriter")(directory(path), config)


@on_java_thread
def write_segment(path: Path, documents: Iterable[tuple[str, str, str]]) -> None:
    """Index (id, counts, text) in order, where counts reads `term|frequency term|frequency`."""
    generator = java_class("io.anserini.index.generator.DefaultLuceneDocumentGenerator")(
        java_class("io.anserini.index.IndexCollection$Args")()
    )
    source = java_class("io.anserini.collection.JsonCollection$Document").fromFields
    # One document is filled again and again, since making Java objects from Python is slow.
    document = generator.createDocument(source("id", "contents"))
    document.add(lucene_class("document.StoredField")(RAW, "", signature=_TWO_STRINGS))
    id_term, id_value, contents, raw = document.getFields()
    writer = _writer(path)
    try:
        for identifier, counts, text in documents:
            id_term.setStringValue(identifier[:LONGEST_ID])
            id_value.setBytesValue(identifier[:LONGEST_ID].encode())
            contents.setStringValue(counts)
            raw.setStringValue(text)
            writer.addDocument(document)
        writer.commit()
    finally:
        writer.rollback()


@on_java_thread
def merge_segments(paths: Sequence[Path], target: Path) -> None:
    """Join indexes in order into one segment, so that a query seeks each term once."""
    readers = [lucene_class("index.DirectoryReader").open(directory(path)) for path in paths]
    writer = _writer(target)
    try:
        kind, sources = "index/CodecReader", [s.reader() for r in readers for s in r.leaves()]
        if len(sources) == 1:
            # Given a folder, Lucene only copies its files.
            kind, sources = "store/Directory", [directory(paths[0])]
        # pyjnius picks the wrong overload here, so name the right one.
        add = method_handle(f"{LUCENE}/index/IndexWriter", "addIndexes", f"([L{LUCENE}/{kind};)J")
        add.invokeWithArguments(java_list(writer, *sources))
        writer.commit()
    finally:
        writer.rollback()
        for reader in readers:
            reader.close()
