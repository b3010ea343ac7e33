"""Indexes and searches with Lucene's own filters, as docs/discovery.md sets them up.

It runs in a process of its own, since a test's may call Java only from the library's thread.
Standard input has the rules, documents and queries. The answer has, for the plain analyzer and
for the one with the rules, the documents that each query finds as a phrase and with AND.
"""

import json
import sys
import tempfile
from pathlib import Path

from compositionality.store.java import java_class, lucene_class

_FROM_READER = "(Lorg/apache/lucene/index/IndexReader;)V"


def analyzer(folder, *filters):
    path = java_class("java.nio.file.Paths").get(java_class("java.net.URI")(folder.as_uri()))
    builder = lucene_class("analysis.custom.CustomAnalyzer").builder(path)
    builder.withTokenizer("standard", java_class("java.util.HashMap")())
    for name in ("lowercase", *filters, "englishPossessive", "stop", "porterStem"):
        arguments = java_class("java.util.HashMap")()
        if name == "synonymGraph":
            arguments.put("synonyms", "synonyms.txt")
        builder.addTokenFilter(name, arguments)
    return builder.build()


def hits(indexing, querying, documents, queries):
    directory = lucene_class("store.ByteBuffersDirectory")()
    config = lucene_class("index.IndexWriterConfig")(indexing)
    writer = lucene_class("index.IndexWriter")(directory, config)
    unstored = lucene_class("document.Field$Store").NO
    for text in documents:
        document = lucene_class("document.Document")()
        document.add(lucene_class("document.TextField")("text", text, unstored))
        writer.addDocument(document)
    writer.close()
    reader = lucene_class("index.DirectoryReader").open(directory)
    searcher = lucene_class("search.IndexSearcher")(reader, signature=_FROM_READER)
    builder = lucene_class("util.QueryBuilder")(querying)
    must = lucene_class("search.BooleanClause$Occur").MUST
    return {
        f"{kind} {text}": sorted(
            hit.doc for hit in searcher.search(query, len(documents)).scoreDocs
        )
        for text in queries
        for kind, query in (
            ("phrase", builder.createPhraseQuery("text", text)),
            ("and", builder.createBooleanQuery("text", text, must)),
        )
    }


def search(rules, documents, queries):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "synonyms.txt").write_text(rules, "utf-8")
        plain = analyzer(folder)
        chains = analyzer(folder, "synonymGraph", "flattenGraph"), analyzer(folder, "synonymGraph")
        return [hits(*pair, documents, queries) for pair in ((plain, plain), chains)]


if __name__ == "__main__":
    print(json.dumps([search(*job) for job in json.load(sys.stdin)]))
