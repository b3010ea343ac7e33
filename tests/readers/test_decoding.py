import pytest

from compositionality.errors import InputError
from compositionality.formats.decoding import Decoded, Decoder, decode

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


def test_a_character_may_span_pieces():
    decoder = Decoder()
    assert "".join(decoder.decode(bytes([byte]), final=False) for byte in TEXT.encode()) == TEXT
    assert not decoder.fallback
