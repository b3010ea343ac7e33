"""The two pretrained models: the sentence encoder and spaCy's parser."""

import importlib.util
import os
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from compositionality.errors import ResourceError
from compositionality.resources import conda
from compositionality.resources.cache import Status, cache_dir, locked, save, staged
from compositionality.resources.transfer import download, sha256_of


@dataclass(frozen=True)
class HubModel:
    """A model on huggingface.co."""

    repository: str
    revision: str
    files: tuple[tuple[str, str, str], ...]
    """Each file's name in the cache, its path in the repository, and its SHA-256."""


ENCODER = HubModel(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    (
        (
            "tokenizer.json",
            "tokenizer.json",
            "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ),
        # Not the quantized file, whose output depends on what else is in the batch.
        (
            "model.onnx",
            "onnx/model.onnx",
            "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        ),
    ),
)
PARSER = conda.Package(
    "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
)
_PARSER_MODULE = "en_core_web_sm"
_PARSER_FOLDER = "en_core_web_sm-3.8.0"
_PARSER_REMEDY = f"`python -m spacy download {_PARSER_MODULE}` installs it from another source."
_ENCODER_REMEDY = (
    "Without a network, set COMPOSITIONALITY_ENCODER to a folder that holds model.onnx and "
    "tokenizer.json, or to `off`."
)


def encoder_dir() -> Path:
    """A folder with model.onnx and tokenizer.json."""
    if folder := _ready_encoder():
        return folder
    folder = _cached_encoder()
    with locked(folder):
        for name, path, sha256 in ENCODER.files:
            try:
                _fetch_from_hub(path, sha256, folder / name)
            except ResourceError as error:
                raise ResourceError(
                    f"The sentence encoder cannot be had. {_ENCODER_REMEDY}\n  {error}"
                ) from error
    return folder


def parser_dir() -> Path:
    """A folder for `spacy.load`."""
    if folder := _ready_parser():
        return folder
    folder = cache_dir() / _PARSER_FOLDER
    with locked(folder):
        if not _ready_parser():
            try:
                with staged(folder) as stage, conda.unpack(PARSER) as members:
                    for path, content in members:
                        if name := path.partition(f"/{_PARSER_FOLDER}/")[2]:
                            save(content, stage, name)
            except ResourceError as error:
                raise ResourceError(
                    f"The parser cannot be had. {_PARSER_REMEDY}\n  {error}"
                ) from error
    return folder


def encoder_status() -> Status:
    try:
        folder = _ready_encoder()
    except ResourceError as error:
        return Status("encoder", False, str(error), broken=not _encoder_is_off())
    detail = str(folder or f"Fetched on first use. {_ENCODER_REMEDY}")
    return Status("encoder", folder is not None, detail)


def parser_status() -> Status:
    folder = _ready_parser()
    detail = str(folder or f"Fetched by `compositionality index --parse`. {_PARSER_REMEDY}")
    return Status("parser", folder is not None, detail)


def _encoder_is_off() -> bool:
    return os.environ.get("COMPOSITIONALITY_ENCODER", "").lower() == "off"


def _cached_encoder() -> Path:
    # Named by content, so that a release with another model does not take this one for its own.
    checksums = "".join(sha256[:6] for _, _, sha256 in ENCODER.files)
    return cache_dir() / f"{PurePosixPath(ENCODER.repository).name}-{checksums}"


def _ready_encoder() -> Path | None:
    if _encoder_is_off():
        raise ResourceError(
            "The sentence encoder is turned off. Unset COMPOSITIONALITY_ENCODER to use it."
        )
    chosen = os.environ.get("COMPOSITIONALITY_ENCODER")
    folder = Path(chosen).expanduser().resolve() if chosen else _cached_encoder()
    missing = [name for name, _, _ in ENCODER.files if not os.path.isfile(folder / name)]
    if missing and chosen:
        raise ResourceError(
            f"COMPOSITIONALITY_ENCODER names {folder}, which lacks {' and '.join(missing)}. "
            f"Copy the files there, or unset the variable to download {ENCODER.repository}."
        )
    return None if missing else folder


def _fetch_from_hub(path: str, sha256: str, target: Path) -> None:
    """Take the hub client's cache and settings, but not its retries, which stall when offline."""
    from huggingface_hub import constants, try_to_load_from_cache

    if target.is_file():
        return
    copy = try_to_load_from_cache(ENCODER.repository, path, revision=ENCODER.revision)
    if isinstance(copy, str) and sha256_of(Path(copy)) == sha256:
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(copy, target.with_suffix(".copy")).replace(target)
    elif constants.HF_HUB_OFFLINE:
        raise ResourceError("HF_HUB_OFFLINE forbids the download.")
    else:
        url = f"{constants.ENDPOINT}/{ENCODER.repository}/resolve/{ENCODER.revision}/{path}"
        download(url, target, sha256=sha256, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT)


def _ready_parser() -> Path | None:
    folders = [cache_dir() / _PARSER_FOLDER]
    installed = importlib.util.find_spec(_PARSER_MODULE)
    if installed and installed.origin:
        folders.insert(0, Path(installed.origin).with_name(_PARSER_FOLDER))
    return next((folder for folder in folders if os.path.isfile(folder / "config.cfg")), None)
