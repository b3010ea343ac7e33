"""Corpora to documents: `find_inputs` lists the files, and `read` reads each."""

from indexer.readers.audit import Tally
from indexer.readers.document import Document
from indexer.readers.formats import FORMATS
from indexer.readers.listing import Input, Listing, find_inputs
from indexer.readers.options import ReadOptions
from indexer.readers.reading import read
from indexer.readers.trec import KNOWN_TOTALS

__all__ = [
    "FORMATS",
    "KNOWN_TOTALS",
    "Document",
    "Input",
    "Listing",
    "ReadOptions",
    "Tally",
    "find_inputs",
    "read",
]
