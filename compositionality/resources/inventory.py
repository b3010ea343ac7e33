"""The resources taken together: which are here, and fetching several side by side."""

import functools
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from compositionality.resources import corpora, hub, parser
from compositionality.resources.cache import Status
from compositionality.resources.catalogue import HUB_MODELS

Fetch = Callable[[], Path]
_R = TypeVar("_R")


def status() -> list[Status]:
    """Say which resources are ready, and how to get the others. Fetches and writes nothing."""
    return [
        corpora.wordnet_status(),
        corpora.starter_status(),
        *(hub.model_status(model) for model in HUB_MODELS),
        parser.parser_status(),
    ]


def wanted_models() -> dict[str, Fetch]:
    """By name, how to fetch or mend each model of the hub that the user has not turned off."""
    wanted = (model for model in HUB_MODELS if not hub.is_off(model))
    return {model.name: functools.partial(hub.model_dir, model, verify=True) for model in wanted}


def start_fetching(fetches: Iterable[Callable[[], _R]]) -> list[Future[_R]]:
    """Run each on a thread that does not keep an interrupted program from ending."""

    def settle(outcome: Future[_R], fetch: Callable[[], _R]) -> None:
        try:
            outcome.set_result(fetch())
        except BaseException as error:
            outcome.set_exception(error)

    outcomes: list[Future[_R]] = []
    for fetch in fetches:
        outcomes.append(Future())
        threading.Thread(target=settle, args=(outcomes[-1], fetch), daemon=True).start()
    return outcomes
