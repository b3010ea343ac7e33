"""A server's first requests, its rebuilds, its workers and its end."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import httpx
import psutil
import pytest

from indexer import build_index

UVICORN = (sys.executable, "-m", "uvicorn", "app.main:app")
PHRASES = [
    *(
        f"{colour} {thing}"
        for colour in ("red", "blue", "wooden")
        for thing in ("tape", "car", "box")
    ),
    *("kicked the bucket", "rule of thumb", "has been", "read a book", "spill bean"),
    *("Danube delta", "blockchain wallet"),
]


@pytest.fixture(scope="module")
def workers(start, small_index):
    return start("--index", small_index, "--workers", 2)


def test_sixteen_first_requests_give_the_serial_answers_under_another_hash_seed(
    start, server, small_index
):
    # Plain uvicorn, as a deployment of `app.main:app` runs it.
    env = {
        "COMPOSITIONALITY_INDEX": small_index,
        "COMPOSITIONALITY_THREADS": 16,
        "PYTHONHASHSEED": 2,
    }
    fresh = start(env=env, command=UVICORN)
    together = Barrier(len(PHRASES))

    def ask(phrase):
        together.wait()
        return fresh.score(phrase=phrase, explain=True).raise_for_status().content

    with ThreadPoolExecutor(len(PHRASES)) as pool:
        answers = list(pool.map(ask, PHRASES))
    assert len(answers) == 16
    assert answers == [server.score(phrase=phrase, explain=True).content for phrase in PHRASES]
    fresh.process.terminate()


def assert_a_changed_file_fails_health_until_it_is_mended(server, index, until):
    tokens = index / (index / "CURRENT").read_text().strip() / "tokens.npy"
    sound = tokens.read_bytes()

    def write_over(content):
        with tokens.open("r+b") as file:
            file.write(content)

    write_over(sound[:-16] + bytes(16))
    until(lambda: server.http.get("/health").status_code == 503)
    assert server.score(phrase="red tape").json()["error"]["code"] == "index_damaged"
    until(lambda: "changed while in use: tokens.npy" in server.log())
    write_over(sound)
    until(server.answers)
    assert server.score(phrase="red tape").json()["results"][0]["frequency"] == 3


def test_no_request_is_dropped_by_a_rebuild_and_none_by_sigterm(start, tmp_path, until):
    corpus, index = tmp_path / "corpus.jsonl", tmp_path / "index"

    def build(count):
        texts = [f"The red tape of office {number} hid a blue car." for number in range(count)]
        corpus.write_text("\n".join(json.dumps({"text": text}) for text in texts))
        return build_index(corpus, index).fingerprint[:12]

    old = build(2)
    server = start("--index", index)
    server.http.post("/annotate", json={"text": "It is red tape."}).raise_for_status()
    done, seen = Event(), []

    def keep_asking():
        while not done.wait(0.02):
            # One question that the cache answers, and one that is always new.
            for phrase in ("red tape", f"red tape{'!' * (len(seen) % 150)}"):
                body = server.score(phrase=phrase).raise_for_status().json()
                seen.append((body["signature"][6:18], body["results"][0]["frequency"]))

    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(keep_asking)
        try:
            until(lambda: seen or asking.done())
            new = build(3)
            until(lambda: seen[-2:] == [(new, 3)] * 2 or asking.done())
        finally:
            done.set()
        asking.result()
    assert set(seen) == {(old, 2), (new, 3)}
    assert server.http.get("/index").json()["documents"] == 3
    assert server.metric("index_reloads_total") == 1
    if sys.platform == "linux":
        # Or each rebuild would keep one more index's worth of disk.
        maps = psutil.Process(server.process.pid).memory_maps
        until(
            lambda: (
                len(
                    {m.path.split("generation-")[1][:12] for m in maps() if "generation-" in m.path}
                )
                == 1
            )
        )

    assert_a_changed_file_fails_health_until_it_is_mended(server, index, until)

    (index / "CURRENT").write_text("generation-000000000000\n")
    until(lambda: "Still serving the old index" in server.log())
    assert server.score(phrase="blue car").json()["results"][0]["frequency"] == 3

    assert_sigterm_finishes_a_batch(server)


def test_prometheus_counts_the_requests_of_all_workers(workers, until):
    until(lambda: workers.log().count("Ready with index") == 2)
    processes = [p for p in psutil.Process(workers.process.pid).children() if p.num_threads() > 3]
    assert len(processes) == 2
    # With one worker held, the other must take the connections.
    for held in processes:
        held.suspend()
        try:
            for _ in range(3):
                assert httpx.get(f"{workers.url}/methods", trust_env=False, timeout=60).is_success
        finally:
            held.resume()
    until(lambda: workers.metric("requests_total", route="/methods") >= 6)
    assert workers.metric("requests_total", route="/methods", status="200") == 6


def test_sigterm_ends_every_worker_after_its_requests(workers):
    # An upload starts one more process.
    workers.http.post("/phrases", content=b"red tape").raise_for_status()
    children = psutil.Process(workers.process.pid).children(recursive=True)
    assert_sigterm_finishes_a_batch(workers)
    alive = psutil.wait_procs(children, timeout=2)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def assert_sigterm_finishes_a_batch(server):
    phrases = [f"red tape {number}" for number in range(200)]
    with server.http.stream("POST", "/compositionality", json={"phrases": phrases}) as response:
        server.process.terminate()
        results = json.loads(response.read())["results"]
    assert [result["phrase"] for result in results] == phrases
    assert server.process.wait(120) == 0
    assert "Traceback" not in server.log()


def test_serving_a_missing_index_fails_with_the_remedy(run, spawn, tmp_path):
    failed = run("serve", "--index", tmp_path / "none", "--port", 0, "--workers", 2, status=1)
    assert failed.stderr.count("compositionality index SOURCE") == 1
    env = {"COMPOSITIONALITY_INDEX": tmp_path / "none"}
    with spawn("--port", 0, command=UVICORN, env=env) as process:
        log = process.communicate()[1].decode()
    assert process.returncode > 0
    assert "compositionality index SOURCE" in log
    assert "Traceback" not in log


def test_a_port_that_is_taken_is_named(run, server, small_index):
    port = httpx.URL(server.url).port
    assert "--port" in run("serve", "--index", small_index, "--port", port, status=1).stderr


def test_a_bad_variable_is_named(spawn):
    command = (sys.executable, "-c", "import app.main")
    with spawn(command=command, env={"COMPOSITIONALITY_MAX_PHRASES": "many"}) as process:
        message = process.communicate()[1].decode()
    assert message.startswith("Error: COMPOSITIONALITY_MAX_PHRASES")
