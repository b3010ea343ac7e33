"""`compositionality doctor`."""

import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click

from app.cli.options import index_option, output_option, switch
from app.cli.terminal import show, show_json, table, write
from app.config import Config
from app.exports import records_csv
from app.starter import NO_CORPUS, IndexChoice
from compositionality import __version__, resources
from compositionality.errors import CompositionalityError
from compositionality.resources import hub, installation

LOW_DISK_BYTES = 2 * 10**9


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "pending", "warning", "failed"]
    """`pending` mends itself on first use."""
    detail: str


@click.command()
@index_option
@output_option()
@switch("fetch", "First download WordNet and the encoders, if they are missing or damaged.")
def doctor(index: IndexChoice, output: str, fetch: bool) -> None:
    """Check Java, the resources, the dictionaries and the index, and say how to mend each.

    It reads every byte of the models and the index, and scores a phrase. What the cache derives
    from them is made again if it is damaged. Without --fetch it downloads nothing.
    The exit status is 1 if a check has failed; what is pending is fetched on first use.

    \b
      compositionality doctor
      compositionality doctor --index my-index --output json
    """
    checks = list(_checks(index, fetch))
    healthy = all(check.status != "failed" for check in checks)
    if output == "json":
        show_json({"ok": healthy, "checks": checks})
    elif output == "csv":
        write(records_csv(Check, checks))
    else:
        show(table(("check", "status", "detail"), ((c.name, c.status, c.detail) for c in checks)))
    sys.exit(0 if healthy else 1)


def _checks(index: IndexChoice, fetch: bool) -> Iterator[Check]:
    system = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield Check("compositionality", "ok", f"{__version__}, {system}")
    yield _distribution()
    yield _attempt("variables", _variables)
    yield _cache()
    if fetch:
        models = {f"the {name}": get for name, get in resources.wanted_models().items()}
        wanted = {"WordNet": resources.wordnet_dir, **models}
        for name, outcome in zip(wanted, resources.start_fetching(wanted.values()), strict=True):
            yield _attempt(f"fetching {name}", outcome.result)
    found = {status.name: status for status in resources.status()}
    is_light = installation.is_light()
    for_texts = ("WordNet", resources.ENCODER.name, resources.USE_ENCODER.name)
    for name in for_texts if is_light else found:
        absent: Literal["failed", "pending"] = "failed" if found[name].broken else "pending"
        yield Check(name, "ok" if found[name].ready else absent, found[name].detail)
    if found["WordNet"].ready:
        yield _attempt("loading WordNet", _wordnet)
    if found["encoder"].ready:
        yield _attempt("loading the encoder", _encoder)
        if files := hub.damaged(resources.ENCODER, resources.encoder_dir()):
            detail = (
                f"{files[0].name} is damaged, or is not that of {resources.ENCODER.repository}, so "
                f"the score leaves it out. Copy it again, or unset {resources.ENCODER.variable}."
            )
            yield Check("the encoder's checksums", "warning", detail)
    yield _model_of_uses(found[resources.USE_ENCODER.name])
    yield from _dictionaries()
    if index == NO_CORPUS:
        yield Check("index", "ok", "No corpus is used, so neither an index nor Java is needed.")
    elif not is_light:
        # Opening a scorer would fetch a model that is neither here nor turned off.
        needed = ("WordNet", *resources.wanted_models())
        yield from _corpus_checks(index, scores=all(found[name].ready for name in needed))
    elif index:
        yield Check("index", "failed", installation.lacking("An index"))


def _corpus_checks(index: Path | None, *, scores: bool) -> Iterator[Check]:
    from compositionality.store.generations import CURRENT

    yield (java := _attempt("Java", _java))
    path = index or resources.starter_index_dir()
    if index is None and not (path / CURRENT).exists():
        advice = "Built on first use, or now by: compositionality index starter"
        yield Check("index", "pending", f"None is named, so it is the starter index. {advice}")
        return
    yield (whole := _attempt("index", lambda: _index(path)))
    if java.status == whole.status == "ok" and scores:
        yield _attempt("scoring", lambda: _scoring(path))


def _attempt(name: str, check: Callable[[], str | Path]) -> Check:
    try:
        return Check(name, "ok", str(check()))
    except CompositionalityError as error:
        return Check(name, "failed", str(error))
    except Exception as error:
        # A broken installation can raise anything, and the other checks should still run.
        remedy = "Reinstall the package in a new environment."
        return Check(name, "failed", f"{type(error).__name__}: {error}. {remedy}")


def _distribution() -> Check:
    names = sorted(installation.installed())
    if len(names) < 2:
        return Check("distribution", "ok", "".join(names) or "None: this is a folder of sources.")
    detail = (
        "Both are installed. They share their files, so removing either breaks the other. "
        f"Run `pip uninstall {' '.join(names)}`, and install one again."
    )
    return Check("distribution", "warning", detail)


def _variables() -> str:
    Config.from_environment()
    # Names only: one of them may be the API key.
    names = sorted(name for name in os.environ if name.startswith("COMPOSITIONALITY_"))
    return ", ".join(names) or "None is set."


def _java() -> str:
    from compositionality.store.java import versions

    return ", ".join(f"{name} {version}" for name, version in versions().items())


def _cache() -> Check:
    folder = resources.cache_dir()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    remedy = "COMPOSITIONALITY_CACHE names another folder."
    if not nearest.is_dir():
        return Check("cache", "failed", f"{nearest} is not a folder. {remedy}")
    if not os.access(nearest, os.W_OK):
        return Check("cache", "warning", f"{folder} is read-only: nothing can be fetched. {remedy}")
    free = shutil.disk_usage(nearest).free
    detail = f"{folder}, {free / 1e9:,.1f} GB free"
    if free < LOW_DISK_BYTES:
        return Check("cache", "warning", f"{detail}: little for building an index. {remedy}")
    return Check("cache", "ok", detail)


def _wordnet() -> str:
    from compositionality.text.language import open_language

    language = open_language()
    _ = language.wordnet
    return f"version {language.wordnet_version}, checksum right"


def _encoder() -> str:
    from compositionality.neural.encoder import open_encoder

    return f"{open_encoder().encode(['red tape']).shape[1]} dimensions"


def _model_of_uses(encoder: resources.Status) -> Check:
    name = "model of uses"
    if encoder.ready:
        return _attempt(name, _use_model)
    if resources.is_off(resources.USE_ENCODER):
        loss = "Without it `judge` fails, and only idioms that are seldom literal are marked."
        return Check(name, "warning", f"{encoder.detail} {loss}")
    return Check(name, "failed" if encoder.broken else "pending", f"It needs the {encoder.name}.")


def _use_model() -> str:
    from compositionality.neural.uses import open_use_model

    model = open_use_model()
    model.load()
    return f"{model.name}, checksums right"


def _dictionaries() -> Iterator[Check]:
    from compositionality.dictionaries.listing import list_dictionaries

    for it in list_dictionaries(verify=True):
        size = f"{it.entries:,} entries" if it.entries else None
        detail = ", ".join(filter(None, (f"version {it.version}", size, it.origin)))
        yield Check(f"dictionary {it.name}", "failed" if it.error else "ok", it.error or detail)


def _index(path: Path) -> str:
    from compositionality.store import read_info

    info = read_info(path, verify=True)
    return f"{path}: {info.documents:,} documents, {info.tokens:,} tokens, checksums right"


def _scoring(path: Path) -> str:
    from compositionality import Scorer

    scorer = Scorer.open(path)
    scorer.warm()
    return scorer.signature()
