"""Every test here has an empty cache, and can reach only a server of its own."""

import socket
import threading
from dataclasses import replace
from http.server import ThreadingHTTPServer

import huggingface_hub.constants as hub
import nltk.data
import pytest
from fetching.sources import (
    Handler,
    sha256,
    write,
)

from compositionality.resources import catalogue, corpora
from compositionality.resources import hub as models


@pytest.fixture
def wordnet(tmp_path):
    """WordNet's files by name, as the real ones might have to be downloaded."""
    classes = ("adj", "adv", "noun", "verb")
    names = [form.format(c) for form in ("data.{}", "index.{}", "{}.exc") for c in classes]
    names += ["index.sense", "cntlist.rev", "lexnames", "LICENSE"]
    write(tmp_path / "wordnet", dict.fromkeys(names, b"  WordNet 3.0 \nred_tape n 1\n"))
    return tmp_path / "wordnet"


@pytest.fixture(autouse=True)
def own_ports(monkeypatch):
    """The test's loopback ports. Should a setting be ignored, the look-up fails the test."""
    ports, look_up = set(), socket.getaddrinfo

    def checked(host, port, *arguments, **keywords):
        if host != "127.0.0.1" or port not in ports:
            pytest.fail(f"{host}:{port} is no server of this test")
        return look_up(host, port, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", checked)
    monkeypatch.setenv("no_proxy", "*")
    return ports


@pytest.fixture(autouse=True)
def server(own_ports, tmp_path, monkeypatch):
    """An empty cache, an empty NLTK data path, and every source pointed at an empty server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests = {}, [], []
        server.questions, server.pauses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        own_ports.add(server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("HF_TOKEN", "token-of-this-test")
        monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
        monkeypatch.setattr(hub, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(hub, "HF_HUB_OFFLINE", False)
        point_sources_at(server.url, server, tmp_path, monkeypatch)
        yield server
        server.shutdown()


@pytest.fixture
def offline(server, own_ports, tmp_path, monkeypatch):
    """A port that is ours and refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        own_ports.add(closed.getsockname()[1])
        point_sources_at(
            f"http://127.0.0.1:{closed.getsockname()[1]}", server, tmp_path, monkeypatch
        )
        yield server


@pytest.fixture
def small_starter(monkeypatch):
    rows = (replace(catalogue.CORPORA[0], files=1), replace(catalogue.CORPORA[1], files=2))
    monkeypatch.setattr(corpora, "CORPORA", rows)


@pytest.fixture
def small_encoder(server, monkeypatch):
    files = {"model.onnx": b"weights", "tokenizer.json": b"{}"}
    rows = tuple(catalogue.HubFile(n, f"onnx/{n}", sha256(data)) for n, data in files.items())
    monkeypatch.setattr(
        models,
        "ENCODER",
        replace(catalogue.ENCODER, repository="some/model", revision="a" * 40, files=rows),
    )
    for name, data in files.items():
        server.files[f"/some/model/resolve/{'a' * 40}/onnx/{name}"] = data
    return files


def point_sources_at(url, server, tmp_path, monkeypatch):
    server.cache = tmp_path / "cache"
    monkeypatch.setenv("COMPOSITIONALITY_NLTK_INDEX", f"{url}/index.xml")
    monkeypatch.setenv("COMPOSITIONALITY_CONDA_CHANNEL", f"{url}/channel")
    for model in catalogue.HUB_MODELS:
        monkeypatch.delenv(model.variable, raising=False)
    # The hub's client makes both from HF_ENDPOINT when it is imported.
    template = hub.HUGGINGFACE_CO_URL_TEMPLATE.replace(hub.ENDPOINT, url)
    monkeypatch.setattr(hub, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(hub, "ENDPOINT", url)
