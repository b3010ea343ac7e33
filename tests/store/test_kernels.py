"""Compiled loops: their cache, and their hints to the processor."""

import runpy
from pathlib import Path

import numba
import numpy as np
import pytest

from compositionality.store.kernels import prefetch

SOURCE = """
from compositionality.store.kernels import kernel

@kernel
def double(number):
    return 2 * number
"""


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
def test_a_cut_file_is_compiled_again_and_mended(tmp_path, suffix):
    (tmp_path / "loops.py").write_text(SOURCE)

    def found_in_cache():
        double = runpy.run_path(str(tmp_path / "loops.py"), run_name=__name__)["double"]
        assert double(21) == 42
        return bool(double.stats.cache_hits), double.stats.cache_path

    found, folder = found_in_cache()
    assert not found
    (cached,) = Path(folder).glob(f"*.{suffix}")
    cached.write_bytes(cached.read_bytes()[:40])
    assert [found_in_cache()[0] for _ in range(2)] == [False, True]


def test_a_prefetch_beyond_the_array_does_no_harm():
    @numba.njit
    def total(values):
        for at in (-(2**40), -1, 0, len(values), 2**40):
            prefetch(values, at)
        return values.sum()

    assert total(np.arange(4)) == 6
