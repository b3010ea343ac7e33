"""Tables and corpora share one unpacker, which passes over no damage."""

import ncompress
import pytest
from readers.harness import PACKERS, read_all, write

from compositionality.errors import InputError
from compositionality.formats import unpacking
from compositionality.formats.unpacking import unpacked

FIRST, SECOND = b"phrase\nred tape\n", b"blue jam\n"


@pytest.mark.parametrize("packer", ["gzip", "bzip2", "xz", "zstd"])
def test_no_damage_to_a_second_stream_loses_its_rows_in_silence(tmp_path, packer):
    first, second = PACKERS[packer](FIRST), PACKERS[packer](SECOND)
    assert unpacked(first + second + bytes(8), "table") == FIRST + SECOND
    for damaged in (b"X" + second[1:], second[:-3], second[:4] + b"\xff" * 12 + second[16:]):
        with pytest.raises(InputError, match="damaged or cut short"):
            unpacked(first + damaged, "table")
        with pytest.raises(InputError, match="cut short"):
            read_all(write(tmp_path / "corpus", first + damaged))


@pytest.mark.parametrize("packer", ["compress", "gzip", "bzip2", "xz", "zstd"])
def test_a_table_has_a_ceiling(monkeypatch, packer):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000)
    assert unpacked(PACKERS[packer](b"\n" * 1000), "table") == b"\n" * 1000
    with pytest.raises(InputError, match="unpacks to over"):
        unpacked(PACKERS[packer](b"\n" * 1001), "table")


def test_damaged_codes_of_compress_are_named():
    with pytest.raises(InputError, match="damaged or cut short"):
        unpacked(ncompress.compress(FIRST)[:5] + b"\xff" * 20, "table")
