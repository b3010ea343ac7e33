"""The one downloader: time-outs, resumption, a checksum and a progress bar."""

import hashlib
import time
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import compositionality
from compositionality.errors import ResourceError
from compositionality.resources.cache import announce, locked

if TYPE_CHECKING:
    import requests

_CONNECT_SECONDS = 5.0
_CHUNK = 1 << 16
_BUSY = frozenset({429, 500, 502, 503, 504})


class _TransientError(Exception):
    """A transfer failed in a way that another attempt may not."""


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(
    url: str,
    target: Path,
    *,
    sha256: str | None = None,
    timeout: float = 60.0,
    attempts: int = 4,
    progress: bool = True,
) -> Path:
    """Fetch `url` to `target`, unless that exists (with the right checksum, if one is given).

    `timeout` is the longest silence in seconds. A transfer that breaks is resumed, up to
    `attempts` times in this call and again in a later one. A server that cannot be reached fails
    at once.
    """

    def intact(path: Path) -> bool:
        return path.is_file() and (sha256 is None or sha256_of(path) == sha256)

    if intact(target):
        return target
    with locked(target):
        if intact(target):
            return target
        part = target.with_name(f"{target.name}.part")
        for attempt in range(1, attempts + 1):
            try:
                resumed = _transfer(url, part, timeout, progress, verified=sha256 is not None)
                if intact(part):
                    break
                part.unlink()
                if not resumed:
                    raise _failure(url, "its checksum is wrong", "Try again, or another mirror.")
                raise _TransientError("its checksum is wrong")
            except _TransientError as error:
                if attempt == attempts:
                    raise _failure(url, str(error), "Run the command again to resume.") from error
                time.sleep(0.25 * attempt**2)
        part.replace(target)
        _version_file(part).unlink(missing_ok=True)
    return target


def _failure(url: str, cause: str, remedy: str) -> ResourceError:
    # A mirror's address may hold a password.
    parts = urlsplit(url)
    shown = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
    return ResourceError(f"Cannot download {shown}: {cause}. {remedy}")


def _version_file(part: Path) -> Path:
    """Records which version of the remote file `part` is the beginning of."""
    return part.with_name(f"{part.name}.version")


def _transfer(url: str, part: Path, timeout: float, progress: bool, *, verified: bool) -> bool:
    """Complete `part`, and say whether bytes from an earlier attempt were kept."""
    import requests
    from tqdm import tqdm

    version_file = _version_file(part)
    version = version_file.read_text() if version_file.exists() else ""
    offset = part.stat().st_size if part.exists() else 0
    headers = {"Range": f"bytes={offset}-"} if offset else {}
    if offset and version and not verified:
        headers["If-Range"] = version

    with _request(url, headers, timeout) as response:
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        joins = response.headers.get("Content-Range", "").startswith(f"bytes {offset}-")
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or (
            resumed and not joins
        ):
            part.unlink(missing_ok=True)
            raise _TransientError("the server cannot resume it")
        if not resumed:
            offset = 0
            tag = response.headers.get("ETag", "W/")
            weak = tag.startswith("W/")  # If-Range takes no weak tag.
            version_file.write_text(response.headers.get("Last-Modified", "") if weak else tag)
        length = response.headers.get("Content-Length", "")
        total = offset + int(length) if length.isdigit() else None
        if progress and total and total >= 1e6:
            announce(f"Downloading {part.stem} ({total / 1e6:,.0f} MB)")
        hidden = None if progress else True
        with (
            part.open("ab" if resumed else "wb") as file,
            tqdm(
                total=total, initial=offset, unit="B", unit_scale=True, leave=False, disable=hidden
            ) as bar,
        ):
            try:
                for chunk in response.iter_content(_CHUNK):
                    bar.update(file.write(chunk))
            except requests.RequestException as error:
                raise _TransientError("the transfer broke off or timed out") from error
    return resumed


def _request(url: str, headers: dict[str, str], timeout: float) -> "requests.Response":
    import requests

    headers = headers | {
        "User-Agent": f"compositionality/{compositionality.__version__} (corpus indexing tool)",
        # Ranges count the bytes as sent.
        "Accept-Encoding": "identity",
    }
    network = "Check the network and the proxy settings, then try again."
    try:
        response = requests.get(
            url, headers=headers, stream=True, timeout=(min(_CONNECT_SECONDS, timeout), timeout)
        )
    except requests.Timeout as error:
        raise _failure(url, "the server timed out", network) from error
    except requests.exceptions.SSLError as error:
        remedy = "If a proxy signs it, set REQUESTS_CA_BUNDLE to that proxy's certificate."
        raise _failure(url, "the server's certificate is not trusted", remedy) from error
    except requests.ConnectionError as error:
        raise _failure(url, "the server cannot be reached", network) from error
    except requests.RequestException as error:
        raise _failure(url, "the address leads nowhere", "Check the address.") from error
    if response.ok or response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        return response
    response.close()
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code in _BUSY:
        raise _TransientError(cause)
    raise _failure(url, cause, "Check the address, or use another mirror.")
