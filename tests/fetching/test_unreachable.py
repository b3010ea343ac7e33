"""What the commands do when a model cannot be had, and which certificates they trust."""

import json
import ssl
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer

import pytest
from fetching.sources import Handler, sha256
from shared_cache import ROOT, borrowed, run

TEXT = "Setup is a piece of cake. They will pull the plug. It is raining cats and dogs.\n"


@pytest.fixture(scope="module")
def ready(scorer):
    """Both models are in the usual cache, before a test points the hub elsewhere."""


@pytest.mark.parametrize("lacking", ["roberta-", "all-MiniLM-"])
def test_a_model_that_cannot_be_fetched_fails_every_command(
    ready, server, small_index, tmp_path, lacking
):
    def environment(name, without):
        cache = borrowed(tmp_path / name, without)
        return {"HOME": tmp_path, "COMPOSITIONALITY_CACHE": cache, "HF_ENDPOINT": server.url}

    (project := tmp_path / "project").mkdir()
    (project / "a.md").write_text(TEXT)
    wrote = run("check", "a.md", "--write-baseline", env=environment("whole", []), cwd=project)
    assert wrote.returncode == 0, wrote.stderr
    (baseline,) = project.glob("*baseline*")
    before = baseline.read_text()
    assert "piece of cake" in before

    env, server.pauses = environment("cache", [lacking]), ["3600"] * 99
    for words in (
        ("check", "a.md"),
        ("check", "a.md", "--write-baseline"),
        ("check", "a.md", "--output", "sarif"),
        ("annotate", "a.md"),
        ("score", "red tape", "--index", small_index),
    ):
        done = run(*words, env=env, cwd=project)
        assert (done.returncode, done.stdout) == (2, ""), words
        assert "answered 429" in done.stderr
        assert "`off`" in done.stderr
    assert baseline.read_text() == before

    variable = "COMPOSITIONALITY_" + "USE_" * (lacking == "roberta-") + "ENCODER"
    done = run("annotate", "a.md", "-o", "json", env=env | {variable: "off"}, cwd=project)
    assert json.loads(done.stdout)["spans"]
    assert not (tmp_path / ".cache").exists()


def test_one_variable_names_the_certificates_of_every_download(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -days 1"
    words += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*words.split(), "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    program = f"""
import dataclasses, os, pathlib
from compositionality import CompositionalityError, resources
from compositionality.resources import catalogue, hub
files = (catalogue.HubFile("file", "file", "{sha256(b"text")}"),)
model = dataclasses.replace(resources.ENCODER, repository="a/b", revision="a" * 40, files=files)
url = os.environ["HF_ENDPOINT"] + "/file"
copy = pathlib.Path("copy")
for get in (lambda: hub.model_dir(model) / "file", lambda: resources.download(url, copy)):
    try:
        print(get().read_text())
    except CompositionalityError as error:
        print("not trusted" in str(error) and "SSL_CERT_FILE" in str(error))
"""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.files = dict.fromkeys(["/file", f"/a/b/resolve/{'a' * 40}/file"], b"text")
        server.faults, server.requests, server.questions, server.pauses = [], [], [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        env = {"HOME": tmp_path, "PYTHONPATH": ROOT}
        env["HF_ENDPOINT"] = f"https://127.0.0.1:{server.server_port}"
        outcomes = [
            subprocess.check_output(
                [sys.executable, "-c", program], env=env | more, cwd=tmp_path, text=True
            ).split()
            for more in ({}, {"SSL_CERT_FILE": certificate})
        ]
        server.shutdown()
    assert outcomes == [["True", "True"], ["text", "text"]]
    assert [path.name for path in (tmp_path / ".cache").iterdir()] == ["compositionality"]
