"""Keeps other sites' pages away from a service that has no key.

Any page in a user's browser can send requests to 127.0.0.1. It can read the answers too, once its
own name points there. The first shows in `Origin`, and the second in `Host`.
"""

import functools
import ipaddress
from collections.abc import Mapping

from starlette.types import Scope

from app.config import Config
from app.service.refusals import RefusalError

Headers = Mapping[bytes, bytes]

_KEPT_NAMES = 64


class Doorkeeper:
    def __init__(self, config: Config) -> None:
        self._names = frozenset(_split(name)[0] for name in config.host_names())
        self._origins = frozenset(origin.lower() for origin in config.origins())

    def check(self, scope: Scope, headers: Headers) -> None:
        host = headers.get(b"host", b"").decode("latin-1").lower()
        if host and not self._answers_to(host, scope):
            message = (
                "This service has no API key, so it answers only to its own names. Ask for it as "
                "localhost, or start it with --allowed-hosts NAME or with a key."
            )
            raise RefusalError(403, "unknown_host", message)
        if not self._is_welcome(host, headers):
            message = (
                "This service has no API key, so other sites' pages may not call it. "
                "Start it with --cors-origins ORIGIN to let one in."
            )
            raise RefusalError(403, "foreign_origin", message)

    def _answers_to(self, host: str, scope: Scope) -> bool:
        name, port = _split(host)
        if _is_loopback(name) or name in self._names or "*" in self._names:
            return True
        own_address, own_port = scope.get("server") or ("", None)
        if not _is_loopback(own_address):
            # No page can make an address stand for another machine, as it can a name.
            return not self._names or _address(name) is not None
        # A prefix says that there is a proxy. A browser that passes it by names our own port.
        return bool(scope.get("root_path")) and not self._names and (port or "80") != str(own_port)

    def _is_welcome(self, host: str, headers: Headers) -> bool:
        origin = headers.get(b"origin", b"").decode("latin-1").lower()
        site = headers.get(b"sec-fetch-site")
        # No script can set this header, and it stays true where a proxy rewrites the host.
        if site == b"same-origin" or origin in self._origins or "*" in self._origins:
            return True
        if origin:
            authority = origin.partition("://")[2]
            name = _split(authority)[0]
            is_ours = name in self._names and not _is_loopback(name)
            return authority == host or (site is None and is_ours)
        # A picture or a frame is fetched with no origin. Following a link is the user's own act.
        return site in (None, b"none") or headers.get(b"sec-fetch-dest") == b"document"


def _split(host: str) -> tuple[str, str]:
    """
    >>> _split("[::1]:8000"), _split("[::1]"), _split("localhost.")
    (('::1', '8000'), ('::1', ''), ('localhost', ''))
    """
    name, colon, port = host.rpartition(":")
    if not colon or host.endswith("]"):
        name, port = host, ""
    return name.strip("[]").removesuffix("."), port


@functools.lru_cache(_KEPT_NAMES)
def _is_loopback(name: str) -> bool:
    if address := _address(name):
        return (getattr(address, "ipv4_mapped", None) or address).is_loopback
    return name == "localhost" or name.endswith(".localhost")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
