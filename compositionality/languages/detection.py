"""Telling a text that we cannot read, which would otherwise pass for one without idioms."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from compositionality.results import Notice
from compositionality.text.language import Language

OTHER_LANGUAGE = "other_language"

_WORD = re.compile(r"[^\W\d_]{2,}")
_LATIN_WORD = re.compile(r"[a-zß-ɏ]{2,}")
_SAMPLED, _CHARACTERS = 40, 240
_SURELY_OURS = 0.75
"""The share of known words. It spares most texts the identifier, which takes long to load."""
_LEAST_OURS = 0.25
"""A text with this share of our own passages is read, as a page in two languages should be."""
_LEAST_ODDS = 100
_NOT_FOREIGN = ("zxx", "pcm", "sco")
"""The identifier's names for what is no language, and for two that informal English passes for."""


def language_fault(passages: Sequence[str], language: Language) -> Notice | None:
    """Why these passages of one text get no verdict, if they are in another language."""
    sample = [text[:_CHARACTERS] for text in passages[:: len(passages) // _SAMPLED + 1]]
    closed, analyses = language.words.closed, language.morphology.analyses

    def are_known(words: Sequence[str]) -> bool:
        return sum(w in closed or bool(analyses(w)) for w in words) >= _SURELY_OURS * len(words)

    if are_known(_WORD.findall(" ".join(sample).lower())):
        return None
    # Among Chinese or Japanese, only the words in our own script tell.
    latin = (_LATIN_WORD.findall(text.lower()) for text in sample)
    own = sum(len(" ".join(words)) for words in latin if len(words) > 2 and are_known(words))
    ranked = _identifier().rank("\n".join(sample))
    code, chance = ranked[0]
    if code in _NOT_FOREIGN or chance < _LEAST_ODDS * dict(ranked).get(language.code, 1):
        return None
    if own >= _LEAST_OURS * sum(map(len, sample)):
        return None
    return Notice(
        OTHER_LANGUAGE,
        f"The text seems to be in another language ({code}), and only {language.name} is read. "
        f"If it is {language.name}, give its language as {language.code}.",
    )


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
