"""The same text gives the same words and counts, whatever format holds it."""

import gzip

import pytest
from readers.harness import read_all, write, write_tree
from readers.samples import SAMPLES, TEXT

from compositionality import Scorer
from compositionality.store import read_info
from compositionality.text.tokens import BREAK, SENTENCE, tokenize
from indexer import build_index
from indexer.readers import FORMATS

TEXTS = {name: content for name, _, content in SAMPLES if isinstance(content, str)}
every_sample = pytest.mark.parametrize(
    ("name", "format", "content"), SAMPLES, ids=[name for name, *_ in SAMPLES]
)


def tokens_of(*paragraphs):
    tokens = tokenize("\n\n".join(paragraphs))
    return list(zip(tokens.words, (tokens.flags & (BREAK | SENTENCE)).tolist(), strict=True))


def read_tokens(path, **options):
    return tokens_of(*(text for texts in read_all(path, **options).texts for text in texts))


def test_every_format_has_a_sample():
    assert {format for _, format, _ in SAMPLES} == set(FORMATS)


def test_all_readers_give_the_same_counts(tmp_path):
    corpus = write_tree(tmp_path / "corpus", {name: content for name, _, content in SAMPLES})
    info = build_index(corpus, tmp_path / "index", keep_duplicates=True, workers=1)
    phrases = {"red tape": 2, "white elephant": 1, "doesn't mend": 1, "tape it": 0}
    results = Scorer.open(tmp_path / "index").score_many(list(phrases), metrics=("pearson",))
    assert [result.frequency for result in results] == [n * len(SAMPLES) for n in phrases.values()]
    assert info.tokens == len(tokens_of(TEXT)) * len(SAMPLES)
    assert info.warnings == []
    taken = {(row.suffix, row.format): (row.files, row.records) for row in info.formats}
    assert (taken[".xml", "tei"], taken[".mbox", "mbox"]) == ((3, 3), (2, 3))
    assert read_info(tmp_path / "index") == info


@every_sample
def test_a_sample_is_told_by_its_name_its_content_or_the_option(tmp_path, name, format, content):
    path = write(tmp_path / name, content)
    assert [audit["format"] for audit in read_all(path).tally.audits] == [format]
    assert read_tokens(path) == tokens_of(TEXT)
    nameless = write(tmp_path / "nameless", gzip.compress(path.read_bytes()))
    assert read_tokens(nameless, format=format) == tokens_of(TEXT)
    row = FORMATS[format]
    if row.proves or row.suggests or row.magic or format in ("tsv", "text"):
        assert read_tokens(nameless) == tokens_of(TEXT)


@pytest.mark.parametrize("name", TEXTS)
def test_a_sample_may_be_saved_again(tmp_path, name):
    content = TEXTS[name]
    savings = [
        *(content.encode(encoding) for encoding in ("utf-8-sig", "cp1252", "utf-16")),
        *(content.replace("\n", end).encode() for end in ("\r\n", "\r", " \n")),
        f"\n{content}\n\n".encode(),
        content.rstrip().encode(),
    ]
    for number, data in enumerate(savings):
        assert read_tokens(write(tmp_path / name, data)) == tokens_of(TEXT), number
