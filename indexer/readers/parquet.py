"""Parquet: one row is one document. Only the columns that are needed are read."""

from collections.abc import Iterator
from typing import IO, Any

from indexer.readers.compression import unpacking
from indexer.readers.document import Document
from indexer.readers.records import documents, find_fields
from indexer.readers.source import Source
from indexer.readers.streams import CHUNK_BYTES

# Few, as a value that is stored once may stand in every row.
_ROWS = 64


def read_parquet(source: Source) -> Iterator[Document]:
    with source.stream.seekable() as file:
        yield from documents(source, _rows(source, file))


def _rows(source: Source, file: IO[bytes]) -> Iterator[tuple[None, dict[str, Any]]]:
    from pyarrow import parquet

    with unpacking("Parquet"):
        table = parquet.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False)
        fields = find_fields(tuple(table.schema_arrow.names), source.options)
        paths = (*fields.text, *fields.spare, fields.id, fields.title)
        columns = list({keys[0]: None for keys in paths if keys})
        for batch in table.iter_batches(_ROWS, columns=columns, use_threads=False):
            source.budget.spend(batch.nbytes)
            small = batch.nbytes <= source.ceiling
            for rows in [batch] if small else [batch.slice(at, 1) for at in range(len(batch))]:
                if rows.nbytes > source.ceiling:
                    source.reject(source.too_large())
                    continue
                for row in rows.to_pylist():
                    yield None, {key: _decoded(value, source) for key, value in row.items()}


def _decoded(value: object, source: Source) -> object:
    """Older writers store text as bytes."""
    return source.decode(value) if isinstance(value, bytes) else value
