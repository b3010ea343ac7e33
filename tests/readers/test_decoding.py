import pytest
from readers.harness import read_all, write

from compositionality.errors import InputError
from compositionality.formats.decoding import Decoded, decode
from indexer.readers.streams import CHUNK_BYTES

TEXT = "“café” society\r\n"


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"],
)
def test_usual_encodings_are_told_apart(encoding):
    decoded = decode(TEXT.encode(encoding))
    assert (decoded.text, decoded.fallback) == (TEXT, encoding == "cp1252")


def test_a_mark_outranks_the_named_encoding():
    assert decode(TEXT.encode("utf-8-sig"), "latin-1") == Decoded(TEXT, "utf-8", False)


def test_a_cut_wide_file_is_named():
    with pytest.raises(InputError, match=r"list\.txt is cut short"):
        decode(TEXT.encode("utf-16")[:-1], name="list.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_and_anywhere_in_a_block(tmp_path, encoding):
    for shift in range(4):
        text = "x" * shift + "red tape " * (CHUNK_BYTES // 9) + "“é” " * 9 + "café"
        assert decode(text.encode(encoding)).text == text
        outcome = read_all(write(tmp_path / "late", text.encode(encoding)))
        assert outcome.texts == [(text,)]
        assert outcome.tally.fallback_decodings == ["late"] * (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_control_codes_do_not_hide_the_encoding(encoding):
    text = "\x1b[1mcafé\x1b[0m society\x1a"
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["iso-2022-jp", "shift_jis", "koi8-r"])
def test_a_declared_encoding_wins(tmp_path, encoding):
    page = f'<!doctype html><html><meta charset="{encoding}"><p>лента'.encode(encoding)
    assert read_all(write(tmp_path / "page.html", page)).texts == [("лента",)]


def test_a_page_within_a_file_declares_nothing_for_it(tmp_path):
    record = '<DOC><DOCNO>1</DOCNO><TEXT><meta charset="latin1">café</TEXT></DOC>'
    assert read_all(write(tmp_path / "web", record.encode())).texts == [("café",)]
