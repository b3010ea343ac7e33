"""Past 2^32 tokens. The corpus is a sparse file with a few words on each side of that mark."""

import copy
import os

import numpy as np
import pytest

from compositionality.store import arrays
from compositionality.store.corpus import NO_FOLLOWER, Corpus
from compositionality.text.tokens import BREAK, DOCUMENT
from indexer import merge, saving

EDGE = 2**32
SIZE = EDGE + 2**31 + 3
RED, TAPE, CAR = 1, 2, 3
STARTS = [0, 2**31 - 1, EDGE - 1, EDGE + 10, SIZE - 3]
"""At each stands "red tape car", as a document's start. One runs across the mark."""


def write_run(folder):
    """The inverted shard of "red tape car"."""
    folder.mkdir()
    pairs = [RED << 32 | TAPE, TAPE << 32 | CAR, CAR << 32 | NO_FOLLOWER]
    saving.save(
        folder,
        positions=np.arange(3, dtype=np.uint32),
        pairs=np.array(pairs, np.uint64),
        pair_bounds=np.arange(4, dtype=np.uint32),
    )
    return folder


def write_sparse(folder, name, pieces):
    with saving.writing(folder, name, pieces.dtype, (SIZE,)) as file:
        header = file.tell()
        for start in STARTS:
            file.seek(header + start * pieces.itemsize)
            file.write(pieces[: SIZE - start].tobytes())


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sparse")
    with (folder / "probe").open("wb") as probe:
        probe.truncate(2**24)
    if os.stat(probe.name).st_blocks > 2**10:
        pytest.skip("this file system has no sparse files")
    write_sparse(folder, "tokens", np.array([RED, TAPE, CAR], np.uint32))
    write_sparse(folder, "flags", np.array([BREAK | DOCUMENT, 0, 0, BREAK], np.uint8))
    runs = [write_run(folder / f"run-{start}") for start in STARTS]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merge, "BLOCK_POSITIONS", 4)
        merge.merge_positions(runs, [*STARTS, SIZE], folder)
    saving.save(
        folder,
        term_bytes=np.frombuffer(b"gapredtapecar", np.uint8),
        term_bounds=np.array([0, 3, 6, 10, 13]),
        terms_by_spelling=np.array([CAR, 0, RED, TAPE], np.uint32),
        document_bounds=np.array([*STARTS, SIZE]),
        position_bounds=np.array([0, 0, 5, 10, 15]),
    )
    yield Corpus(folder)
    for name in ("tokens.npy", "flags.npy"):
        (folder / name).unlink()


def test_merged_positions_are_wide(corpus):
    assert len(corpus) == SIZE
    assert corpus.positions.dtype == np.uint64
    assert corpus.positions.tolist() == [start + shift for shift in range(3) for start in STARTS]


def test_narrow_positions_reach_the_last_token_that_they_can(tmp_path):
    merge.merge_positions([write_run(tmp_path / "run")], [EDGE - 4, EDGE - 1], tmp_path)
    positions = arrays.load(tmp_path, "positions")
    assert (positions.dtype, positions.tolist()) == (np.uint32, [EDGE - 4, EDGE - 3, EDGE - 2])


@pytest.mark.parametrize(
    ("phrase", "shift"), [("red tape", 0), ("tape car", 1), ("red tape car", 0)]
)
def test_phrases_are_found_and_their_documents_counted(corpus, phrase, shift):
    words = phrase.split()
    found = corpus.find([corpus.vocabulary.known([word]) for word in words])
    assert (found.dtype, found.tolist()) == (np.int64, [start + shift for start in STARTS])
    assert corpus.document_of(found).tolist() == [0, 1, 2, 3, 4]
    assert corpus.count_documents(found) == 5
    assert {corpus.spell(start, start + len(words)) for start in found} == {phrase}


def test_samples_and_chunks_reach_the_end(corpus):
    assert corpus.sample(np.array([CAR]), 99).tolist() == [start + 2 for start in STARTS]
    assert corpus.sample(np.array([RED]), 2).tolist() == [STARTS[1], STARTS[3]]
    cuts = [(chunk.start, chunk.stop) for chunk in corpus.chunks()]
    assert cuts == [
        (0, STARTS[1]),
        (STARTS[1], STARTS[2]),
        (STARTS[2], STARTS[4]),
        (STARTS[4], SIZE),
    ]


def test_a_term_may_occur_more_than_2_to_the_32_times(corpus):
    """Its positions are a view in which every entry is the last "red"."""
    huge = copy.copy(corpus)
    huge.positions = np.broadcast_to(np.uint64(STARTS[-1]), (SIZE,))
    huge.offsets = np.array([0, 0, SIZE, SIZE, SIZE])
    red, tape, car = (np.array([term]) for term in (RED, TAPE, CAR))
    assert huge.counts(red).tolist() == [SIZE]
    assert huge.pair_slices(red, tape).tolist() == [[[0, SIZE]]]
    assert huge.pair_slices(red, car).tolist() == [[[SIZE, SIZE]]]
