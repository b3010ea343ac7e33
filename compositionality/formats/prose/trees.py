"""Messages that a path of keys leads to, as in JSON and YAML. One of the keys may be a language."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from compositionality.formats.prose.collector import Collector, Version
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.locales import locale, same_language
from compositionality.formats.prose.quoting import Quote

KeyPath = tuple[str, ...]

_DEEPEST_LANGUAGE = 8


class Leaf(NamedTuple):
    path: KeyPath
    text: Excerpt
    quotes: tuple[Quote, ...]


def read_leaves(leaves: Sequence[Leaf], found: Collector) -> None:
    """A message's key is its path, joined by dots."""
    forks = _forks(leaves, found)
    messages: dict[KeyPath, list[tuple[str, Version]]] = defaultdict(list)
    for path, text, quotes in leaves:
        depths = range(min(len(path), _DEEPEST_LANGUAGE) if forks else 0)
        at = next((at for at in depths if path[:at] in forks), None)
        if at is None:
            found.message(text, ".".join(path), *quotes)
        else:
            version = Version(locale(path[at]), [text], quotes)
            messages[path[:at] + path[at + 1 :]].append((".".join(path), version))
    is_single = len({each.language for versions in messages.values() for _, each in versions}) == 1
    for path, versions in messages.items():
        own = [each for each in versions if same_language(each[1].language, found.wanted)]
        for key, read in own or (versions if is_single else ()):
            others = [
                each for _, each in versions if not same_language(each.language, found.wanted)
            ]
            found.versions(key, read, [] if is_single else others, ".".join(path))


def _forks(leaves: Sequence[Leaf], found: Collector) -> set[KeyPath]:
    """The paths under which every key is a language. "id" and "no" alone are only words."""
    keys: dict[KeyPath, set[str]] = defaultdict(set)
    for path, _, _ in leaves:
        for at in range(min(len(path), _DEEPEST_LANGUAGE)):
            keys[path[:at]].add(path[at])
    forks = set()
    for path, names in keys.items():
        if all(map(locale, names)):
            # In Rails, a file's one key at the top is its language.
            expected = [found.wanted, *filter(None, [found.named_language] * (not path))]
            if any(same_language(locale(name), each) for name in names for each in expected):
                forks.add(path)
    return forks
