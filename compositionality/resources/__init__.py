"""Finds or downloads WordNet, the starter corpus, the sentence encoder and the parser.

Each is fetched at most once. One that is already in the cache costs no lock, write or network
call, so a filled cache may be read-only.
"""

from compositionality.resources.cache import Status, cache_dir, starter_index_dir
from compositionality.resources.corpora import (
    CORPORA,
    starter_dir,
    starter_status,
    wordnet_dir,
    wordnet_status,
)
from compositionality.resources.models import (
    ENCODER,
    encoder_dir,
    encoder_status,
    parser_dir,
    parser_status,
)
from compositionality.resources.transfer import download

__all__ = [
    "CORPORA",
    "ENCODER",
    "Status",
    "cache_dir",
    "download",
    "encoder_dir",
    "parser_dir",
    "starter_dir",
    "starter_index_dir",
    "status",
    "wordnet_dir",
]


def status() -> list[Status]:
    """Say which resources are ready, and how to get the others. Fetches and writes nothing."""
    return [wordnet_status(), starter_status(), encoder_status(), parser_status()]
