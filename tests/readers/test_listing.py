import gzip
import io
import os
import pickle
import sys

import pytest
from readers.harness import read_all, write, write_tree, zip_of

from compositionality.errors import InputError
from compositionality.store import generations
from indexer.readers import ReadOptions, find_inputs


@pytest.mark.parametrize("case", [str.lower, str.upper, str])
def test_order_does_not_depend_on_letter_case(tmp_path, case):
    files = {"a_b": "1", "a_c/Z": "2", "aB": "3", "B/a": "4", "B/C": "5", "c": "6"}
    write_tree(tmp_path, {case(name): text for name, text in reversed(files.items())})
    assert read_all(tmp_path).texts == [(text,) for text in "123456"]


def test_names_are_relative_and_inputs_can_go_to_workers(tmp_path):
    write_tree(tmp_path, {"one/a/b.txt": "red", "two/c.txt": "tape"})
    assert read_all(tmp_path / "one").ids == ["a/b.txt"]
    inputs = find_inputs([tmp_path / "one", tmp_path / "two"], ReadOptions(), tmp_path).inputs
    assert [item.name for item in inputs] == ["one/a/b.txt", "two/c.txt"]
    assert pickle.loads(pickle.dumps(inputs)) == inputs


def test_what_a_folder_holds_beside_its_corpus_is_passed_over(tmp_path):
    others = {
        ".git": "hidden",
        "index": "an index",
        "letter.xlsx": "an office document",
        "paper.pdf": "a PDF",
        "pipe": "a pipe",
        "README.md": "notes",
        "scan.jpg.gz": "a picture",
        "up": "already listed",
        "vectors.bin": "binary data",
    }
    write_tree(
        tmp_path,
        {
            "a.txt": "red tape",
            ".git/HEAD": "ref",
            f"index/{generations.LOCK}": "",
            "letter.xlsx": zip_of({"[Content_Types].xml": b"<a/>"}),
            "paper.pdf": b"%PDF-1.7",
            "README.md": "About",
            "scan.jpg.gz": gzip.compress(b"\xff\xd8\xff\xe0"),
            "vectors.bin": bytes(range(256)),
        },
    )
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "up").symlink_to(tmp_path)
    outcome = read_all(tmp_path)
    assert outcome.ids == ["a.txt"]
    assert {name: why[: len(others[name])] for name, why in outcome.tally.passed_over} == others


def test_a_file_that_is_named_is_never_passed_over(tmp_path):
    assert read_all(write(tmp_path / "README", "red tape")).ids == ["README"]
    with pytest.raises(InputError, match=r"paper\.pdf: it is a PDF"):
        read_all(write(tmp_path / "paper.pdf", b"%PDF-1.7"))


def test_a_file_that_is_reached_twice_is_read_once(tmp_path):
    path = write(tmp_path / "a.txt", "red tape")
    assert len(read_all(path, tmp_path).documents) == 1


@pytest.mark.parametrize("target", ["nowhere", "link"])
def test_a_broken_link_is_damage(tmp_path, target):
    write(tmp_path / "a.txt", "red tape")
    (tmp_path / "link").symlink_to(target)
    with pytest.raises(InputError, match="link: it cannot be read"):
        read_all(tmp_path)
    assert [name for name, _ in read_all(tmp_path, skip_bad=True).tally.skipped] == ["link"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path / os.fsdecode(b"caf\xe9.txt"), "red tape")
    assert read_all(tmp_path).ids == ["café.txt"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="No file was found"):
        read_all(tmp_path)
    with pytest.raises(InputError, match=r"no file or folder .*simplewiki"):
        read_all(tmp_path / "missing")


def test_standard_input(tmp_path, monkeypatch):
    def pipe(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))

    pipe(gzip.compress(b'{"text": "red tape"}\n'))
    outcome = read_all("-", scratch=tmp_path)
    assert (outcome.ids, outcome.texts) == (["stdin:1"], [("red tape",)])
    pipe(b'{"words": "red tape"}\n')
    with pytest.raises(InputError, match=r"^stdin, line 1: no text field"):
        read_all("-", scratch=tmp_path)
    pipe(b"")
    with pytest.raises(InputError, match="no text to index in standard input"):
        read_all("-", scratch=tmp_path)
