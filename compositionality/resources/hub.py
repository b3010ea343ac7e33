"""The models that come from Hugging Face's hub, through its own client."""

import os
import shutil
from pathlib import Path, PurePosixPath

from compositionality.errors import ResourceError
from compositionality.resources.cache import Status, announce, locked, staged
from compositionality.resources.catalogue import ENCODER, USE_ENCODER, HubFile, HubModel
from compositionality.resources.settings import OFF, ResourceSettings, settled
from compositionality.resources.transfer import checksum_of


def encoder_dir(settings: ResourceSettings | None = None) -> Path:
    """A folder with model.onnx and tokenizer.json of the sentence encoder."""
    return model_dir(ENCODER, settings)


def use_encoder_dir(settings: ResourceSettings | None = None) -> Path:
    """A folder with model.safetensors and tokenizer.json of the encoder that judges uses."""
    return model_dir(USE_ENCODER, settings)


def model_dir(
    model: HubModel, settings: ResourceSettings | None = None, *, in_own_cache: bool = False
) -> Path:
    """A folder with the model's files, which are fetched if no cache has them.

    With `in_own_cache` they are copied out of the cache of the hub's client, so that ours is whole.
    """
    settings = settled(settings)
    folder = _ready(model, settings)
    if folder and not (in_own_cache and folder == _snapshot(model)):
        return folder
    folder = _own_folder(model, settings)
    with locked(folder):
        if _lacking(model, folder):
            try:
                with staged(folder) as stage:
                    for file in model.files:
                        _fetch(model, file, stage / file.name, settings)
            except ResourceError as error:
                raise ResourceError(
                    f"The {model.name} cannot be had. {_remedy(model)}\n  {error}"
                ) from error
    return folder


def model_status(model: HubModel, settings: ResourceSettings | None = None) -> Status:
    settings = settled(settings)
    try:
        folder = _ready(model, settings)
    except ResourceError as error:
        return Status(model.name, False, str(error), broken=not is_off(model, settings))
    detail = str(folder or f"Fetched on first use. {_remedy(model)}")
    return Status(model.name, folder is not None, detail)


def is_off(model: HubModel, settings: ResourceSettings | None = None) -> bool:
    """Whether the user has chosen to do without the model."""
    return settled(settings).model_folders.get(model.name, "").lower() == OFF


def _remedy(model: HubModel) -> str:
    names = " and ".join(sorted(file.name for file in model.files))
    return f"Without a network, set {model.variable} to a folder that holds {names}, or to `off`."


def _own_folder(model: HubModel, settings: ResourceSettings) -> Path:
    # Named by content, so that a release with another model does not take this one for its own.
    checksums = "".join(file.sha256[:6] for file in model.files)
    return settings.cache / f"{PurePosixPath(model.repository).name}-{checksums}"


def _snapshot(model: HubModel) -> Path:
    """Where the hub's client keeps this revision. Asking it would import its whole HTTP stack."""
    from huggingface_hub import constants

    repository = f"models--{model.repository.replace('/', '--')}"
    return Path(constants.HF_HUB_CACHE, repository, "snapshots", model.revision)


def _lacking(model: HubModel, folder: Path) -> list[str]:
    return [file.name for file in model.files if not os.path.isfile(folder / file.name)]


def _ready(model: HubModel, settings: ResourceSettings) -> Path | None:
    if is_off(model, settings):
        raise ResourceError(f"The {model.name} is turned off. Unset {model.variable} to use it.")
    if chosen := settings.model_folders.get(model.name):
        folder = Path(chosen).expanduser().resolve()
        if missing := _lacking(model, folder):
            raise ResourceError(
                f"{model.variable} names {folder}, which lacks {' and '.join(missing)}. "
                f"Copy the files there, or unset the variable to download {model.repository}."
            )
        return folder
    if not _lacking(model, _own_folder(model, settings)):
        return _own_folder(model, settings)
    return None if _lacking(model, _snapshot(model)) else _snapshot(model)


def _fetch(model: HubModel, file: HubFile, target: Path, settings: ResourceSettings) -> None:
    known = _snapshot(model) / file.path
    if known.is_file() and checksum_of(known) == file.sha256:
        shutil.copyfile(known, target)
        return
    downloads = settings.cache / "downloads" / _own_folder(model, settings).name
    path = _download(model, file, downloads)
    sound = checksum_of(path) == file.sha256
    if sound:
        shutil.move(path, target)
    shutil.rmtree(downloads)
    if not sound:
        raise ResourceError(
            f"Cannot download {file.path} of {model.repository}: its checksum is wrong. "
            "Try again, or name another mirror in HF_ENDPOINT."
        )


def _download(model: HubModel, file: HubFile, folder: Path) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise ResourceError("HF_HUB_OFFLINE forbids the download.")
    repository, revision = model.repository, model.revision
    try:
        # This fails at once where the hub is out of reach. The download would retry for minutes.
        url = hf_hub_url(repository, file.path, revision=revision)
        size = get_hf_file_metadata(url, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT).size or 0
        if size >= 1e7:
            announce(f"Downloading {repository} ({size / 1e6:,.0f} MB, {model.licence})")
        path = hf_hub_download(repository, file.path, revision=revision, local_dir=folder)
    except Exception as error:
        # The client passes on its HTTP library's exceptions, and has changed that library twice.
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"answered {status}" if status else f"cannot be reached ({type(error).__name__})"
        raise ResourceError(
            f"Cannot download {file.path} of {repository}: the hub {cause}. "
            "Check the network, the proxy settings, HF_ENDPOINT and HF_TOKEN."
        ) from error
    return Path(path)
