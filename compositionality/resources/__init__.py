"""Finds or downloads the resources of `catalogue`: WordNet, the starter corpus and the models.

Each is fetched at most once. One that is already in the cache costs no lock, write or network
call, so a filled cache may be read-only.
"""

from compositionality.resources.cache import Status, cache_dir, starter_index_dir
from compositionality.resources.catalogue import CORPORA, ENCODER, USE_ENCODER
from compositionality.resources.corpora import starter_dir, wordnet_dir
from compositionality.resources.hub import encoder_dir, is_off, use_encoder_dir
from compositionality.resources.inventory import start_fetching, status, wanted_models
from compositionality.resources.parser import parser_dir
from compositionality.resources.transfer import download

__all__ = [
    "CORPORA",
    "ENCODER",
    "USE_ENCODER",
    "Status",
    "cache_dir",
    "download",
    "encoder_dir",
    "is_off",
    "parser_dir",
    "start_fetching",
    "starter_dir",
    "starter_index_dir",
    "status",
    "use_encoder_dir",
    "wanted_models",
    "wordnet_dir",
]
