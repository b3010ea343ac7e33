"""Takes documents out of an index, and puts new ones with the same ids in their places.

The texts that stay are sharded again from the index itself. So the result is that of a full build,
and no trace of an old text is left in the vocabulary or in Lucene's files.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from compositionality.store import arrays
from indexer import census, origins, shard
from indexer.appending import Base
from indexer.readers import Document, Tally
from indexer.readers.names import unpacked

_NUMBER = re.compile(r":\d+\Z")


def outdated(base: Base, shards: Sequence[Path], tally: Tally) -> list[int]:
    """The numbers of the index's documents whose ids these shards give to other texts.

    Documents without ids are numbered within their file, so a file that has become shorter
    outdates those past its end too.
    """
    new = set(shard.ids_of(shards))
    files = {unpacked(audit["name"]) for audit in tally.audits}
    met = [
        number
        for number, name in enumerate(base.ids)
        if name in new or _NUMBER.sub("", name) in files
    ]
    names = {base.ids[number] for number in met}
    same = {(each.id, each.digest) for each in shard.stored(shards) if each.id in names}
    return [number for number in met if (base.ids[number], base.digest(number)) not in same]


def clash(base: Base, numbers: Sequence[int]) -> str:
    return (
        f"{base.folder.parent} has other text than these sources for {len(numbers):,} of its "
        f"documents: {origins.some([base.ids[number] for number in numbers])}. To put the new "
        "text in place of the old, give --replace. If they are different documents that share an "
        "id or a file's name, give --keep-both."
    )


def revised(base: Base, removed: Collection[int], shards: Sequence[Path], work: Path) -> list[Path]:
    """Shards of the whole corpus: the index less `removed`, and what `shards` have kept."""
    folder = work / "revised"
    shard.write_part(folder, _documents(base, set(removed), shards))
    return census.choose_documents(sorted(folder.glob("shard-*")), keep_duplicates=True).shards


def collections_of(base: Base, removed: Sequence[int], shards: Sequence[Path]) -> Counter[str]:
    """An index keeps no document's collection, but a new text is in that of the old."""
    of_id = {each.id: each.collection for each in shard.stored(shards) if each.collection}
    return Counter(of_id[name] for number in removed if (name := base.ids[number]) in of_id)


def _documents(base: Base, removed: set[int], shards: Sequence[Path]) -> Iterator[Document]:
    kept = np.concatenate([np.zeros(0, bool), *(arrays.read(each, "kept") for each in shards)])
    vacant = {base.ids[number] for number in removed}
    successors: dict[str, list[shard.Stored]] = defaultdict(list)
    for new in compress(shard.stored(shards), kept):
        if new.id in vacant:
            successors[new.id].append(new)
    for number, name in enumerate(base.ids):
        if number in removed:
            yield from (Document(name, (new.text(),)) for new in successors.pop(name, ()))
        else:
            yield Document(name, (base.lucene.document(number)[1],))
    for new in compress(shard.stored(shards), kept):
        if new.id not in vacant:
            yield Document(new.id, (new.text(),))
