"""Indexes and searches with Lucene's own filters, as docs/discovery.md sets them up.

Each text stands in two fields, one with the rules and one without. Use it on Java's thread.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from compositionality.store.java import directory, java_class, lucene_class

KINDS = ("phrase", "and", "or")
PLAIN, RULED = "plain", "ruled"
_FROM_READER = "(Lorg/apache/lucene/index/IndexReader;)V"


class Engine:
    """With `rules_at_query_time`, the query that selects the hits goes through the rules too."""

    def __init__(
        self, folder: Path, rules: str, texts: Iterable[str], *, rules_at_query_time: bool = False
    ) -> None:
        (folder / "synonyms.txt").write_text(rules, "utf-8")
        plain, graph = _analyzer(folder), _analyzer(folder, "synonymGraph")
        builder = lucene_class("util.QueryBuilder")
        self._boosting = builder(graph)
        self._builders = {
            PLAIN: builder(plain),
            RULED: builder(graph if rules_at_query_time else plain),
        }
        flat = _analyzer(folder, "synonymGraph", "flattenGraph")
        by_field = java_class("java.util.HashMap")()
        by_field.put(RULED, flat)
        indexing = lucene_class("analysis.miscellaneous.PerFieldAnalyzerWrapper")(plain, by_field)
        stored = directory(folder / "index")
        config = lucene_class("index.IndexWriterConfig")(indexing)
        config.setMergePolicy(lucene_class("index.LogDocMergePolicy")())
        writer = lucene_class("index.IndexWriter")(stored, config)
        unstored = lucene_class("document.Field$Store").NO
        for text in texts:
            document = lucene_class("document.Document")()
            for field in (PLAIN, RULED):
                document.add(lucene_class("document.TextField")(field, text, unstored))
            writer.addDocument(document)
        writer.close()
        self._reader = lucene_class("index.DirectoryReader").open(stored)
        self._searcher = lucene_class("search.IndexSearcher")(self._reader, signature=_FROM_READER)

    def close(self) -> None:
        self._reader.close()

    def query(self, field: str, kind: str, text: str) -> Any:
        builder = self._builders[field]
        if kind == "phrase":
            query = builder.createPhraseQuery(field, text)
        else:
            occur = _occur("MUST" if kind == "and" else "SHOULD")
            query = builder.createBooleanQuery(field, text, occur)
        # A text of stop words makes no query.
        return lucene_class("search.MatchNoDocsQuery")() if query is None else query

    def boosted(self, kind: str, text: str) -> Any:
        """The same hits, with those that have the query's joined tokens ranked higher."""
        boost = self._boosting.createBooleanQuery(RULED, text, _occur("SHOULD"))
        return _both(self.query(RULED, kind, text), "SHOULD", boost)

    def hits(self, query: Any) -> list[int]:
        """The best first."""
        return [hit.doc for hit in self._searcher.search(query, self._reader.maxDoc()).scoreDocs]

    def found_and_lost(self, kind: str, text: str) -> tuple[int, int]:
        """The hits without the rules, and how many of them the rules lose."""
        plain, ruled = (self.query(field, kind, text) for field in (PLAIN, RULED))
        return self._searcher.count(plain), self._searcher.count(_both(plain, "MUST_NOT", ruled))


def _occur(name: str) -> Any:
    return getattr(lucene_class("search.BooleanClause$Occur"), name)


def _both(needed: Any, occur: str, other: Any) -> Any:
    builder = lucene_class("search.BooleanQuery$Builder")()
    return builder.add(needed, _occur("MUST")).add(other, _occur(occur)).build()


def _analyzer(folder: Path, *filters: str) -> Any:
    path = java_class("java.nio.file.Paths").get(java_class("java.net.URI")(folder.as_uri()))
    builder = lucene_class("analysis.custom.CustomAnalyzer").builder(path)
    builder.withTokenizer("standard", java_class("java.util.HashMap")())
    for name in ("lowercase", *filters, "englishPossessive", "stop", "porterStem"):
        arguments = java_class("java.util.HashMap")()
        if name == "synonymGraph":
            arguments.put("synonyms", "synonyms.txt")
        builder.addTokenFilter(name, arguments)
    return builder.build()
