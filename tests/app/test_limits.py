"""Malformed requests, the stated limits, the key, and overload."""

import json
import socket
from contextlib import contextmanager

import httpx
import psutil
import pytest

KEY = "open-sesame"
ORIGIN = "https://glossary.example"
LIMIT = 2 * 2**20


@pytest.fixture(scope="module")
def strict(start, small_index):
    """Every guard on and every limit low, some by flag and some by variable."""
    env = {
        "COMPOSITIONALITY_INDEX": small_index,
        "COMPOSITIONALITY_API_KEY": KEY,
        "COMPOSITIONALITY_CORS_ORIGINS": f"{ORIGIN}/, https://second.example",
        "COMPOSITIONALITY_EXAMPLES": "false",
        "COMPOSITIONALITY_LIST_LENGTH": 50,
        "COMPOSITIONALITY_MAX_PENDING": 100,
    }
    flags = ["--max-pending", 1, "--answer-cache-bytes", 40_000, "--client-timeout", 1]
    flags += ["--max-body-bytes", 30_000_000, "--no-request-log", "--reading-timeout", 2]
    return start(*flags, env=env, headers={"X-API-Key": KEY})


@contextmanager
def unfinished_post(server, body, length=None, path="/compositionality"):
    """A connection that has sent this much, and reads only when the test does."""
    address = httpx.URL(server.url)
    with socket.create_connection((address.host, address.port), timeout=120) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nX-API-Key: {KEY}\r\n"
        connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)
        yield connection


def long_batch(count):
    phrases = [f"red tape {number}" for number in range(count)]
    return json.dumps({"phrases": phrases, "explain": True}).encode()


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"", "invalid_json"),
        (b'{"phrase": "red tape"', "invalid_json"),
        (b'{"phrase": "caf\xe9 society"}', "invalid_json"),
        (rb'{"phrase": "red \ud800 tape"}', "invalid_json"),
        (rb'{"phrase": "red tape", "\udc00": 1}', "invalid_json"),
        (b'{"phrase": "red tape", "lin_level": NaN}', "invalid_json"),
        (b'{"phrase": "red tape", "list_length": Infinity}', "invalid_json"),
        (b'{"phrase": "red tape", "list_length": %s}' % (b"9" * 5000), "invalid_json"),
        (b"[" * 100_000 + b"]" * 100_000, "too_deep"),
        (b'{"phrases": ' + b'{"a":' * 500 + b"1" + b"}" * 501, "too_deep"),
        (b'["red tape"]', "invalid_request"),
        (b"{}", "invalid_request"),
        (b'{"phrase": "red tape", "phrases": ["red car"]}', "invalid_request"),
        (b'{"phrases": "red tape"}', "invalid_request"),
        (b'{"phrases": ["red tape", 7]}', "invalid_request"),
        (b'{"phrase": "red tape", "explian": true}', "invalid_request"),
        (b'{"phrase": "red tape", "examples": true}', "invalid_request"),
        (b'{"phrase": "red tape", "metrics": ["spearman"]}', "invalid_request"),
        (b'{"phrase": "red tape", "preset": "best"}', "invalid_request"),
        (b'{"phrase": "red tape", "list_length": 1}', "invalid_request"),
        (b'{"phrase": "red tape", "top_documents": true}', "invalid_request"),
        (b'{"phrase": "red tape", "lin_level": 1e999}', "invalid_request"),
        (json.dumps(dict.fromkeys(range(100_000), 1)).encode(), "invalid_request"),
        (b'{"phrase": "red tape", "substitutes": {"red": "dark blue"}}', "invalid_setting"),
        (
            json.dumps({"phrases": ["a b"] * 50, "substitutes": {"": "b"}}).encode(),
            "invalid_setting",
        ),
    ],
    ids=lambda value: repr(value[:50]),
)
def test_a_malformed_request_gets_422(server, body, code):
    response = server.http.post("/compositionality", content=body)
    assert (response.status_code, response.json()["error"]["code"]) == (422, code)
    assert len(response.content) < 2000


def test_a_refusal_says_where_and_what_is_allowed(server):
    (fault,) = server.score(phrase="red tape", metrics=["score", "spearman"]).json()["detail"]
    assert fault["loc"] == ["body", "metrics", 1]
    assert "pearson" in fault["msg"]


def test_5000_phrases_are_answered_and_5001_refused(server):
    assert len(server.score(phrases=["tape"] * 5000).json()["results"]) == 5000
    for response in (
        server.score(phrases=["tape"] * 5001),
        server.http.post("/phrases", content=b"red tape\n" * 5001),
    ):
        assert (response.status_code, response.json()["error"]["code"]) == (422, "too_many_phrases")


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(LIMIT, 200), (LIMIT + 1, 413)])
def test_a_body_may_have_2_mb(server, size, status, chunked):
    body = b'{"phrases": []}'.ljust(size)
    content = (body[at : at + 50_000] for at in range(0, size, 50_000)) if chunked else body
    assert server.http.post("/compositionality", content=content).status_code == status


def test_a_body_declared_too_large_is_refused_unread(server):
    with unfinished_post(server, b"", length=10**12) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_large_bodies_give_their_room_back(server):
    body = b"[]".ljust(LIMIT)
    assert {server.http.post("/compositionality", content=body).status_code for _ in range(40)} == {
        422
    }


def test_a_compressed_body_is_refused(server):
    response = server.http.post(
        "/compositionality", content=b"x", headers={"Content-Encoding": "gzip"}
    )
    assert response.status_code == 415


USE = {"phrase": "red tape", "text": "It is red tape."}


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("/annotate", {"text": "a" * 200_001}, "text_too_long"),
        ("/annotate", {"texts": ["a" * 100_001] * 2}, "text_too_long"),
        ("/annotate", {"texts": [""] * 5001}, "too_many_texts"),
        ("/annotate", {"text": "a", "texts": ["a"]}, "invalid_request"),
        ("/annotate", {"text": "a", "kinds": ["slang"]}, "invalid_request"),
        ("/annotate", {"text": "a", "deny": ["a b"] * 5001}, "invalid_request"),
        ("/judge", {"uses": [USE] * 5001}, "too_many_uses"),
        ("/judge", {"uses": [USE | {"text": "a" * 200_001}]}, "text_too_long"),
        ("/judge", {"uses": [USE | {"begin": 0}]}, "invalid_request"),
        ("/judge", {"uses": [USE | dict.fromkeys(map(str, range(10**5)))]}, "invalid_request"),
    ],
)
def test_texts_and_uses_past_a_limit_are_refused(server, path, body, code):
    response = server.http.post(path, json=body)
    assert (response.status_code, response.json()["error"]["code"]) == (422, code)


@pytest.mark.parametrize(
    "query", [{"limit": 100_001}, {"contains": "a" * 201}, {"dictionaries": ["idioms"] * 21}]
)
def test_terms_past_a_limit_are_refused_before_any_search(strict, query):
    response = strict.http.get("/idioms", params={"method": "terms", **query})
    assert (response.status_code, response.json()["error"]["code"]) == (422, "invalid_request")
    assert "Searching" not in strict.log()


@pytest.mark.parametrize("route", ["annotate", "judge"])
def test_work_on_texts_takes_turns_and_stops_when_its_client_has_gone(server, until, route):
    # One endless sentence, in which no two uses have the same words around them.
    parts = [f"clerk {number} hates red tape and " for number in range(5000)]
    uses = [USE | {"text": part} for part in parts]
    body, other, counter, queue, whole = {
        "annotate": (
            {"text": "".join(parts)},
            {"text": "So it is. " * 200},
            "characters_annotated_total",
            "texts",
            sum(map(len, parts)),
        ),
        "judge": ({"uses": uses}, {"uses": uses[:11]}, "uses_judged_total", "batches", 5000),
    }[route]
    before = server.metric(counter)
    with unfinished_post(server, json.dumps(body).encode(), path=f"/{route}"):
        until(lambda: server.metric(counter) > before)
        assert server.http.post(f"/{route}", json=other).status_code == 200
        assert server.metric("pending_requests", queue=queue) == 1
    until(lambda: server.metric("pending_requests", queue=queue) == 0)
    assert server.metric(counter) - before < whole / 2


def stalled_reader(server):
    """The process that reads uploads, suspended, as if it were deep in a hard file."""
    server.http.post("/phrases", content=b"red tape").raise_for_status()
    children = psutil.Process(server.process.pid).children()
    process = next(c for c in children if "spawn_main" in " ".join(c.cmdline()))
    process.suspend()
    return process


def test_reading_an_upload_stops_when_its_client_has_gone(strict, until):
    before, process = strict.metric("requests_total", status="499"), stalled_reader(strict)
    with unfinished_post(strict, b"Red tape.", path="/annotate/file?name=a.rst"):
        until(lambda: strict.metric("pending_requests", queue="files") == 1)
    until(lambda: strict.metric("pending_requests", queue="files") == 0)
    assert not process.is_running()
    assert strict.metric("requests_total", status="499") == before + 1


def test_an_upload_that_is_slow_to_read_is_refused_and_the_next_is_read(strict):
    stalled_reader(strict)
    error = strict.http.post("/annotate/file?name=a.rst", content=b"Red tape.").json()["error"]
    assert (error["code"], "over 2 s" in error["message"]) == ("too_slow_to_read", True)
    assert strict.http.post("/phrases", content=b"red tape").json() == {"phrases": ["red tape"]}
    assert "Traceback" not in strict.log()


def test_a_body_that_never_ends_times_out(strict):
    with unfinished_post(strict, b'{"phrase"', length=100) as connection:
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_the_key_guards_all_but_health_and_the_pages(strict):
    assert strict.score(phrase="red tape").status_code == 200
    with httpx.Client(base_url=strict.url, trust_env=False) as stranger:
        paths = stranger.get("/openapi.json").json()["paths"]
        statuses = {
            path: stranger.request(method, path).status_code
            for path, methods in paths.items()
            for method in methods
        }
        assert statuses == dict.fromkeys(paths, 401) | {"/health": 200}
        assert {"/judge", "/annotate/file", "/concordance", "/idioms", "/metrics"} <= paths.keys()
        for path in ("/health", "/docs", "/openapi.json", "/docs/assets/swagger-ui.css"):
            assert stranger.get(path).status_code == 200
        assert stranger.get("/").status_code != 401
        assert stranger.get("/static/%2e%2e/index").status_code == 404
        for headers, status in (
            ({"Authorization": f"Bearer {KEY}"}, 200),
            ({"Authorization": f"Basic {KEY}"}, 401),
            ({"X-API-Key": KEY[:-1]}, 401),
            ({"X-API-Key": b"caf\xe9"}, 401),
        ):
            assert stranger.get("/index", headers=headers).status_code == status
        assert stranger.get("/health").json()["needs_key"]
        assert "key" in stranger.get("/openapi.json").json()["components"]["securitySchemes"]


def test_cors_is_for_the_named_origins_alone(strict):
    def allowed(origin, **headers):
        response = strict.http.post(
            "/compositionality", json={"phrase": "red car"}, headers={"Origin": origin, **headers}
        )
        return response.headers.get("access-control-allow-origin")

    # All but the first are answered from the cache, which must not keep the first's origin.
    assert allowed(ORIGIN) == ORIGIN
    assert allowed("https://elsewhere.example") is None
    assert allowed("https://second.example") == "https://second.example"
    assert allowed(ORIGIN, **{"X-API-Key": "wrong"}) == ORIGIN
    asking = {
        "Origin": ORIGIN,
        "X-API-Key": "",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "x-api-key",
    }
    assert strict.http.options("/compositionality", headers=asking).status_code == 200


def test_the_servers_own_settings_hold(strict):
    body = strict.score(phrase="red tape", explain=True).json()
    assert body["results"][0]["evidence"]["examples"] == []
    assert "|list:50|" in body["signature"]
    assert "|list:1000|" in strict.score(phrase="red tape", list_length=1000).json()["signature"]
    assert "POST" not in strict.log()


def test_the_cache_stays_within_its_bytes(strict):
    for number in range(60):
        strict.score(phrase=f"tape{number}")
    assert 30_000 < strict.metric("cache_bytes") <= 40_000


def test_a_batch_starves_nothing_and_stops_when_its_client_has_gone(server, until):
    before = server.metric("phrases_scored_total")
    with unfinished_post(server, long_batch(5000)) as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"
        assert server.http.get("/health").status_code == 200
        assert server.score(phrase="yellow tape").status_code == 200
        assert server.score(phrases=["yellow tape"] * 11).status_code == 200
        assert server.metric("pending_requests", queue="batches") == 1
    until(lambda: server.metric("pending_requests", queue="batches") == 0)
    assert server.metric("phrases_scored_total") - before < 5000


def test_overload_gets_503_until_a_client_that_reads_nothing_is_dropped(strict, until):
    # Phrases that are too long are echoed at no cost, and their answers soon fill the socket.
    body = json.dumps({"phrases": ["?" * 100_000] * 250}).encode()
    with unfinished_post(strict, body) as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"
        refused = strict.score(phrases=["red car"] * 11)
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "overloaded")
        assert int(refused.headers["retry-after"]) > 0
        assert strict.score(phrase="blue car").status_code == 200
        until(lambda: "Stopped a batch" in strict.log())
        assert strict.score(phrases=["red car"] * 11).status_code == 200
