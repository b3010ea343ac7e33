"""Every cache that requests fill has an end, and together they fit the manual's figure."""

import functools
import gc
import tracemalloc

from cachetools import LRUCache

from benchmarks.memory import CACHES_MEGABYTES
from compositionality import Annotator, Scorer
from compositionality.dictionaries import open_dictionaries

FUNCTION = type(functools.cache(len))
FEW = 8
"""A cache that gains no more entries than this holds models or tables, and no requests."""


def fill_and_room(cache):
    if isinstance(cache, LRUCache):
        return cache.currsize, cache.maxsize
    return cache.cache_info().currsize, cache.cache_info().maxsize


def empty(cache):
    cache.clear() if isinstance(cache, LRUCache) else cache.cache_clear()


def test_the_librarys_caches_when_full_fit_their_share(small_index):
    scorer = Scorer.open(small_index)
    annotator = Annotator.of(scorer)
    scorer.warm()
    annotator.warm()
    entries = list(open_dictionaries("idioms", scorer.language)[0].entries())[::100][:20]
    texts = [f"They {each.phrase} today, so {each.senses[0].definition}." for each in entries]
    annotator.annotate("The old man kicked the bucket.", deny=["red car"])
    scorer.concordance("red car", literalness=True)
    # A command that an earlier test ran in this process froze objects, which hides them from gc.
    gc.unfreeze()
    caches = [each for each in gc.get_objects() if type(each) in (FUNCTION, LRUCache)]
    for cache in caches:
        if (fill_and_room(cache)[1] or 0) > 100:
            empty(cache)
    before = [fill_and_room(cache)[0] for cache in caches]

    full = {}
    tracemalloc.start()
    try:
        annotator.annotate_many(texts, deny=[f"red {each.phrase}" for each in entries])
        for phrase in ("red tape", "kick the bucket", "wooden table"):
            scorer.score(phrase)
            scorer.concordance(phrase, literalness=True)
        for cache, was in zip(caches, before, strict=True):
            fill, room = fill_and_room(cache)
            if fill - was > FEW:
                name = repr(getattr(cache, "__wrapped__", None) or next(iter(cache)))[:80]
                assert room is not None, f"{name} has no end"
                held = tracemalloc.get_traced_memory()[0]
                empty(cache)
                freed = held - tracemalloc.get_traced_memory()[0]
                full[id(cache), name] = round(freed / (fill - was) * room / 1e6)
    finally:
        tracemalloc.stop()
    assert len(full) >= 10
    assert sum(full.values()) <= CACHES_MEGABYTES, full
