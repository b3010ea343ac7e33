"""The arrays against Lucene and against a naive search, with every cut of a build made small."""

import json
import random
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from indexing.corpora import generation, write_parts

from compositionality.store import corpus as corpus_module
from compositionality.store.index import Index, open_index
from compositionality.store.java import on_java_thread
from indexer import build_index, census, merge, shard

# The last sort differently as UTF-8 and as UTF-16, or mean something to a query parser.
WORDS = ["the", "of", "red", "tape", "it's", "7", "and", "not", "café", "\ufa0e", "\U00020000"]
RARE = [f"w{n}" for n in range(150)]


@dataclass
class Sample:
    path: Path
    index: Index
    ids: list[str]
    texts: list[str]
    documents: list[list[str]]
    words: list[str]
    joined: list[bool]
    """Whether each word continues a run that no punctuation breaks."""

    def document_of(self, position):
        ends = accumulate(map(len, self.documents))
        return next(number for number, end in enumerate(ends) if position < end)


@pytest.fixture(scope="module", params=[1, 2])
def sample(request, tmp_path_factory):
    chance = random.Random(request.param)

    def clause():
        weights = [30 / rank for rank in range(1, len(WORDS) + 1)] + [0.1] * len(RARE)
        return chance.choices(WORDS + RARE, weights, k=chance.randint(1, 9))

    records = [[clause() for _ in range(chance.choice([0, 1, 1, 3, 8]))] for _ in range(90)]
    records += [[["the"] * 1234], *chance.sample(records, 10)]
    chance.shuffle(records)
    texts = [", ".join(map(" ".join, record)) for record in records]
    kept = [n for n, text in enumerate(texts) if text and texts.index(text) == n]
    folder = tmp_path_factory.mktemp("arrays")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shard, "PART_BYTES", 1)
        patch.setattr(shard, "SHARD_DOCUMENTS", 7)
        patch.setattr(census, "_SHARDS_AT_ONCE", 3)
        patch.setattr(merge, "BLOCK_POSITIONS", 150)
        patch.setattr(corpus_module, "CHUNK_TOKENS", 400)
        build_index(write_parts(folder / "source", texts, 4), folder / "index", workers=1)
    clauses = [clause for n in kept for clause in records[n]]
    return Sample(
        folder / "index",
        open_index(folder / "index"),
        [f"d{n}" for n in kept],
        [texts[n] for n in kept],
        [[word for clause in records[n] for word in clause] for n in kept],
        [word for clause in clauses for word in clause],
        [at > 0 for clause in clauses for at in range(len(clause))],
    )


def test_documents_keep_their_order_in_the_arrays_and_in_lucene(sample):
    corpus, lucene = sample.index.corpus, sample.index.lucene
    assert lucene.documents == len(corpus.bounds) - 1 == len(sample.documents)
    for number, words in enumerate(sample.documents):
        assert corpus.spell(*corpus.bounds[number : number + 2]) == " ".join(words)
        assert lucene.document(number) == (sample.ids[number], sample.texts[number])


def test_ids_run_by_frequency_and_then_by_spelling(sample):
    counts, vocabulary = Counter(sample.words), sample.index.vocabulary
    ranked = sorted(counts, key=lambda word: (-counts[word], word.encode()))
    assert [vocabulary[term] for term in range(len(vocabulary))] == ranked
    assert vocabulary.ids([*ranked, "absent"]).tolist() == [*range(len(ranked)), -1]


def test_counts_and_postings_are_lucenes(sample):
    corpus, lucene = sample.index.corpus, sample.index.lucene
    rows = zip(corpus.vocabulary.by_spelling.tolist(), *lucene.frequencies(), strict=True)
    for term, in_documents, in_corpus in rows:
        word = corpus.vocabulary[term]
        naive = {n: words.count(word) for n, words in enumerate(sample.documents) if word in words}
        own = Counter(corpus.document_of(corpus.occurrences(term)).tolist())
        assert own == lucene.postings(word) == naive
        assert (in_documents, in_corpus) == (len(naive), sum(naive.values()))
    assert lucene.postings("absent") == {}


def test_positions_run_by_term_then_follower_then_place(sample):
    terms = sample.index.vocabulary.ids(sample.words).tolist()
    followers = [t if joined else np.inf for t, joined in zip(terms, sample.joined, strict=True)]
    keys = sorted(zip(terms, [*followers[1:], np.inf], range(len(terms)), strict=True))
    assert sample.index.corpus.positions.tolist() == [place for _, _, place in keys]


@given(slots=st.lists(st.sets(st.sampled_from(WORDS), max_size=6), min_size=2, max_size=5))
def test_find_equals_a_naive_search(sample, slots):
    corpus = sample.index.corpus
    naive = [
        start
        for start in range(len(sample.words) - len(slots) + 1)
        if all(sample.words[at] in slot for at, slot in enumerate(slots, start))
        and all(sample.joined[start + 1 : start + len(slots)])
    ]
    found = corpus.find([corpus.vocabulary.known(sorted(slot)) for slot in slots])
    assert found.tolist() == naive
    assert corpus.count_documents(found) == len(set(map(sample.document_of, naive)))


@given(
    word=st.sampled_from(WORDS),
    candidates=st.lists(st.sampled_from(WORDS + RARE[:9]), min_size=1, max_size=4, unique=True),
    count=st.sampled_from([1, 5, 100]),
)
def test_top_documents_rank_by_summed_frequency(sample, word, candidates, count):
    totals = {
        number: sum(map(words.count, [word, *candidates]))
        for number, words in enumerate(sample.documents)
        if set(words) & set(candidates)
    }
    naive = sorted(totals, key=lambda number: (-totals[number], number))[:count]
    assert sample.index.lucene.top_documents(word, candidates, count) == naive


def test_a_query_may_have_thousands_of_candidates(sample):
    lucene, absent = sample.index.lucene, [f"absent{n}" for n in range(3000)]
    expected = lucene.top_documents("red", ["tape"], 10)
    assert len(expected) == 10
    assert lucene.top_documents("red", [*absent, "tape"], 10) == expected


def test_pyserinis_own_reader_opens_the_index(sample):
    @on_java_thread
    def read():
        from pyserini.index.lucene import IndexReader

        reader = IndexReader(str(generation(sample.path) / "lucene"))
        terms = {term.term: (term.df, term.cf) for term in reader.terms()}
        return reader.stats(), terms, [reader.doc_raw(name) for name in sample.ids]

    stats, terms, texts = read()
    assert (stats["documents"], stats["total_terms"]) == (len(sample.ids), len(sample.words))
    assert terms["red"] == (sum("red" in d for d in sample.documents), sample.words.count("red"))
    assert terms.keys() == set(sample.words)
    assert texts == sample.texts


def test_odd_texts_and_ids_survive_java(tmp_path):
    odd = {
        "\U0001f600": "red \U0001f600 tape",
        "same": "pipe|7 a+b:c (d) \u200d end",
        "i" * 40_000: "\U00020000" * 300,
    }
    records = (json.dumps({"id": name, "contents": text}) for name, text in odd.items())
    (tmp_path / "odd.jsonl").write_text("\n".join(records))
    build_index(tmp_path / "odd.jsonl", tmp_path / "index")
    lucene = open_index(tmp_path / "index").lucene
    stored = [lucene.document(number) for number in range(3)]
    assert lucene.identifiers() == [identifier for identifier, _ in stored]
    assert stored == [(name[:2000], text) for name, text in odd.items()]
    assert lucene.postings("\U00020000" * 64) == {2: 1}
    assert lucene.postings("pipe") == lucene.postings("7") == {1: 1}
