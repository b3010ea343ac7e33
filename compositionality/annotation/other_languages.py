"""Telling a text that we cannot read, which would otherwise pass for one without idioms."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from compositionality.english.grammar import CLOSED_CLASSES
from compositionality.english.morphology import Morphology
from compositionality.errors import SettingError
from compositionality.results import Notice

ENGLISH = "en"
OTHER_LANGUAGE = "other_language"

_WORD = re.compile(r"[^\W\d_]{2,}")
_SAMPLED, _CHARACTERS = 40, 240
_SURELY_OURS = 0.75
"""The share of known words. It spares most texts the identifier, which takes long to load."""
_LEAST_OURS = 0.25
"""A text with this share of English passages is read, as a page in two languages should be."""
_LEAST_ODDS = 100
_NOT_FOREIGN = (ENGLISH, "zxx", "pcm", "sco")
"""The identifier's names for what is no language, and for two that informal English passes for."""


def check_language(language: str | None) -> None:
    if language not in (None, ENGLISH):
        raise SettingError(f"language is {language!r}: only {ENGLISH} is read.")


def language_fault(passages: Sequence[str], morphology: Morphology) -> Notice | None:
    """Why these passages of one text get no verdict, if they are in another language."""
    sample = [text[:_CHARACTERS] for text in passages[:: len(passages) // _SAMPLED + 1]]
    words = [_WORD.findall(text.lower()) for text in sample]
    known = [sum(w in CLOSED_CLASSES or bool(morphology.analyses(w)) for w in ws) for ws in words]
    if sum(known) >= _SURELY_OURS * sum(map(len, words)):
        return None
    ours = [len(ws) > 3 and n >= _SURELY_OURS * len(ws) for ws, n in zip(words, known, strict=True)]
    english = sum(len(text) for text, is_ours in zip(sample, ours, strict=True) if is_ours)
    ranked = _identifier().rank("\n".join(sample))
    code, chance = ranked[0]
    if code in _NOT_FOREIGN or chance < _LEAST_ODDS * dict(ranked)[ENGLISH]:
        return None
    if english >= _LEAST_OURS * sum(map(len, sample)):
        return None
    return Notice(
        OTHER_LANGUAGE,
        f"The text seems to be in another language ({code}), and only English is read. "
        f"If it is English, give its language as {ENGLISH}.",
    )


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
