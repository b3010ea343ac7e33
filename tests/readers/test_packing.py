import bz2
import gzip
import json
import random
import zipfile
import zlib

import ncompress
import pytest
from readers.harness import PACKERS, read_all, tar_of, write, zip_of

from compositionality.errors import InputError
from indexer.readers import compression

_RANDOM = random.Random(1)
TEXTS = [_RANDOM.randbytes(40).hex() for _ in range(3000)]
LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS).encode()


@pytest.mark.parametrize("name", ["corpus", "corpus.z", "corpus.txt"])
@pytest.mark.parametrize("packer", PACKERS)
def test_first_bytes_tell_the_packing(tmp_path, packer, name):
    path = write(tmp_path / name, PACKERS[packer](LINES))
    assert read_all(path).texts == [(text,) for text in TEXTS]


@pytest.mark.parametrize("packer", PACKERS)
def test_a_cut_file_fails_by_name_or_is_counted_once(tmp_path, packer):
    packed = PACKERS[packer](LINES)
    write(tmp_path / "cut", packed[: len(packed) // 2])
    write(tmp_path / "sound.txt", "red tape")
    with pytest.raises(InputError, match=r"cut.*cut short.*--skip-bad"):
        read_all(tmp_path)

    outcome = read_all(tmp_path, skip_bad=True)
    *kept, last = outcome.texts
    assert last == ("red tape",)
    assert kept == [(text,) for text in TEXTS[: len(kept)]]
    [(name, reason)] = outcome.tally.skipped
    assert name.startswith("cut")
    assert str(tmp_path) not in reason


@pytest.mark.parametrize("packer", ["gzip", "bzip2", "xz", "zstd"])
def test_joined_streams_are_all_read(tmp_path, packer):
    path = write(tmp_path / "joined", PACKERS[packer](b"red ") + PACKERS[packer](b"tape"))
    assert read_all(path).texts == [("red tape",)]


def test_a_damaged_later_stream_is_not_taken_for_the_end(tmp_path):
    path = write(tmp_path / "joined", bz2.compress(LINES) + b"XX" + bz2.compress(LINES))
    with pytest.raises(InputError, match="bzip2 data is damaged"):
        read_all(path)


def test_compress_shows_most_cuts_even_in_plain_text(tmp_path):
    text = " ".join(TEXTS[:40]).encode()
    packed, noticed = ncompress.compress(text), 0
    for length in range(1000, 1100):
        whole = write(tmp_path / "whole.Z", ncompress.compress(text[:length]))
        assert read_all(whole).texts == [(text[:length].decode().strip(),)]
        noticed += len(
            read_all(write(tmp_path / "cut.Z", packed[:length]), skip_bad=True).tally.skipped
        )
    assert noticed > 50


def test_a_tar_cut_between_members_is_noticed(tmp_path):
    path = write(tmp_path / "two.tar", tar_of({"a": b"red", "b": b"tape"})[:1024])
    with pytest.raises(InputError, match="tar data is damaged or cut short"):
        read_all(path)


def test_a_wrong_checksum_around_a_tar_is_noticed(tmp_path):
    packed = bytearray(gzip.compress(tar_of({"a": LINES}) + bytes(1 << 20)))
    packed[-6] ^= 1
    with pytest.raises(InputError, match="gzip data is damaged"):
        read_all(write(tmp_path / "a.tgz", bytes(packed)))


@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_members_are_accounted_for_one_by_one(tmp_path, pack):
    files = {
        "../../a.txt": b"red car",
        "b.gz": gzip.compress(LINES)[:100],
        "c.pdf": b"%PDF-1.7",
        "d.txt": b"red tape",
        "__MACOSX/._d.txt": b"x",
    }
    outcome = read_all(write(tmp_path / "in", pack(files)), skip_bad=True)
    assert outcome.ids == ["in/a.txt", "in/d.txt"]
    assert [name for name, _ in outcome.tally.skipped] == ["in/b.gz"]
    assert {name for name, _ in outcome.tally.passed_over} == {"in/c.pdf", "in/__MACOSX/._d.txt"}


def test_an_encrypted_member_is_named(tmp_path):
    packed = bytearray(zip_of({"secret.txt": b"red"}))
    packed[packed.index(zipfile.stringCentralDir) + 8] |= 1
    with pytest.raises(InputError, match=r"secret\.txt: the member is encrypted"):
        read_all(write(tmp_path / "in.zip", bytes(packed)))


@pytest.mark.parametrize("packer", ["compress", "gzip", "xz", "zstd", "zip", "tar.gz"])
def test_decompression_has_a_ceiling(tmp_path, monkeypatch, packer):
    monkeypatch.setattr(compression, "ALWAYS_ALLOWED", 100_000)
    path = write(tmp_path / "bomb", PACKERS[packer](b" " * 900_000 + b"red\n"))
    with pytest.raises(InputError, match=r"more than 200 times.*--max-expansion"):
        read_all(path)
    assert read_all(path, max_expansion=100_000).texts == [("red",)]


def test_layers_have_a_ceiling(tmp_path):
    data = b"red"
    for _ in range(8):
        data = gzip.compress(data)
    with pytest.raises(InputError, match="layers"):
        read_all(write(tmp_path / "onion", data))


@pytest.mark.parametrize(
    "template",
    [
        '{"text": "a"}\n{"text": "%s"}\n',
        '[{"text": "%s"}]',
        'id,text\n1,"%s"\n',
        "<DOC><DOCNO>1</DOCNO>%s</DOC>",
        '<doc id="1" title="A">\n%s\n</doc>',
        "<mediawiki><page><revision><text>%s</text></revision></page></mediawiki>",
        "<html>%s",
    ],
)
def test_records_have_a_ceiling(tmp_path, template):
    path = write(tmp_path / "large", template % ("red tape " * 150_000))
    with pytest.raises(InputError, match=r"larger than 1 MB.*--max-record-mb"):
        read_all(path, max_record_mb=1)
    assert read_all(path, max_record_mb=2).texts[-1][-1].count("red tape") == 150_000


def test_skipping_a_cut_file_keeps_every_whole_line_before_the_cut(tmp_path):
    cut = gzip.compress(LINES)[:90_000]
    whole = zlib.decompressobj(31).decompress(cut).count(b"\n")
    kept = read_all(write(tmp_path / "cut", cut), skip_bad=True).texts
    assert kept == [(text,) for text in TEXTS[:whole]]
