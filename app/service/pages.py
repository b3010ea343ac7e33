"""What a browser loads: the page, and the API's documentation. Nothing comes from a CDN."""

import base64
import hashlib
import re
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self' data:",
    "font-src": "'self'",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
_WAY_BACK = (
    b'<nav style="max-width: 1420px; margin: auto; padding: 16px 20px 0; font: 15px sans-serif">'
    b'<a href="./">&larr; Back to the page</a></nav>'
)


def _headers(policy: dict[str, str]) -> dict[str, str]:
    return {
        "Content-Security-Policy": "; ".join(f"{name} {value}" for name, value in policy.items()),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        # Checked on each visit, so that no old script meets a new service.
        "Cache-Control": "no-cache",
    }


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_headers(POLICY))
        return response


def add_pages(app: FastAPI) -> None:
    page_files = _Files(directory=Path(__file__).parents[1] / "static")

    async def page(request: Request) -> Response:
        return await page_files.get_response("index.html", request.scope)

    app.add_route("/", page, include_in_schema=False)
    app.add_route("/docs", _documentation, include_in_schema=False)
    app.mount("/static", page_files)
    app.mount("/docs/assets", _Files(packages=[("fastapi_offline", "static")]))


async def _documentation(request: Request) -> Response:
    # Relative addresses work under any prefix that a proxy adds.
    response = get_swagger_ui_html(
        title="compositionality: HTTP API",
        openapi_url="openapi.json",
        swagger_js_url="docs/assets/swagger-ui-bundle.js",
        swagger_css_url="docs/assets/swagger-ui.css",
        swagger_favicon_url="docs/assets/favicon.png",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
    )
    page = bytes(response.body).replace(b"<body>", b"<body>" + _WAY_BACK, 1)
    scripts = re.findall(rb"<script>(.*?)</script>", page, re.DOTALL)
    digests = (base64.b64encode(hashlib.sha256(script).digest()).decode() for script in scripts)
    allowed = {
        "script-src": " ".join(["'self'", *(f"'sha256-{digest}'" for digest in digests)]),
        "style-src": "'self' 'unsafe-inline'",
    }
    return HTMLResponse(page, headers=_headers(POLICY | allowed))
