"""The first map: read a part of the input, and cut it into tokenised shards.

Parts and shards depend on the input alone, never on the number of workers.
"""

import functools
import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from compositionality.store import arrays
from compositionality.store.tokenizer import tokenize
from compositionality.text.tokens import DOCUMENT, PARAGRAPH_BREAK
from indexer import saving
from indexer.readers import Document, Input, ReadOptions, Tally, read
from indexer.readers.names import promises_packing
from indexer.segments import LONGEST_ID
from indexer.workspace import once

PART_BYTES = 24_000_000
"""Of text. Each shard repeats most of the vocabulary, so many small ones are slow."""
_USUAL_PACKING = 4
SHARD_CHARACTERS = 32_000_000
SHARD_DOCUMENTS = 200_000
DIGEST = np.dtype("S16")


@dataclass(frozen=True)
class Part:
    """A run of input files: one worker's task."""

    inputs: tuple[Input, ...]
    options: ReadOptions
    folder: Path
    shard_characters: int
    is_large: bool
    """Whether it is more than one worker's share of the input, so that cores would be idle."""


class Stored(NamedTuple):
    """A document of a shard, with its id as an index keeps it."""

    id: str
    collection: str
    digest: bytes
    shard: Path
    start: int
    size: int

    def text(self) -> str:
        with (self.shard / "texts").open("rb") as texts:
            texts.seek(self.start)
            return texts.read(self.size).decode()


def plan_parts(
    inputs: Sequence[Input], options: ReadOptions, work: Path, workers: int
) -> list[Part]:
    groups: list[list[Input]] = [[]]
    sizes = [0]
    for source in inputs:
        # A word limit is one running count, so it needs one reader.
        if sizes[-1] >= PART_BYTES and options.max_words is None:
            groups.append([])
            sizes.append(0)
        groups[-1].append(source)
        sizes[-1] += source.size * (_USUAL_PACKING if promises_packing(source.name) else 1)
    share = sum(sizes) / workers if workers > 1 else math.inf
    return [
        Part(tuple(group), options, work / f"part-{number:06}", SHARD_CHARACTERS, size >= share)
        for number, (group, size) in enumerate(zip(groups, sizes, strict=True))
    ]


def read_part(part: Part) -> None:
    once(part.folder, functools.partial(_fill_part, part))


def write_part(folder: Path, documents: Iterable[Document]) -> None:
    """Shard documents that come from no file."""
    batches = _batches(documents, SHARD_CHARACTERS, None)
    once(folder, functools.partial(_write_shards, batches, True))


def ids_of(shards: Sequence[Path]) -> Iterator[str]:
    for shard in shards:
        yield from (name[:LONGEST_ID] for name in orjson.loads((shard / "ids.json").read_bytes()))


def stored(shards: Sequence[Path]) -> Iterator[Stored]:
    for shard in shards:
        collections = orjson.loads((shard / "collections.json").read_bytes())
        # As raw bytes, since NumPy's strings lose their last zeros.
        digests = arrays.read(shard, "digests").view(f"V{DIGEST.itemsize}").tolist()
        sizes, start = arrays.read(shard, "text_sizes").tolist(), 0
        for name, collection, digest, size in zip(
            ids_of([shard]), collections, digests, sizes, strict=True
        ):
            yield Stored(name, collection, digest, shard, start, size)
            start += size


def shards_of(parts: Sequence[Part]) -> list[Path]:
    return [shard for part in parts for shard in sorted(part.folder.glob("shard-*"))]


def total_tally(parts: Sequence[Part]) -> Tally:
    total = Tally()
    for part in parts:
        for name, entries in json.loads((part.folder / "tally.json").read_bytes()).items():
            getattr(total, name).extend(entries)
    return total


def text_digest(encoded: bytes) -> bytes:
    """Equal for two documents if, and only if, one is the other's duplicate."""
    return hashlib.sha256(encoded).digest()[: DIGEST.itemsize]


def _fill_part(part: Part, folder: Path) -> None:
    tally = Tally()
    documents = (d for source in part.inputs for d in read(source, part.options, tally))
    batches = _batches(documents, part.shard_characters, part.options.max_words)
    _write_shards(batches, part.is_large, folder)
    (folder / "tally.json").write_text(json.dumps(asdict(tally)), "ascii")


def _write_shards(
    batches: Iterable[list[tuple[str, str, str]]], is_large: bool, folder: Path
) -> None:
    # Unpacking and the tokenizer both release the interpreter, so they can use a core each.
    with ThreadPoolExecutor(1) as beside:
        writing: Future[None] | None = None
        for number, batch in enumerate(batches):
            if writing:
                writing.result()
            shard = folder / f"shard-{number:06}"
            if is_large:
                writing = beside.submit(_write_shard, shard, batch)
            else:
                _write_shard(shard, batch)
        if writing:
            writing.result()


def _batches(
    documents: Iterable[Document], characters: int, max_words: int | None
) -> Iterator[list[tuple[str, str, str]]]:
    """Lists of (id, collection, text), up to the document that reaches `max_words`."""
    batch: list[tuple[str, str, str]] = []
    size, words = 0, 0
    for document in documents:
        text = PARAGRAPH_BREAK.join(document.paragraphs)
        batch.append((document.id, document.collection, text))
        size += len(text)
        if max_words is not None and (words := words + len(tokenize(text).ids)) >= max_words:
            break
        if size >= characters or len(batch) >= SHARD_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _write_shard(folder: Path, batch: list[tuple[str, str, str]]) -> None:
    ids, collections, texts = zip(*batch, strict=True)
    batch.clear()  # The reader still holds the list.
    tokens = tokenize(PARAGRAPH_BREAK.join(texts))
    offsets = np.cumsum([0, *(len(text) + len(PARAGRAPH_BREAK) for text in texts)])
    bounds = np.searchsorted(tokens.starts, offsets.astype(tokens.starts.dtype))
    tokens.flags[bounds[:-1][np.diff(bounds) > 0]] |= DOCUMENT

    folder.mkdir()
    sizes, digests = [], []
    with (folder / "texts").open("wb") as file:
        for text in texts:
            encoded = text.encode(errors="replace")
            sizes.append(file.write(encoded))
            digests.append(text_digest(encoded))
    saving.save(
        folder,
        tokens=tokens.ids,
        flags=tokens.flags,
        lengths=np.diff(bounds),
        counts=np.bincount(tokens.ids, minlength=len(tokens.terms)),
        text_sizes=np.array(sizes, np.int64),
        digests=np.frombuffer(b"".join(digests), DIGEST),
    )
    (folder / "terms").write_bytes("".join(f"{term}\n" for term in tokens.terms).encode())
    (folder / "ids.json").write_bytes(
        orjson.dumps([i.encode(errors="replace").decode() for i in ids])
    )
    (folder / "collections.json").write_bytes(orjson.dumps(collections))
