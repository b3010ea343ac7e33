"""Adding documents to an index gives a full build's, and a terminal is asked before a loss."""

import os
import pty
import shutil
import signal
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from indexing import stages
from indexing.corpora import (
    PHRASES,
    generation,
    lines,
    litter,
    start_python,
    stored_arrays,
)
from promises import answers
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.errors import BadIndexError, InputError
from compositionality.store import corpus, read_info
from indexer import build_index, merge, shard
from indexer.readers import Document

# New words, and enough of old ones to change the order of the commonest terms.
LATER = ["Zorb quenk! " * 40, "tape " * 300 + "red tape", "\U00020000 caf\u00e9, a red car"]


def file_of(path, texts, first=0):
    path.parent.mkdir(exist_ok=True)
    path.write_text(lines(texts, first))
    return path


def content(info):
    return replace(info, sources=[], formats=[], warnings=[], created="", bytes=0)


@pytest.fixture
def later(tmp_path):
    return file_of(tmp_path / "later.jsonl", LATER, len(TEXTS))


def test_appending_twice_gives_the_index_of_a_full_build(index, tmp_path, make_index, monkeypatch):
    # Copies of an old text and of a new one, an empty record, and old words in another spelling.
    first, second = [*LATER[:2], TEXTS[3], "", LATER[0]], [TEXTS[5].upper(), LATER[1], LATER[2]]
    whole = make_index([*TEXTS, *first, *second])
    monkeypatch.setattr(merge, "BLOCK_POSITIONS", 300)
    monkeypatch.setattr(corpus, "CHUNK_TOKENS", 2000)
    build_index(file_of(tmp_path / "a.jsonl", first, len(TEXTS)), index, append=True)
    info = build_index(file_of(tmp_path / "b.jsonl", second, len(TEXTS) + 5), index, append=True)
    assert (info.documents - len(TEXTS), info.duplicates, info.empty) == (4, 3, 1)
    assert info.sources == ["corpus.jsonl", "a.jsonl", "b.jsonl"]
    assert [(row.format, row.files, row.records) for row in info.formats] == [
        ("jsonl", 3, info.read)
    ]
    assert content(read_info(index, verify=True)) == content(read_info(whole))
    assert stored_arrays(index) == stored_arrays(whole)
    found, expected = (Scorer.open(i).score_many(PHRASES, explain=True) for i in (index, whole))
    assert found == expected
    assert not litter(index)


def test_an_index_of_the_release_is_added_to_without_its_sources(tmp_path):
    index = shutil.copytree(Path(answers.__file__).with_name("index"), tmp_path / "index")
    old = Scorer.open(index).index.lucene
    ids, texts = zip(*map(old.document, range(old.documents)), strict=True)
    added = file_of(tmp_path / "added.jsonl", [*LATER, texts[0]], 1000)
    info = build_index(added, index, append=True)
    assert (info.documents, info.duplicates) == (len(answers.TEXTS) + 3, 1)

    # The texts as they were stored, since today's readers may read their source otherwise.
    rows = [*zip(ids, texts, strict=True), *((f"d{n}", text) for n, text in enumerate(LATER, 1000))]
    with mock.patch.object(shard, "read", return_value=[Document(i, (text,)) for i, text in rows]):
        build_index(added, tmp_path / "whole")
    assert info.fingerprint == read_info(tmp_path / "whole").fingerprint
    assert stored_arrays(index) == stored_arrays(tmp_path / "whole")


def test_the_index_keeps_its_own_settings_unless_others_are_given(make_index, tmp_path):
    index = make_index(["red tape"], window=2, keep_duplicates=True)
    again = file_of(tmp_path / "again.jsonl", ["red tape"])
    info = build_index(again, index, append=True)
    assert (info.window, info.documents) == (2, 2)
    more = file_of(tmp_path / "more.jsonl", ["red tape", "red car"], 1)
    info = build_index(more, index, append=True, window=3, keep_duplicates=False)
    assert (info.window, info.documents, info.duplicates) == (3, 3, 1)


def test_documents_that_are_all_known_change_nothing(index, tmp_path, capsys):
    before = generation(index), read_info(index)
    info = build_index(file_of(tmp_path / "a.jsonl", TEXTS[:9]), index, append=True, progress=True)
    assert (generation(index), info) == before
    assert "already" in capsys.readouterr().err
    assert not litter(index)


def test_no_index_and_a_damaged_one_are_not_added_to(index, later, tmp_path):
    with pytest.raises(BadIndexError, match="no index"):
        build_index(later, tmp_path / "typo", append=True)
    assert not (tmp_path / "typo").exists()
    tokens = generation(index) / "tokens.npy"
    tokens.write_bytes(tokens.read_bytes()[:-4] + b"\xff" * 4)
    with pytest.raises(BadIndexError, match=r"tokens\.npy has changed"):
        build_index(later, index, append=True)


@pytest.mark.parametrize("stage", ["before the switch", "after the switch"])
def test_kill_9_leaves_one_whole_index_and_the_same_command_ends_the_work(stage, index, later):
    before = read_info(index)
    with start_python(stages.__file__, stage, later, index, "append") as build:
        errors = build.communicate()[1]
    assert build.returncode == -signal.SIGKILL, errors
    if stage != "after the switch":
        assert read_info(index, verify=True) == before
    build_index(later, index, append=True)
    info = read_info(index, verify=True)
    assert (info.documents, info.read) == (before.documents + 3, before.read + 3)
    assert not litter(index)


def test_no_stage_touches_the_old_index_before_the_switch(index, tmp_path, part_per_file):
    """What a kill at each stage would leave is what is on disk at that moment."""
    before, source = read_info(index), tmp_path / "later"
    for number, text in enumerate(LATER, len(TEXTS)):
        file_of(source / f"{number}.jsonl", [text], number)
    seen = []

    def look():
        seen.append(read_info(index, verify=True))

    with ExitStack() as hooks:
        for stage in [*stages.WRITING, "before the switch"]:
            hooks.enter_context(stages.at_stage(stage, look))
        build_index(source, index, append=True, workers=1)
    assert seen == [before] * (len(stages.WRITING) + 1)


def test_an_index_as_a_source_is_refused_with_the_way_to_add_to_it(index, later, tmp_path):
    for target in (tmp_path / "new", index):
        with pytest.raises(InputError, match=r"is an index.*--append"):
            build_index([index, later], target)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("answer", "documents"), [(b"\n", len(TEXTS)), (b"y\n", len(LATER))])
def test_a_terminal_is_asked_first(index, later, answer, documents):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = ("-m", "app", "index", later, "--index", index, "--no-progress", "--output", "json")
    with start_python(*command, stdin=terminal, stderr=terminal) as build:
        output = build.communicate()[0]
    shown = os.read(keyboard, 4096).decode()
    for end in (keyboard, terminal):
        os.close(end)
    assert "--append" in shown
    assert "Replace it?" in shown
    assert read_info(index).documents == documents
    assert (build.returncode, output[:1]) == ((0, "{") if answer == b"y\n" else (1, ""))
    assert not litter(index)
