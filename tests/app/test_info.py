"""What `info` says beside an index's counts."""

from dataclasses import replace

import pytest

from app.cli.info import show_info
from compositionality.store import read_info
from indexer.readers import KNOWN_TOTALS


@pytest.mark.parametrize(
    ("names", "exclude_cr", "said"),
    [
        (["FT"], False, True),
        (["FT"], True, False),
        (["CR", "FT"], False, False),
        ([], False, False),
    ],
)
def test_disks_without_the_congressional_record(small_index, capsys, names, exclude_cr, said):
    info = replace(
        read_info(small_index),
        collections=dict.fromkeys(names, 1),
        known_totals={name: KNOWN_TOTALS[name] for name in names},
        options={"exclude_cr": exclude_cr},
    )
    show_info(info, "table")
    assert ("no Congressional Record" in capsys.readouterr().out) == said
