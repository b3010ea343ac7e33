"""A large dictionary's keys for the matcher, kept in the cache so that a command starts quickly."""

import hashlib
from contextlib import suppress

import orjson

from compositionality import atomic, resources
from compositionality.dictionaries import shipped, wordnet
from compositionality.dictionaries.base import Dictionary
from compositionality.dictionaries.selection import WIKTIONARY
from compositionality.matching.matcher import keyed
from compositionality.text.language import Language

_WORTH_KEEPING = 2000
_PUBLIC = (shipped.NAME, wordnet.NAME, WIKTIONARY)
"""Any other dictionary's keys spell out a user's own phrases."""


def keys_of(dictionary: Dictionary, language: Language) -> dict[str, str]:
    identity = orjson.dumps(
        [dictionary.name, dictionary.version, language.code, language.grammar.version]
    )
    path = resources.cache_dir() / "keys" / f"{hashlib.sha256(identity).hexdigest()[:16]}.json"
    private = dictionary.name not in _PUBLIC
    with suppress(OSError):
        if private and path.stat().st_mode & 0o077:
            path.chmod(atomic.PRIVATE)
    with suppress(OSError, orjson.JSONDecodeError):
        kept: dict[str, str] = orjson.loads(path.read_bytes())
        return kept
    made = keyed(dictionary.spellings(), language)
    # A cache that is full or read-only costs only time.
    with suppress(OSError):
        if len(made) >= _WORTH_KEEPING:
            path.parent.mkdir(exist_ok=True)
            with atomic.replacing(path, private=private) as partial:
                partial.write_bytes(orjson.dumps(made))
    return made
