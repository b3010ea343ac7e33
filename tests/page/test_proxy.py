"""The page behind a real nginx, with the shipped configuration and with the manual's prefix."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from tests.app.conftest import ROOT, _until

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
pytestmark = pytest.mark.skipif(NGINX is None, reason="These tests need nginx.")


@contextmanager
def nginx(folder, block):
    """Runs a `server` block that listens on 8080 on a free port of the loopback instead."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{block.replace('8080', address)} }}"
    )

    def answers():
        assert process.poll() is None, (folder / "log").read_text()
        try:
            return httpx.get(f"http://{address}/", trust_env=False)
        except httpx.TransportError:
            return None

    with subprocess.Popen([NGINX, "-c", folder / "nginx.conf", "-e", folder / "log"]) as process:
        try:
            _until(answers)
            yield f"http://{address}"
        finally:
            process.terminate()


def test_the_page_works_under_the_manuals_prefix(visit, serve, tmp_path):
    manual = (ROOT / "docs" / "deployment.md").read_text("utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    with serve("--root-path", "/tools/idioms") as server:
        block = f"server {{ listen 8080; {location.replace('http://127.0.0.1:8000', server.url)} }}"
        with nginx(tmp_path, block) as proxy:
            # The browser's fixture fails a request to anywhere outside the prefix.
            page = visit("#phrases", {"q": "red tape"}, url=f"{proxy}/tools/idioms")
            expect(page.locator(".verdict h2")).to_have_text("red tape")
            page.get_by_role("link", name="Text", exact=True).click()
            content = b"<p>He kicked the bucket last year.</p>"
            file = {"name": "a.html", "mimeType": "text/html", "buffer": content}
            page.get_by_label("Upload a file").set_input_files(file)
            expect(page.locator(".prose mark")).to_have_text(["kicked the bucket"])
            page.get_by_role("link", name="API").click()
            page.get_by_text("Score phrases").click()
            with page.expect_response(f"{proxy}/tools/idioms/compositionality") as answered:
                page.get_by_role("button", name="Execute").click()
            assert answered.value.json()["results"][0]["frequency"] > 0
            page.get_by_role("link", name="Back to the page").click()
            expect(page).to_have_url(f"{proxy}/tools/idioms/")


def test_the_log_has_the_client_of_the_shipped_proxy(server, tmp_path):
    shipped = (ROOT / "deploy" / "nginx.conf").read_text("utf-8")
    # Only within Compose is there a name to look up.
    block = re.sub(r"\n *resolver .*", "", shipped)
    block = block.replace("api:8000", server.url.removeprefix("http://"))
    client = httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2"), trust_env=False)
    with nginx(tmp_path, block) as proxy, client:
        assert client.get(f"{proxy}/methods", headers={"X-Forwarded-For": "made-up"}).is_success
    _until(lambda: "127.0.0.2 GET /methods 200" in server.log())
