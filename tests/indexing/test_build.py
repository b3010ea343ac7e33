"""What a build reads, counts and refuses, and that its result depends on the documents alone."""

import gzip
import io
import os
import sys
import tarfile
import threading

import pytest
from indexing.corpora import PHRASES, lines, litter, stored_arrays, write_parts
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.errors import BuildError, InputError, SettingError
from compositionality.store import generations, read_info
from indexer import build_index, census, merge, shard
from indexer.executors import Executor


def test_workers_and_cuts_leave_no_trace(tmp_path, monkeypatch, part_per_file, small_index, scorer):
    monkeypatch.setattr(shard, "SHARD_CHARACTERS", 3000)
    monkeypatch.setattr(census, "_SHARDS_AT_ONCE", 2)
    monkeypatch.setattr(merge, "BLOCK_POSITIONS", 300)
    info = build_index(write_parts(tmp_path / "source", TEXTS, 4), tmp_path / "index", workers=2)
    assert info.fingerprint == scorer.info.fingerprint
    assert stored_arrays(tmp_path / "index") == stored_arrays(small_index)
    answers = Scorer.open(tmp_path / "index").score_many(PHRASES, explain=True)
    assert answers == scorer.score_many(PHRASES, explain=True)


def test_one_large_file_is_tokenized_while_it_is_read(tmp_path, monkeypatch, small_index):
    monkeypatch.setattr(shard, "SHARD_CHARACTERS", 3000)
    monkeypatch.setattr(Executor, "map", lambda _, function, tasks, __: list(map(function, tasks)))
    threads, write = set(), shard._write_shard

    def noted(*arguments):
        threads.add(threading.current_thread())
        write(*arguments)

    monkeypatch.setattr(shard, "_write_shard", noted)
    build_index(write_parts(tmp_path / "source", TEXTS), tmp_path / "index", workers=2)
    assert threads - {threading.current_thread()}
    assert stored_arrays(tmp_path / "index") == stored_arrays(small_index)


@pytest.mark.parametrize("packaging", ["gzip and tar", "standard input"])
def test_packaging_leaves_no_trace(tmp_path, monkeypatch, small_index, packaging):
    if packaging == "standard input":
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines(TEXTS).encode())))
        sources = ["-"]
    else:
        sources = [tmp_path / "a.gz", tmp_path / "b.tar.xz"]
        sources[0].write_bytes(gzip.compress(lines(TEXTS[:7]).encode()))
        (tmp_path / "rest.jsonl").write_text(lines(TEXTS[7:], 7))
        with tarfile.open(sources[1], "w:xz") as archive:
            archive.add(tmp_path / "rest.jsonl", "rest.jsonl")
    info = build_index(sources, tmp_path / "index", workers=1)
    assert info.fingerprint == read_info(small_index).fingerprint
    assert stored_arrays(tmp_path / "index") == stored_arrays(small_index)
    assert not litter(tmp_path / "index")


def test_the_fingerprint_tells_words_breaks_ids_and_options_apart(make_index):
    indexes = [
        make_index(["red tape", "red car"]),
        make_index(["red tape", "car red"]),
        make_index(["red, tape", "red car"]),
        make_index(["red tape", "", "red car"]),
        make_index(["red tape", "red car"], window=4),
    ]
    assert len({read_info(index).fingerprint for index in indexes}) == len(indexes)


def test_empty_records_are_counted_and_are_no_documents(make_index):
    scorer = Scorer.open(make_index(["", "  ", "?!", "to be or not to be", "red tape"]))
    info = scorer.info
    assert (info.read, info.documents, info.empty, info.tokens, info.terms) == (5, 2, 3, 8, 6)
    assert scorer.index.lucene.documents == 2


@pytest.mark.parametrize(
    ("keep", "ids", "duplicates", "frequency"),
    [(False, ["d0", "d2", "d5"], 3, 2), (True, ["d0", "d1", "d2", "d3", "d4", "d5"], 0, 4)],
)
def test_the_first_of_equal_texts_stays(tmp_path, part_per_file, keep, ids, duplicates, frequency):
    # The second file keeps no document at all, and empty records are not each other's copies.
    texts = ["red tape", "red tape", "a car", "a car", "red tape", "Red tape", "", ""]
    folder = tmp_path / "source"
    folder.mkdir()
    for first, stop in ((0, 3), (3, 5), (5, 8)):
        (folder / f"{first}.jsonl").write_text(lines(texts[first:stop], first))
    info = build_index(folder, tmp_path / "index", keep_duplicates=keep, workers=1)
    assert (info.read, info.empty, info.duplicates, info.documents) == (8, 2, duplicates, len(ids))
    scorer = Scorer.open(tmp_path / "index")
    assert [scorer.index.lucene.document(n)[0] for n in range(len(ids))] == ids
    assert scorer.score("red tape").frequency == frequency


def test_max_words_stops_after_the_document_that_reaches_it(tmp_path, part_per_file):
    texts = [f"word number {n}" for n in range(9)]
    info = build_index(write_parts(tmp_path / "source", texts, 3), tmp_path / "index", max_words=13)
    assert (info.documents, info.tokens) == (5, 15)


@pytest.mark.parametrize("damage", ["cut", "broken link"])
def test_a_damaged_file_fails_by_name_or_is_counted(source, tmp_path, damage):
    bad = source / "0015.jsonl.gz"
    if damage == "cut":
        bad.write_bytes(gzip.compress(lines(TEXTS[40:]).encode())[:60])
    else:
        bad.symlink_to(tmp_path / "unmounted")
    (source / "scan.pdf").write_bytes(b"%PDF-1.7\n\x00\x01")
    with pytest.raises(InputError, match=bad.name):
        build_index(source, tmp_path / "index", workers=1)
    assert not (tmp_path / "index").exists()

    info = build_index(source, tmp_path / "index", workers=1, skip_bad=True)
    assert (info.documents, info.skipped) == (30, 1)
    assert [entry.name for entry in info.skipped_files] == [bad.name]
    assert [entry.name for entry in info.passed_over] == ["scan.pdf"]
    assert read_info(tmp_path / "index") == info


def test_a_corpus_without_a_word_leaves_an_empty_folder_empty(tmp_path):
    (tmp_path / "index").mkdir()
    with pytest.raises(InputError, match="all 2 records are empty"):
        build_index(write_parts(tmp_path / "source", ["", "?!"]), tmp_path / "index")
    assert os.listdir(tmp_path / "index") == []


def test_an_index_inside_its_source_is_not_read(source, fingerprint_of_source):
    for _ in range(2):
        info = build_index(source, source / "index", workers=1)
        assert info.fingerprint == fingerprint_of_source
        assert [(entry.name, entry.reason) for entry in info.passed_over] == [("index", "an index")]


@pytest.mark.parametrize(
    "names",
    [
        ["thesis.txt"],
        ["CURRENT"],
        ["CURRENT", "LOCK", "000003.log"],
        ["manifest.json"],
        ["segments_1", "write.lock"],
        [generations.LOCK, "thesis.txt"],
    ],
    ids="+".join,
)
def test_a_folder_that_is_no_index_is_never_replaced(source, tmp_path, names):
    folder = tmp_path / "precious"
    folder.mkdir()
    for name in names:
        (folder / name).write_text(name)
    for target in (folder, folder / names[0]):
        with pytest.raises(BuildError, match="is not an index"):
            build_index(source, target)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {n: n for n in names}


def test_a_damaged_index_is_rebuilt_and_notes_in_it_stay(source, index, fingerprint_of_source):
    (index / "notes.txt").write_text("mine")
    (index / generations.CURRENT).write_text("")
    assert build_index(source, index, replace=True).fingerprint == fingerprint_of_source
    assert litter(index) == {"notes.txt"}


@pytest.mark.parametrize("options", [{"window": 0}, {"window": 101}, {"workers": 0}])
def test_a_wrong_option_is_refused_before_anything_is_written(source, tmp_path, options):
    with pytest.raises(SettingError, match=next(iter(options))):
        build_index(source, tmp_path / "index", **options)
    assert not (tmp_path / "index").exists()
