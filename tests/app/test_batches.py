"""An item that cannot be read fails alone, and a refusal speaks plainly."""

import json

import pytest

from compositionality.errors import ResourceError
from tests.app.conftest import PATIENCE

CUT = "red tape \ud83d"
GERMAN = "Der alte Mann hat gestern seinen Schlüssel verloren und konnte die Tür nicht öffnen."
USE = {"phrase": "red tape", "text": "It is red tape. 😀"}


def post(server, path, **body):
    return server.http.post(path, content=json.dumps(body))


@pytest.mark.parametrize("copies", [1, 6])
@pytest.mark.parametrize(
    ("path", "name", "good", "bad"),
    [
        ("/compositionality", "phrases", "red tape", [None, CUT]),
        ("/annotate", "texts", r"It is red tape. 😀 \ud800", [None, CUT, "\udc00"]),
        ("/judge", "uses", USE, [None, USE | {"text": None}, USE | {"phrase": CUT}]),
    ],
)
def test_a_null_or_half_a_pair_is_that_items_error(server, path, name, good, bad, copies):
    (alone,) = post(server, path, **{name: [good]}).json()["results"]
    assert alone["error"] is None
    items = [good, *bad, good] * copies
    results = post(server, path, **{name: items}).json()["results"]
    for item, result in zip(items, results, strict=True):
        assert result == alone if item == good else result["error"]["code"] == "not_text"


def test_such_an_item_has_its_row_of_the_csv(server):
    rows = post(server, "/compositionality?output=csv", phrases=[None, CUT, "red tape"]).text
    assert [",not_text," in row for row in rows.splitlines()] == [False, True, True, False]


def test_half_a_pair_outside_the_batch_is_refused(server):
    answer = post(server, "/annotate", texts=[CUT], allow=[CUT])
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, "invalid_json")


def test_another_language_is_refused_alone_and_is_an_items_error_in_a_batch(server):
    for answer in (
        post(server, "/annotate", text=GERMAN),
        server.http.post("/annotate/file?name=a.md", content=GERMAN),
    ):
        assert (answer.status_code, answer.json()["error"]["code"]) == (422, "other_language")
    use = {"phrase": "alte Mann", "text": GERMAN}
    for path, body in (
        ("/annotate", {"texts": [GERMAN, USE["text"]]}),
        ("/judge", {"uses": [use, USE]}),
    ):
        foreign, english = post(server, path, **body).json()["results"]
        assert (foreign["error"]["code"], english["error"]) == ("other_language", None)
        named = post(server, path, **body, language="en").json()["results"]
        assert [result["error"] for result in named] == [None, None]
    assert server.http.post("/annotate/file?language=en", content=GERMAN).status_code == 200
    assert post(server, "/annotate", text=GERMAN, language="de").status_code == 422


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"text": "a", "threshold": 2}, "threshold must be at most 1."),
        ({"text": "a", "deny": ["a" * 201]}, "deny.0 must have at most 200 characters."),
        ({"text": "a", "deny": ["a"] * 5001}, "deny must have at most 5,000 items."),
        ({"text": 1, "lteral": 1}, "text must be text. lteral is not a known field."),
        ({}, 'Give either "text" or "texts".'),
    ],
)
def test_a_refusal_says_what_a_field_must_be(server, body, message):
    assert post(server, "/annotate", **body).json()["error"]["message"] == message


@pytest.mark.parametrize("variable", ["COMPOSITIONALITY_ENCODER", "COMPOSITIONALITY_USE_ENCODER"])
def test_the_service_does_not_start_without_a_model(spawn, small_index, tmp_path, variable):
    with spawn("serve", "--index", small_index, "--port", 0, env={variable: tmp_path}) as process:
        try:
            log = process.communicate(timeout=PATIENCE)[1].decode()
        finally:
            process.kill()
    assert process.returncode == 1
    assert str(tmp_path) in log
    assert "Traceback" not in log


def test_a_model_that_fails_later_gives_503_without_its_path():
    from fastapi import FastAPI
    from fastapi.testclient import TestClient

    from app.service.refusals import handle_refusals

    app = FastAPI()
    handle_refusals(app)

    @app.get("/")
    def fail():
        raise ResourceError("The encoder in /srv/models does not load.")

    answer = TestClient(app).get("/")
    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "resource_unavailable")
    assert "/srv" not in answer.text
