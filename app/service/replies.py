"""Good answers: their format, and how a long one is sent."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from app.exports import to_json
from app.service.monitoring import log
from app.service.refusals import RefusalError


def json_reply(value: object) -> Response:
    return Response(to_json(value), media_type="application/json")


def download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def accepted_output(request: Request) -> str:
    """`csv` where the Accept header prefers it to JSON, else `json`."""
    weights: dict[str, float] = {}
    for offer in request.headers.get("accept", "").lower().replace(" ", "").split(","):
        kind, _, parameters = offer.partition(";")
        try:
            weights[kind] = float(parameters.partition("q=")[2].partition(";")[0] or 1)
        except ValueError:
            continue
    return "csv" if weights.get("text/csv", 0) > weights.get("application/json", 0) else "json"


class Stream(Response):
    """Sends pieces as they are made, so that memory does not grow with the answer.

    Unlike Starlette's streaming response it makes the first piece before the status line, so
    that a request can still be refused, and it drops a client that has stopped reading.
    """

    def __init__(
        self,
        pieces: AsyncGenerator[bytes],
        media_type: str,
        headers: dict[str, str],
        timeout: float,
    ) -> None:
        self.status_code = 200
        self.media_type = media_type
        self.background = None
        self.init_headers(headers)
        self._pieces = pieces
        self._timeout = timeout

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._pieces) as pieces:
            piece: bytes | None = await anext(pieces)
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            try:
                while piece is not None:
                    await self._send(send, piece, more=True)
                    piece = await anext(pieces, None)
                await self._send(send, b"", more=False)
            except (RefusalError, TimeoutError):
                log.info("Stopped a batch: its client has gone, or reads no more")

    async def _send(self, send: Send, piece: bytes, *, more: bool) -> None:
        async with asyncio.timeout(self._timeout):
            await send({"type": "http.response.body", "body": piece, "more_body": more})
