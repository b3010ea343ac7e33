"""The models that come from Hugging Face's hub, through its own client.

The client writes straight into our cache and keeps no copy, so that one folder holds everything.
"""

import functools
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from compositionality.errors import ResourceError
from compositionality.resources import transfer
from compositionality.resources.cache import OFF, Status, announce, cache_dir, locked, scratch
from compositionality.resources.catalogue import ENCODER, USE_ENCODER, HubFile, HubModel

# A machine with no network should not wait long to hear so.
_UNANSWERED_ATTEMPTS = 3
_client_lock = threading.Lock()


def encoder_dir() -> Path:
    """A folder with model.onnx and tokenizer.json of the sentence encoder."""
    return model_dir(ENCODER)


def use_encoder_dir() -> Path:
    """A folder with model.safetensors and tokenizer.json of the encoder that judges uses."""
    return model_dir(USE_ENCODER)


def model_dir(model: HubModel, *, verify: bool = False) -> Path:
    """A folder with the model's files, which are fetched if the cache lacks them.

    With `verify` the cache's files are read whole, and those that are damaged are fetched again.
    """
    if folder := _named_folder(model):
        return folder
    folder, faulty = _own_folder(model), damaged if verify else _lacking
    if faulty(model, folder):
        with locked(folder):
            for file in faulty(model, folder):
                try:
                    _fetch(model, file, folder)
                except ResourceError as error:
                    raise ResourceError(
                        f"The {model.name} cannot be had. {_remedy(model)}\n  {error}"
                    ) from error
    return folder


def model_status(model: HubModel) -> Status:
    try:
        if folder := _named_folder(model):
            return Status(model.name, True, str(folder))
    except ResourceError as error:
        return Status(model.name, False, str(error), broken=not is_off(model))
    folder = _own_folder(model)
    if _lacking(model, folder):
        return Status(model.name, False, f"Fetched on first use. {_remedy(model)}")
    if files := damaged(model, folder):
        detail = f"{folder / files[0].name} is damaged. Run: compositionality download models"
        return Status(model.name, False, detail, broken=True)
    return Status(model.name, True, str(folder))


def damaged(model: HubModel, folder: Path) -> list[HubFile]:
    """The model's files that the folder lacks, or holds with other bytes than the catalogue's."""
    return [file for file in model.files if checksum(folder / file.name) != file.sha256]


def checksum(file: Path) -> str | None:
    """Its SHA-256, or None if it cannot be read. An unchanged file is read once in a process."""
    try:
        status = file.stat()
        return _checksum(
            file, status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns
        )
    except OSError:
        return None


@functools.lru_cache(16)
def _checksum(file: Path, *_stamp: int) -> str:
    return transfer.checksum_of(file)


def is_off(model: HubModel) -> bool:
    """Whether the user has chosen to do without the model."""
    return os.environ.get(model.variable, "").lower() == OFF


def _remedy(model: HubModel) -> str:
    names = " and ".join(sorted(file.name for file in model.files))
    return (
        f"Without a network, set {model.variable} to a folder that holds {names}, "
        "or to `off` to do without it."
    )


def _own_folder(model: HubModel) -> Path:
    # Named by content, so that a release with another model does not take this one for its own.
    checksums = "".join(file.sha256[:6] for file in model.files)
    return cache_dir() / f"{PurePosixPath(model.repository).name}-{checksums}"


def _lacking(model: HubModel, folder: Path) -> list[HubFile]:
    return [file for file in model.files if not os.path.isfile(folder / file.name)]


def _named_folder(model: HubModel) -> Path | None:
    if is_off(model):
        raise ResourceError(f"The {model.name} is turned off. Unset {model.variable} to use it.")
    if not (chosen := os.environ.get(model.variable)):
        return None
    folder = Path(chosen).expanduser().resolve()
    if missing := " and ".join(file.name for file in _lacking(model, folder)):
        raise ResourceError(
            f"{model.variable} names {folder}, which lacks {missing}. "
            f"Copy the files there, or unset the variable to download {model.repository}."
        )
    return folder


def _fetch(model: HubModel, file: HubFile, folder: Path) -> None:
    from huggingface_hub import try_to_load_from_cache

    known = try_to_load_from_cache(model.repository, file.path, revision=model.revision)
    with scratch(folder) as stage:
        if isinstance(known, str) and checksum(Path(known)) == file.sha256:
            path = Path(shutil.copyfile(known, stage / file.name))
        else:
            path = _download(model, file, stage)
        if transfer.checksum_of(path) != file.sha256:
            raise ResourceError(
                f"Cannot download {file.path} of {model.repository}: its checksum is wrong. "
                "Try again, or name another mirror in HF_ENDPOINT."
            )
        # Whatever the umask, since a cache of models may serve other users.
        path.chmod(0o644)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
        path.replace(folder / file.name)


def _download(model: HubModel, file: HubFile, folder: Path) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise ResourceError("HF_HUB_OFFLINE forbids the download.")
    transfer.ca_bundle()  # The client reads it too, but does not say when it is missing.
    repository, revision = model.repository, model.revision
    url, failures = hf_hub_url(repository, file.path, revision=revision), 0
    while True:
        try:
            with _discreet_client():
                # This fails at once where the hub is out of reach. The download tries for minutes.
                size = get_hf_file_metadata(url, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT).size
                if size and size >= 1e7:
                    announce(f"Downloading {repository} ({size / 1e6:,.0f} MB, {model.licence})")
                # Forced, or the client would copy a damaged file out of its own cache.
                path = hf_hub_download(
                    repository, file.path, revision=revision, local_dir=folder, force_download=True
                )
            return Path(path)
        except Exception as error:
            # The client passes on its HTTP library's exceptions, and has twice changed libraries.
            if (
                isinstance(error, OSError)
                and error.errno
                and not isinstance(error, ConnectionError)
            ):
                raise
            cause, attempts, wait = _diagnosis(error)
            failures += 1
            if failures >= attempts or wait > transfer.LONGEST_WAIT_SECONDS:
                raise ResourceError(
                    f"Cannot download {file.path} of {repository}: {cause}. Try again later, or "
                    "check the network, HTTPS_PROXY, SSL_CERT_FILE, HF_ENDPOINT and HF_TOKEN."
                ) from error
            transfer.pause(failures - 1, cause, wait)


def _diagnosis(error: BaseException) -> tuple[str, int, float]:
    """What went wrong, how many attempts that is worth, and the pause that the hub asks for."""
    if (response := getattr(error, "response", None)) is not None:
        attempts = transfer.ATTEMPTS if response.status_code in transfer.BUSY else 1
        return (
            f"the hub answered {response.status_code}",
            attempts,
            transfer.asked_pause(response.headers),
        )
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "the hub's certificate is not trusted", 1, 0
    if error.__cause__ and hasattr(error.__cause__, "response"):
        return _diagnosis(error.__cause__)
    return f"the hub cannot be reached ({type(error).__name__})", _UNANSWERED_ATTEMPTS, 0


@contextmanager
def _discreet_client() -> Iterator[None]:
    """The client without its telemetry, and without Xet, which keeps logs in the home folder.

    Their variables are read at import, and would also change a host program's own downloads.
    """
    from huggingface_hub import constants

    with _client_lock:
        before = constants.HF_HUB_DISABLE_TELEMETRY, constants.HF_HUB_DISABLE_XET
        constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
        try:
            yield
        finally:
            constants.HF_HUB_DISABLE_TELEMETRY, constants.HF_HUB_DISABLE_XET = before
