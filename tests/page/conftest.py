"""Headless Chromium against a real server. Every test also fails on a script's error, on a
breach of the Content-Security-Policy, and on a request to anywhere but that server."""

from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from small_corpus import TEXTS

from tests.app.conftest import COMMAND, PATIENCE, _serving
from tests.page import chromium

MARKED_UP = "The 😀😀 <img src=x onerror=alert(1)> café sold a paper tiger & a <b>big</b> kite."
# Colours and garments that go together often enough for a thesaurus, and so for Lin's table.
WARDROBE = [
    f"She wore a {colour} {garment}. " * (20 + (7 * row + 3 * column) % 5 * (4 + 3 * row))
    for row, colour in enumerate(["pink", "purple", "grey", "brown"])
    for column, garment in enumerate(["coat", "hat", "scarf", "dress"])
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def page_index(make_index):
    return make_index([*TEXTS, *WARDROBE, MARKED_UP])


@pytest.fixture(scope="session")
def serve(page_index, tmp_path_factory):
    def serve(*arguments, headers=None):
        log_file = tmp_path_factory.mktemp("server") / "log"
        arguments = ("serve", "--index", page_index, *arguments)
        return _serving(log_file, arguments, None, COMMAND, headers)

    return serve


@pytest.fixture(scope="session")
def server(serve, make_index):
    with serve("--reference", make_index(TEXTS[:10])) as server:
        yield server


# Not for the session: Playwright keeps an event loop running, and other tests start their own.
@pytest.fixture(scope="module")
def browser():
    if chromium.PATH is None:
        pytest.skip("The page's tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens an address in a browser that has seen nothing yet. Options are Playwright's."""
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))

    with ExitStack() as contexts:

        def visit(address="", query=None, *, url=server.url, **options):
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(1000 * PATIENCE / 3)
            own = (f"{url}/", "data:", "blob:")
            context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
            context.on("page", watch)
            page = context.new_page()
            page.goto(f"{url}/{address}" + (f"?{urlencode(query, doseq=True)}" if query else ""))
            return page

        yield visit
    assert not faults
