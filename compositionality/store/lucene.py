"""The index's Lucene part: the top documents for some terms, and each document's text."""

import itertools
import os
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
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
)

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


def _drop(key: int, files: dict[str, int]) -> None:
    while files:
        os.close(files.popitem()[1])
    if key in _handles:
        later(lambda: _release(key))


class Lucene:
    """A Lucene index. Its document numbers are the corpus's. It closes once unreachable.

    Its files are opened at once, so that it outlives their removal. Java starts on the first use.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._key = path, next(_keys)
        self._files: dict[str, int] = {}
        self._drop = weakref.finalize(self, _drop, self._key, self._files)
        self._drop.atexit = False
        for name in os.listdir(path):
            self._files[name] = os.open(path / name, os.O_RDONLY)

    def close(self) -> None:
        if self._key in _handles:
            on_java_thread(_release)(self._key)
        self._drop()

    @property
    def _java(self) -> _Handles:
        if not self._drop.alive:
            raise JavaError("The index is closed. Open it again.")
        if self._key not in _handles:
            reader = self._open_reader()
            segment = reader.leaves().get(0).reader()
            _handles[self._key] = _Handles(reader, segment, reader.storedFields())
        return _handles[self._key]

    def _open_reader(self) -> Any:
        readers = lucene_class("index.DirectoryReader")
        # Looking first, because Lucene makes a folder that it does not find.
        if self._path.is_dir():
            with suppress(Exception):
                return readers.open(directory(self._path))
        # A rebuild has removed the files' names. Lucene opens only by name, so give it new ones.
        with tempfile.TemporaryDirectory() as links:
            for name, descriptor in self._files.items():
                Path(links, name).symlink_to(f"/dev/fd/{descriptor}")
            return readers.open(directory(Path(links)))

    @property
    @on_java_thread
    def documents(self) -> int:
        """N, the number of documents."""
        return int(self._java.reader.numDocs())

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
    def identifiers(self) -> list[str]:
        """Every document's id, in order."""
        handles = java_class("java.lang.invoke.MethodHandles")
        cursor, found = self._java.segment.getBinaryDocValues(ID), java_list()
        owner = f"{LUCENE}/index/BinaryDocValues"
        keep = chain(
            method_handle(owner, "binaryValue", f"()L{LUCENE}/util/BytesRef;").bindTo(cursor),
            method_handle(f"{LUCENE}/util/BytesRef", "utf8ToString", "()Ljava/lang/String;"),
            method_handle("java/util/ArrayList", "add", "(Ljava/lang/Object;)Z").bindTo(found),
        )
        advance = method_handle(owner, "advanceExact", "(I)Z").bindTo(cursor)
        body = handles.collectArguments(handles.dropReturn(keep), 0, handles.dropReturn(advance))
        count = method_handle(f"{LUCENE}/index/IndexReader", "maxDoc", "()I")
        loop = handles.countedLoop(count.bindTo(self._java.segment), None, body)
        loop.invokeWithArguments(java_list())
        return list(found.toArray())

    @on_java_thread
    def document(self, number: int) -> tuple[str, str]:
        """A document's id and its text in the original spelling."""
        fields = self._java.stored.document(number)
        return fields.get(ID), fields.get(RAW)
