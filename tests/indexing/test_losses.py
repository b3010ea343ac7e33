"""No document leaves an index, and no id gets a second text, without the user's word."""

import io
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from indexing.corpora import PHRASES, generation, lines, litter, start_python, stored_arrays
from promises import answers
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.errors import BuildError, InputError, SettingError
from compositionality.store import read_info
from indexer import build_index
from indexer.readers import trec

SECRET = "The password of the red tape office is hunter2zebra."
REDACTED = "The password of the red tape office is withheld."


def put(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def records(path, **texts):
    return put(path, "".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in texts.items()))


def held(index):
    lucene = Scorer.open(index).index.lucene
    return [lucene.document(number) for number in range(lucene.documents)]


def assert_refused(sources, index, message, **options):
    before = generation(index)
    with pytest.raises(BuildError, match=message):
        build_index(sources, index, **options)
    assert generation(index) == before
    assert not litter(index)


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new-index"


def test_other_sources_are_refused_without_replace(index, tmp_path):
    other = put(tmp_path / "corpus.jsonl", lines([*TEXTS[2:], "A new text."], 2))
    assert_refused(
        other, index, rf"lose 2 of the {len(TEXTS):,} .*'d0', 'd1'\..*--append.*--replace"
    )
    assert build_index(other, index, replace=True).documents == len(TEXTS) - 1


def test_a_script_is_refused(index, tmp_path):
    other = put(tmp_path / "other.txt", "A new text.")
    with start_python("-m", "app", "index", other, "--index", index) as build:
        errors = build.communicate()[1]
    assert (build.returncode, "--replace" in errors, "Traceback" in errors) == (1, True, False)
    assert read_info(index).documents == len(TEXTS)


def test_on_replace_decides_in_a_program(index, tmp_path):
    told = []
    assert build_index(put(tmp_path / "a.txt", "red"), index, on_replace=told.append).documents == 1
    assert ["would lose" in message for message in told] == [True]


def test_a_refilled_folder_is_refused_and_a_grown_or_moved_one_is_not(tmp_path, new):
    inbox = put(tmp_path / "inbox" / "a.txt", SECRET).parent
    build_index(inbox, new)
    put(inbox / "b.txt", "A red car.")
    assert build_index(inbox, new).documents == 2
    inbox = inbox.rename(tmp_path / "moved")
    (inbox / "b.txt").rename(inbox / "c.txt")
    assert build_index(inbox, new).documents == 2
    for text in ("Quite another text.", REDACTED):
        put(inbox / "a.txt", text)
        assert_refused(inbox, new, r"lose 1 .*'a\.txt'")


def test_appended_documents_count_too(tmp_path, new):
    first = records(tmp_path / "inbox" / "day.jsonl", a="red tape")
    build_index(first.parent, new)
    first = shutil.copy(first, tmp_path / "kept.jsonl")
    inbox = records(tmp_path / "inbox" / "day.jsonl", b="red car").parent
    build_index(inbox, new, append=True)
    assert_refused(inbox, new, "lose 1 .*'a'")
    assert_refused(first, new, "lose 1 .*'b'")
    assert build_index([inbox, first], new).documents == 2


def test_the_same_files_need_no_flag_under_other_options(tmp_path, new):
    notes = put(tmp_path / "notes.txt", "Red tape.\nA red car.\nA blue car.\n")
    builds = [{}, {"split": "line"}, {"split": "line", "max_words": 2}]
    assert [build_index(notes, new, **options).documents for options in builds] == [1, 3, 1]
    assert_refused(put(notes, "Other words.\n"), new, "lose 1")


def test_the_same_files_need_no_flag_where_a_reader_has_improved(tmp_path, new):
    record = "<DOC><DOCNO>FBIS3-1</DOCNO><TEXT>\nArticle Type:BFN\n\n{}\n</TEXT></DOC>"
    disk = put(tmp_path / "fb396001", record.format(SECRET))
    naive = [replace(each, boilerplate=None) for each in trec.COLLECTIONS]
    with mock.patch.object(trec, "COLLECTIONS", naive):
        build_index(disk, new, workers=1)
    assert "BFN" in held(new)[0][1]
    build_index(disk, new, workers=1)
    assert held(new) == [("FBIS3-1", SECRET)]


def test_standard_input_is_compared_by_its_text(new, monkeypatch):
    def pipe(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        return "-"

    build_index(pipe(b"red tape"), new)
    build_index(pipe(b"red tape"), new)
    assert_refused(pipe(b"red car"), new, "lose 1")


def test_the_oldest_index_is_rebuilt_only_from_its_own_texts(tmp_path):
    index = shutil.copytree(Path(answers.__file__).with_name("index"), tmp_path / "old")
    corpus = put(tmp_path / "corpus.jsonl", lines(answers.TEXTS[1:], 1))
    assert_refused(corpus, index, "lose 1 .*'d0'")
    assert build_index(put(corpus, lines(answers.TEXTS)), index).documents == len(answers.TEXTS)


def test_a_damaged_index_is_replaced_only_from_its_own_sources(tmp_path, new):
    notes = put(tmp_path / "notes.txt", "red tape")
    build_index(notes, new)
    (generation(new) / "flags.npy").unlink()
    assert_refused(put(tmp_path / "other.txt", "red car"), new, r"does not open.*'notes\.txt'")
    assert build_index(notes, new) == read_info(new, verify=True)


def test_an_id_with_other_text_is_refused_or_kept_as_the_user_says(index, tmp_path):
    edits = records(tmp_path / "edits.jsonl", d3="red tape", d4=TEXTS[4], d7="", x="red car")
    assert_refused(edits, index, "for 2 of .*'d3', 'd7'.*--replace.*--keep-both", append=True)
    with pytest.raises(SettingError, match="--keep-both"):
        build_index(edits, index, append=True, keep_both=True, replace=True)
    build_index(edits, index, append=True, keep_both=True)
    assert [text for name, text in held(index) if name == "d3"][1:] == ["red tape"]


def test_replacing_by_id_gives_the_index_of_a_full_build(tmp_path, new):
    texts = {f"d{n}": text for n, text in enumerate(TEXTS[:40])} | {"d5": SECRET}
    build_index(records(tmp_path / "old.jsonl", **texts), new)
    (tmp_path / "old.jsonl").unlink()
    # An edit, an emptied text, two that change places, a copy, and a new document.
    edits = {"x": "A red car.", "d5": REDACTED, "d9": "", "d2": texts["d1"], "d1": texts["d2"]}
    edits |= {"d30": texts["d3"]}
    found = build_index(records(tmp_path / "e.jsonl", **edits), new, append=True, replace=True)
    whole = tmp_path / "whole"
    expected = build_index(records(tmp_path / "all.jsonl", **texts | edits), whole)
    for name in ("fingerprint", "documents", "read", "empty", "duplicates", "terms"):
        assert getattr(found, name) == getattr(expected, name)
    assert (held(new), stored_arrays(new)) == (held(whole), stored_arrays(whole))
    scores = [Scorer.open(index).score_many(PHRASES, explain=True) for index in (new, whole)]
    assert scores[0] == scores[1]
    assert not [f for f in new.rglob("*") if f.is_file() and b"hunter2" in f.read_bytes()]
    assert not litter(new)
    assert build_index(tmp_path / "e.jsonl", new, append=True) == found


def test_a_file_that_has_lost_its_last_line_takes_that_line_out(tmp_path, new):
    notes = put(tmp_path / "notes.txt", f"Red tape.\n{SECRET}\n")
    build_index(notes, new, split="line")
    put(notes, "Red tape.\n")
    assert_refused(notes, new, r"'notes\.txt:2'", append=True, split="line")
    build_index(notes, new, append=True, replace=True, split="line")
    assert held(new) == [("notes.txt:1", "Red tape.")]
    with pytest.raises(InputError, match="No document"):
        build_index(put(notes, "?!\n"), new, append=True, replace=True, split="line")
