"""Lin's evidence words a substitute as English would."""

from types import SimpleNamespace

import pytest

from compositionality.methods.lin import _wording
from compositionality.methods.lin_links import Link
from compositionality.text.language import open_language


@pytest.mark.parametrize("wanted", ["take an hour", "take a union", "take an apple"])
def test_the_article_fits_the_substitutes_sound(wanted):
    phrase = SimpleNamespace(words=("take", "a", "day"))
    query = SimpleNamespace(phrase=phrase, language=open_language())
    assert _wording(query, Link(0, 0, 0, 0, 2), 2, wanted.split()[-1]) == wanted
