"""The downloader: time-outs, resumption, patience with a busy server, a checksum and a bar."""

import hashlib
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

import compositionality
from compositionality.errors import ResourceError
from compositionality.resources.cache import announce, locked

if TYPE_CHECKING:
    import requests

ATTEMPTS = 6
"""How many times in a row a transfer may bring nothing new."""
LONGEST_WAIT_SECONDS = 300
"""A server that asks for a longer pause ends the transfer."""
BUSY = frozenset({408, 429, 500, 502, 503, 504})
"""The statuses that are worth another attempt."""

_CONNECT_SECONDS = 5.0
_PIECE_BYTES = 1 << 14  # A piece that a broken connection leaves unfinished is lost.
_NETWORK = "Check the network and the proxy settings, then try again."
_RESUME = "Run the command again to resume."


class AbsentError(ResourceError):
    """The server has no such file, or will not show it."""


class _TransientError(Exception):
    """A transfer failed in a way that another attempt may not."""

    def __init__(self, cause: str, wait: float = 0.0, *, answered: bool = True) -> None:
        super().__init__(cause)
        self.wait, self.answered = wait, answered


def checksum_of(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest()


def shown(url: str) -> str:
    """A mirror's address without any password or token."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def failure(url: str, cause: str, remedy: str) -> ResourceError:
    return ResourceError(f"Cannot download {shown(url)}: {cause}. {remedy}")


def ca_bundle() -> str | None:
    """The file of certificates that every download trusts, if the user has named one."""
    file = os.environ.get("SSL_CERT_FILE") or None
    if file and not os.path.isfile(file):
        raise ResourceError(f"SSL_CERT_FILE names {file}, which is not a file. Check the path.")
    return file


def pause(attempt: int, cause: str, asked: float) -> None:
    """Wait before another attempt: longer each time, and at least as long as the server asked."""
    seconds = max(asked, 0.5 * attempt**2)
    if seconds >= 1:
        announce(f"Trying again in {seconds:.0f} s: {cause}")
    time.sleep(seconds)


def download(
    url: str,
    target: Path,
    *,
    sha256: str | None = None,
    md5: str | None = None,
    timeout: float = 60.0,
    attempts: int = ATTEMPTS,
) -> Path:
    """Fetch `url` to `target`, unless that exists (with the right checksum, if one is given).

    `timeout` is the longest silence in seconds. A transfer that breaks is resumed, in this call
    and in a later one. A server that cannot be reached at all fails at once.
    """
    algorithm, expected = ("sha256", sha256) if sha256 else ("md5", md5)

    def intact(path: Path) -> bool:
        return path.is_file() and (not expected or checksum_of(path, algorithm) == expected)

    if intact(target):
        return target
    with locked(target):
        part = target.with_name(f"{target.name}.part")
        while not intact(target):
            with closing(Transfer(url, part, timeout=timeout, attempts=attempts)) as transfer:
                transfer.begin()
                resumed = transfer.size > 0
                _complete(transfer, target.name)
                if not (is_whole := intact(part)):
                    transfer.forget()
            # Windows renames and deletes no file that is open.
            if is_whole:
                part.replace(target)
                transfer.note.unlink(missing_ok=True)
                break
            part.unlink()
            if not resumed:
                raise failure(url, "its checksum is wrong", "Try again, or another mirror.")
    return target


def _complete(transfer: "Transfer", name: str) -> None:
    from tqdm import tqdm

    total = transfer.total
    if total and total >= 1e6:
        announce(f"Downloading {name} ({total / 1e6:,.0f} MB)")
    with tqdm(
        total=total, initial=transfer.size, unit="B", unit_scale=True, leave=False, disable=None
    ) as bar:
        while piece := transfer.fetch():
            bar.update(len(piece))


class Transfer:
    """Appends a remote file to its local copy, piece by piece, so that it can be read as it comes.

    A note beside the copy holds the remote file's length and version, so that a later transfer
    resumes it and never splices two versions. The caller holds the copy's lock.
    """

    def __init__(
        self, url: str, path: Path, *, timeout: float = 60.0, attempts: int = ATTEMPTS
    ) -> None:
        self._url, self._timeout, self._attempts = url, timeout, attempts
        self.note = path.with_name(f"{path.name}.version")
        noted = self.note.read_text("latin-1") if self.note.exists() else ""
        total, _, self._version = noted.partition(" ")
        self.total = int(total) if total.isdecimal() else None
        """The remote file's length, where the server has given it."""
        self._copy = path.open("ab")
        self.size = self._copy.tell()
        """How much of it the copy holds."""
        self._response: requests.Response | None = None
        self._pieces: Iterator[bytes] = iter(())
        self._begun = False
        self._fault = _TransientError("nothing has been tried")

    def begin(self) -> None:
        """Ask the server now, while the copy of an older version can still be thrown away.

        A server that is out of reach is an error only if there is no copy yet: what is there may
        be all that the caller needs.
        """
        try:
            for _ in self._tries():
                if self.size == self.total:
                    break
                try:
                    self._connect()
                    break
                except _TransientError as error:
                    if not error.answered:
                        raise failure(self._url, str(error), _NETWORK) from error
                    self._fault = error
        except ResourceError:
            if not self.size:
                raise
        self._begun = True

    def fetch(self) -> bytes:
        """The next piece, which is also added to the copy; nothing at the end."""
        import requests

        for _ in self._tries():
            if self.size == self.total:
                break
            try:
                if self._response is None:
                    self._connect()
                if piece := next(self._pieces, b""):
                    self.size += self._copy.write(piece)
                    self._copy.flush()
                    return piece
                if self.total is None:
                    break
                self._fault = _TransientError("the transfer broke off")
            except requests.RequestException:
                self._fault = _TransientError("the transfer broke off or timed out")
            except _TransientError as error:
                self._fault = error
            self._disconnect()
        return b""

    def forget(self) -> None:
        """Empty the copy, so that the next transfer starts anew."""
        self.size = self._copy.truncate(0)
        self.note.unlink(missing_ok=True)

    def close(self) -> None:
        self._disconnect()
        self._copy.close()

    def _tries(self) -> Iterator[None]:
        """Yields for each attempt, after a pause that heeds `_fault`. Raises once they run out."""
        yield
        for attempt in range(self._attempts - 1):
            if self._fault.wait > LONGEST_WAIT_SECONDS:
                remedy = f"It asks for a pause of {self._fault.wait:,.0f} seconds. {_RESUME}"
                raise failure(self._url, str(self._fault), remedy)
            pause(attempt, str(self._fault), self._fault.wait)
            yield
        raise failure(self._url, str(self._fault), _RESUME)

    def _disconnect(self) -> None:
        if self._response is not None:
            self._response.close()
        self._response = None

    def _connect(self) -> None:
        wanted = {"Range": f"bytes={self.size}-"} if self.size else {}
        response = self._response = _request(self._url, wanted, self._timeout)
        headers = response.headers
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", headers.get("Content-Range", ""))
        start, length = span.groups() if span else ("0", headers.get("Content-Length", ""))
        total = int(length) if length.isdecimal() else None
        version = headers.get("Last-Modified") or headers.get("ETag", "")
        if self.size and (not response.ok or (total, version) != (self.total, self._version)):
            self._disconnect()
            self.forget()
            if self._begun:
                raise failure(self._url, "a new version has replaced it", "Run the command again.")
            return self._connect()
        if int(start) > self.size or not response.ok:
            raise failure(self._url, "the server sent another part", "Use another mirror.")
        self.total, self._version = total, version
        self.note.write_text(f"{total} {version}", "latin-1")
        self._pieces = _after(response.iter_content(_PIECE_BYTES), self.size - int(start))
        return None


def _after(pieces: Iterator[bytes], known: int) -> Iterator[bytes]:
    """A server that cannot resume sends again what is already known."""
    for piece in pieces:
        if known < len(piece):
            yield piece[known:]
        known = max(known - len(piece), 0)


def _user_agent() -> str:
    """Wikimedia's policy asks that a tool say how its operator can be reached."""
    contact = quote(os.environ.get("COMPOSITIONALITY_CONTACT", "").strip(), safe="@:/+;=?& ")
    about = "; ".join(filter(None, ("corpus indexing tool", contact)))
    return f"compositionality/{compositionality.__version__} ({about})"


def _request(url: str, headers: dict[str, str], timeout: float) -> "requests.Response":
    import requests

    # Ranges count the bytes as sent, so they must not be compressed on the way.
    headers = headers | {"User-Agent": _user_agent(), "Accept-Encoding": "identity"}
    try:
        response = requests.get(
            url,
            headers=headers,
            stream=True,
            timeout=(min(_CONNECT_SECONDS, timeout), timeout),
            verify=ca_bundle(),
        )
    except requests.Timeout as error:
        raise _TransientError("the server timed out", answered=False) from error
    except requests.exceptions.SSLError as error:
        remedy = "If a proxy signs it, set SSL_CERT_FILE to a file with that proxy's certificate."
        raise failure(url, "the server's certificate is not trusted", remedy) from error
    except requests.ConnectionError as error:
        raise _TransientError("the server cannot be reached", answered=False) from error
    except requests.RequestException as error:
        raise failure(url, "the address leads nowhere", "Check the address.") from error
    if response.ok or response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        return response
    response.close()
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code in BUSY:
        raise _TransientError(cause, asked_pause(response.headers))
    remedy = "Check the address, or use another mirror."
    if response.status_code == HTTPStatus.FORBIDDEN:
        remedy += " Some servers want an e-mail address or a URL in COMPOSITIONALITY_CONTACT."
    if response.status_code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise AbsentError(str(failure(url, cause, remedy)))
    raise failure(url, cause, remedy)


def asked_pause(headers: Mapping[str, str]) -> float:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    with suppress(InvalidHeader):
        return Retry().parse_retry_after(headers.get("Retry-After", "0"))
    return 0.0
