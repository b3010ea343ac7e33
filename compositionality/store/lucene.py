"""The index's Lucene part: the top documents for some terms, and each document's text."""

import itertools
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache

from compositionality.array_types import Ints
from compositionality.store.java import (
    LUCENE,
    JavaError,
    chain,
    directory,
    java_class,
    java_list,
    later,
    lucene_class,
    method_handle,
    on_java_thread,
    refuse_forked_child,
)

__all__ = ["CONTENTS", "ID", "RAW", "Lucene", "refuse_forked_child"]

# Anserini's field names, so that pyserini's own reader opens the index.
ID, CONTENTS, RAW = "id", "contents", "raw"


@dataclass
class _Handles:
    """The Java objects of an open index."""

    reader: Any
    segment: Any
    stored: Any
    searches: LRUCache[int, Any] = field(default_factory=lambda: LRUCache(8))


# Held here and not by their `Lucene`, because a thread that frees one becomes a Java thread.
_handles: dict[int, _Handles] = {}
_keys = itertools.count()


def _release(key: int) -> None:
    if handles := _handles.pop(key, None):
        handles.reader.close()


class Lucene:
    """An open Lucene index. Its document numbers are the corpus's. It closes once unreachable."""

    @on_java_thread
    def __init__(self, path: Path) -> None:
        reader = lucene_class("index.DirectoryReader").open(directory(path))
        self._key = key = next(_keys)
        _handles[key] = _Handles(reader, reader.leaves().get(0).reader(), reader.storedFields())
        closing = weakref.finalize(self, later, lambda: _release(key))
        closing.atexit = False
        self.documents: int = reader.numDocs()
        """N, the number of documents."""

    @property
    def _java(self) -> _Handles:
        if self._key not in _handles:
            raise JavaError("The index is closed. Open it again.")
        return _handles[self._key]

    @on_java_thread
    def close(self) -> None:
        _release(self._key)

    @on_java_thread
    def frequencies(self) -> tuple[Ints, Ints]:
        """Every term's document frequency and collection frequency, in the terms' byte order."""
        handles = java_class("java.lang.invoke.MethodHandles")
        cursor = self._java.segment.terms(CONTENTS).iterator()
        sink = java_class("java.io.ByteArrayOutputStream")()
        output = java_class("java.io.DataOutputStream")(sink)

        def on_cursor(name: str, descriptor: str) -> Any:
            return method_handle(f"{LUCENE}/index/TermsEnum", name, descriptor).bindTo(cursor)

        def on_output(name: str, descriptor: str) -> Any:
            return method_handle("java/io/DataOutputStream", name, descriptor).bindTo(output)

        more = chain(
            on_cursor("next", f"()L{LUCENE}/util/BytesRef;"),
            method_handle("java/util/Objects", "nonNull", "(Ljava/lang/Object;)Z", "findStatic"),
        )
        body = handles.foldArguments(
            chain(on_cursor("totalTermFreq", "()J"), on_output("writeLong", "(J)V")),
            chain(on_cursor("docFreq", "()I"), on_output("writeInt", "(I)V")),
        )
        loop = handles.whileLoop(None, more, body)
        loop.invokeWithArguments(java_list())
        rows = np.frombuffer(sink.toByteArray().tostring(), [("df", ">i4"), ("cf", ">i8")])
        return rows["df"].astype(np.int64), rows["cf"].astype(np.int64)

    def top_documents(self, word: str, candidates: Sequence[str], count: int) -> list[int]:
        """The documents with a candidate, by summed frequency of word and candidates.

        Ties go to the earlier document. All arguments are terms, which hold no query syntax.
        """
        return self._search(f"+({' '.join(candidates)}) {word}", count)

    def top_documents_of_any(self, terms: Sequence[str], count: int) -> list[int]:
        """The same among the documents with any of the terms."""
        return self._search(" ".join(terms), count)

    @on_java_thread
    def _search(self, query: str, count: int) -> list[int]:
        java = self._java
        if count not in java.searches:
            java.searches[count] = self._search_handle(count)
        hits = java.searches[count].invokeWithArguments(java_list(query))
        return [int(hit.partition(" ")[0]) for hit in hits.split("doc=")[1:]]

    def _search_handle(self, count: int) -> Any:
        """One Java call from a query's text to the text of its hits."""
        handles, search = java_class("java.lang.invoke.MethodHandles"), f"{LUCENE}/search"
        searcher = lucene_class("search.IndexSearcher")(
            self._java.reader, signature=f"(L{LUCENE}/index/IndexReader;)V"
        )
        searcher.setMaxClauseCount(1 << 20)
        searcher.setQueryCache(None)
        searcher.setSimilarity(java_class("io.anserini.search.similarity.ImpactSimilarity")())
        parser = lucene_class("queryparser.classic.QueryParser")(
            CONTENTS, lucene_class("analysis.core.WhitespaceAnalyzer")()
        )
        parse = method_handle(
            f"{LUCENE}/queryparser/classic/QueryParser",
            "parse",
            f"(Ljava/lang/String;)L{search}/Query;",
        )
        top = method_handle(
            f"{search}/IndexSearcher", "search", f"(L{search}/Query;I)L{search}/TopDocs;"
        )
        return chain(
            parse.bindTo(parser),
            handles.insertArguments(
                top.bindTo(searcher), 1, java_class("java.lang.Integer")(count)
            ),
            method_handle(
                f"{search}/TopDocs", "scoreDocs", f"()[L{search}/ScoreDoc;", "findGetter"
            ),
            method_handle(
                "java/util/Arrays",
                "toString",
                "([Ljava/lang/Object;)Ljava/lang/String;",
                "findStatic",
            ),
        )

    @on_java_thread
    def postings(self, term: str) -> dict[int, int]:
        """Document to the term's frequency in it."""
        cursor = self._java.segment.postings(lucene_class("index.Term")(CONTENTS, term))
        found = {}
        while cursor is not None and (number := cursor.nextDoc()) != cursor.NO_MORE_DOCS:
            found[number] = cursor.freq()
        return found

    @on_java_thread
    def document(self, number: int) -> tuple[str, str]:
        """A document's id and its text in the original spelling."""
        fields = self._java.stored.document(number)
        return fields.get(ID), fields.get(RAW)
