"""The real command, and real servers on loopback."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "app")
PATIENCE = 180
_RESOURCES = (
    "COMPOSITIONALITY_CACHE",
    "COMPOSITIONALITY_ENCODER",
    "COMPOSITIONALITY_DICTIONARY_FOLDER",
)


def _environment(changes):
    """The caller's own settings stay out, but for where the resources are."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _RESOURCES or not name.startswith("COMPOSITIONALITY_")
    }
    return kept | {name: str(value) for name, value in (changes or {}).items()}


def _spawn(*arguments, env=None, command=COMMAND, **details):
    words = [word if isinstance(word, bytes) else str(word) for word in (*command, *arguments)]
    details = {"cwd": ROOT, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | details
    return subprocess.Popen(words, env=_environment(env), **details)


def _until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return outcome


@dataclass
class Server:
    process: subprocess.Popen
    log_file: Path
    url: str
    http: httpx.Client

    def log(self):
        return self.log_file.read_text("utf-8")

    def score(self, **body):
        return self.http.post("/compositionality", json=body)

    def metric(self, name, **labels):
        """The sum of a Prometheus metric's samples that have these labels."""
        from prometheus_client.parser import text_string_to_metric_families

        return sum(
            sample.value
            for family in text_string_to_metric_families(self.http.get("/metrics").text)
            for sample in family.samples
            if sample.name == f"compositionality_{name}" and labels.items() <= sample.labels.items()
        )

    def answers(self):
        assert self.process.poll() is None, self.log()
        try:
            return self.http.get("/health").is_success
        except httpx.TransportError:
            return False


@contextmanager
def _serving(log_file, arguments, env, command, headers):
    with log_file.open("wb") as log:
        process = _spawn(*arguments, "--port", 0, env=env, command=command, stdout=log, stderr=log)

    def address():
        assert process.poll() is None, log_file.read_text("utf-8")
        return re.search(r"http://127\.0\.0\.1:\d+", log_file.read_text("utf-8"))

    try:
        url = _until(address)[0]
        with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False, headers=headers) as http:
            server = Server(process, log_file, url, http)
            _until(server.answers)
            yield server
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def until():
    """Waits for a function to give something true, and returns that."""
    return _until


@pytest.fixture(scope="session")
def spawn():
    """Starts the command without waiting for it."""
    return _spawn


@pytest.fixture(scope="session")
def run():
    """Runs the command, and holds it to its exit status and to showing no traceback."""

    def run(*arguments, status=0, env=None, stdin=b""):
        with _spawn(*arguments, env=env, stdin=subprocess.PIPE) as process:
            stdout, stderr = (out.decode() for out in process.communicate(stdin, PATIENCE))
        assert process.returncode == status, stderr
        assert "Traceback" not in stderr
        assert "fault of the program" not in stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    return run


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Starts servers on free ports, and stops them after the module's tests."""
    with ExitStack() as servers:

        def start(*arguments, env=None, command=(*COMMAND, "serve"), headers=None):
            log_file = tmp_path_factory.mktemp("server") / "log"
            return servers.enter_context(_serving(log_file, arguments, env, command, headers))

        yield start


@pytest.fixture(scope="session")
def server(small_index, tmp_path_factory):
    """A server with the default settings, but for a reference that spares the starter index."""
    log_file = tmp_path_factory.mktemp("server") / "log"
    arguments = ("serve", "--index", small_index, "--reference", small_index)
    with _serving(log_file, arguments, {"PYTHONHASHSEED": 1}, COMMAND, None) as server:
        yield server


@pytest.fixture(scope="session")
def idioms(server):
    """Asks for `/idioms` until the search in the background has ended."""

    def ask(**query):
        def answer():
            response = server.http.get("/idioms", params=query)
            if response.status_code != 503:
                return [response]
            assert response.json()["error"]["code"] == "discovering", server.log()
            return None

        # A search that scores every phrase of the corpus takes minutes on a busy machine.
        return _until(answer, 4 * PATIENCE)[0]

    return ask
