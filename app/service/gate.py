"""What every request passes before a route: who may ask, the limits on its body, and the cache.

This is plain ASGI, because a repeated question is answered here, on the event loop, and
must cost less than routing it would.
"""

import asyncio
import hmac

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.service.engine import Answer, Engine, Question
from app.service.monitoring import CACHE_BYTES, CACHE_HITS, route_path
from app.service.refusals import RefusalError, client_gone, index_damaged, overloaded
from app.service.strangers import Doorkeeper

OPEN_PATHS = frozenset({"/", "/docs", "/openapi.json", "/health", "/favicon.ico"})
OPEN_FOLDERS = ("/static/", "/docs/")
CACHED_PATHS = frozenset({"/compositionality", "/annotate", "/judge"})
FILE_PATHS = frozenset({"/annotate/file", "/phrases"})
SMALL_BODY = 8192
HELD_BODIES = 32
"""The large bodies in memory may together be this many times the limit on one."""
_ENTRY_OVERHEAD = 1000


class Gate:
    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self._app = app
        self._engine = engine
        self._config = engine.config
        self._key = engine.config.api_key.encode()
        self._doorkeeper = Doorkeeper(engine.config)
        self._room = HELD_BODIES * engine.config.max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        path = route_path(scope)
        headers = dict(scope["headers"])
        body = bytearray()
        try:
            is_open = path in OPEN_PATHS or path.startswith(OPEN_FOLDERS)
            if not self._key:
                self._doorkeeper.check(scope, headers)
            elif not is_open:
                self._check_key(headers)
            if self._engine.is_damaged and not (is_open or path == "/metrics"):
                raise index_damaged()
            if scope["method"] != "POST":
                await self._app(scope, receive, send)
                return
            await self._read(path, headers, receive, body)
            question = (path, scope["query_string"], headers.get(b"accept", b""), bytes(body))
            await self._post(question, scope, receive, send)
        except RefusalError as refusal:
            await refusal.response()(scope, receive, send)
        finally:
            self._room += _charge(body)

    def _check_key(self, headers: dict[bytes, bytes]) -> None:
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        offers = (headers.get(b"x-api-key", b""), token if scheme.lower() == b"bearer" else b"")
        if not any(hmac.compare_digest(offer.strip(), self._key) for offer in offers):
            raise RefusalError(
                401,
                "unauthorized",
                "The API key is missing or wrong. Send it as X-API-Key, or as a bearer token.",
                headers={"WWW-Authenticate": "Bearer"},
            )

    async def _read(
        self, path: str, headers: dict[bytes, bytes], receive: Receive, body: bytearray
    ) -> None:
        """Reads into `body`, which the caller holds so as to give its room back."""
        if headers.get(b"content-encoding", b"identity").lower() != b"identity":
            raise RefusalError(415, "compressed_body", "Send the body without Content-Encoding.")
        declared = headers.get(b"content-length", b"")
        if declared.isdigit():
            self._check_size(path, int(declared))
        try:
            async with asyncio.timeout(self._config.client_timeout):
                while True:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise client_gone()
                    before = _charge(body)
                    body += message.get("body", b"")
                    self._room -= _charge(body) - before
                    self._check_size(path, len(body))
                    if self._room < 0 and _charge(body):
                        raise overloaded()
                    if not message.get("more_body"):
                        return
        except TimeoutError:
            message_text = f"The body took over {self._config.client_timeout} s to arrive."
            raise RefusalError(
                408, "body_too_slow", message_text, headers={"Connection": "close"}
            ) from None

    def _check_size(self, path: str, size: int) -> None:
        if size > (limit := self._config.max_body_bytes):
            over = f"is over the limit of {limit / 2**20:.3g} MB ({limit:,} bytes)"
            message = (
                f"The file {over}. Save it without its pictures, or in smaller parts."
                if path in FILE_PATHS
                else f"The request {over}. Send it in smaller parts."
            )
            raise RefusalError(413, "body_too_large", message)

    async def _post(self, question: Question, scope: Scope, receive: Receive, send: Send) -> None:
        path, _, _, body = question
        if path in CACHED_PATHS and len(body) <= SMALL_BODY:
            if answer := self._engine.current.answers.get(question):
                CACHE_HITS.inc()
                headers = list(answer.headers)
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                await send({"type": "http.response.body", "body": answer.body})
                return
            send = self._keeping(question, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    def _keeping(self, question: Question, send: Send) -> Send:
        """Passes an answer on, and keeps it if it is good and came in one piece."""
        # Taken now: should the index be swapped meanwhile, the answer goes with the old cache.
        answers = self._engine.current.answers
        headers = None

        async def keep(message: Message) -> None:
            nonlocal headers
            if message.get("status") == 200:
                headers = tuple(message["headers"])
            elif message.get("more_body"):
                headers = None
            elif headers is not None:
                size = len(message["body"]) + sum(map(len, question)) + _ENTRY_OVERHEAD
                # No single answer may push out most of the others.
                if size <= answers.maxsize / 8:
                    answers[question] = Answer(headers, message["body"], size)
                    CACHE_BYTES.set(self._engine.current.answers.currsize)
            await send(message)

        return keep


def _charge(body: bytearray) -> int:
    """Small bodies are free, so that large ones cannot lock small requests out."""
    return max(0, len(body) - SMALL_BODY)
