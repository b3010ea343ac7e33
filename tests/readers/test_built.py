"""Awkward corpora, followed all the way into an index."""

import gzip
import json
import os
import subprocess
import sys

import ncompress
import pytest
from readers import disks
from readers.harness import write, write_tree

from compositionality import Scorer
from compositionality.errors import InputError
from compositionality.store import read_info
from indexer import build_index


def lines(*texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


def counts(index, *phrases):
    results = Scorer.open(index).score_many(phrases, metrics=("pearson",))
    return [(result.frequency, result.documents) for result in results]


def test_both_copies_of_the_disks_give_one_index(tmp_path):
    upper, lower = (
        build_index(
            disks.make_disks(tmp_path / name, case=case), tmp_path / f"{name}-index", workers=1
        )
        for name, case in (("a", str.upper), ("b", str.lower))
    )
    assert upper.fingerprint == lower.fingerprint
    assert upper.collections == {"CR": 2, "FR94": 2, "FT": 1, "FBIS": 2, "LATIMES": 1}
    assert (upper.known_totals["FT"], upper.empty, len(upper.passed_over)) == (210_158, 1, 7)
    # Neither the headline that ends in "red" nor the paragraph that does adds an occurrence.
    assert counts(tmp_path / "a-index", "red tape", "article type") == [(7, 7), (0, 0)]


def test_compression_is_told_by_first_bytes_and_a_cut_is_named_or_counted(tmp_path):
    records = [disks.FR94.format(part=part).encode() for part in range(4)]
    cut = ncompress.compress(records[3])
    files = {
        "FR940104.0Z": ncompress.compress(records[0]),
        "FR940105": ncompress.compress(records[1]),
        "fr940106.z": gzip.compress(records[2]),
        "FR940107.0Z": cut[: len(cut) // 2],
    }
    corpus, index = write_tree(tmp_path / "corpus", files), tmp_path / "index"
    with pytest.raises(InputError, match=r"FR940107\.0Z.*cut short"):
        build_index(corpus, index, workers=1)
    assert not index.exists()
    info = build_index(corpus, index, workers=1, skip_bad=True)
    assert (info.documents, info.skipped, info.skipped_files[0].name) == (3, 1, "FR940107.0Z")


@pytest.mark.parametrize(
    ("name", "content", "source", "cause"),
    [
        ("paper.pdf", "%PDF-1.7", ".", r"paper\.pdf: a PDF"),
        ("nothing.jsonl", "", "nothing.jsonl", r"nothing\.jsonl: the file is empty"),
        (
            "c.jsonl",
            '{"id":7,"text":"red car"}\n{"id":"a","contents":"red tape"}\n{"id":8,"words":"x"}\n',
            "c.jsonl",
            r"c\.jsonl, line 3: no text field; the fields are 'id', 'words'.*--text-field",
        ),
    ],
    ids=["pdf", "empty", "no text field"],
)
def test_a_refusal_gives_the_cause_and_leaves_no_index(tmp_path, name, content, source, cause):
    write(tmp_path / "corpus" / name, content)
    with pytest.raises(InputError, match=cause):
        build_index(tmp_path / "corpus" / source, tmp_path / "index", workers=1)
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize("as_files", [False, True])
def test_texts_without_a_word_are_counted_as_empty(tmp_path, as_files):
    texts = ["", "  ", "?!", "to be or not to be", "red tape"]
    files = {f"{n}.txt": text for n, text in enumerate(texts)} if as_files else {"c": lines(*texts)}
    # The index lies inside the folder that is read.
    info = build_index(write_tree(tmp_path, files), tmp_path / "index", workers=1)
    assert (info.read, info.documents, info.empty) == (5, 2, 3)
    assert [entry.reason for entry in info.passed_over] == ["an index"]


def test_three_spellings_of_one_phrase_in_the_c_locale(tmp_path):
    files = {
        "latin.txt": "The café society met.".encode("latin-1"),
        "marked.txt": "Café society left.".encode("utf-8-sig"),
        "résumé.txt": "Was it cafe\u0301 society?",
    }
    script = "import sys, indexer; indexer.build_index(*sys.argv[1:], workers=1)"
    subprocess.run(
        [sys.executable, "-c", script, write_tree(tmp_path / "corpus", files), tmp_path / "index"],
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        check=True,
    )
    assert counts(tmp_path / "index", "café society") == [(3, 3)]
    assert read_info(tmp_path / "index").fallback_decodings == ["latin.txt"]


def test_a_broken_link_can_be_skipped(tmp_path):
    corpus = write_tree(tmp_path / "corpus", {"a.txt": "red tape"})
    (corpus / "b.txt").symlink_to("nowhere")
    info = build_index(corpus, tmp_path / "index", workers=1, skip_bad=True)
    assert (info.documents, info.skipped) == (1, 1)


def test_of_all_boundaries_only_a_line_wrap_joins_a_phrase(tmp_path):
    files = {
        "sentences.txt": "The light was red. Tape covered it.",
        "paragraphs.txt": "It was red\n\ntape was not",
        "title.json": '{"title": "Seeing red", "text": "tape is short"}',
        "field.jsonl": lines("Going red\nTape is dear"),
        "page.html": "<h1>All red</h1><p>tape sells",
        "wrap.txt": "We cut the red\nTape at last.",
    }
    build_index(write_tree(tmp_path / "corpus", files), tmp_path / "index", workers=1)
    assert counts(tmp_path / "index", "red tape") == [(1, 1)]
