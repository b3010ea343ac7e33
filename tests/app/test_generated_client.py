"""A client that openapi-python-client generates from the schema calls every route."""

import importlib
import io
import sys
from types import SimpleNamespace

import pytest

PACKAGE = "generated_client"
TEXT = "Nobody expected him to kick the bucket."


@pytest.fixture
def generated(server, spawn, tmp_path, monkeypatch):
    (tmp_path / "schema.json").write_bytes(server.http.get("/openapi.json").content)
    (tmp_path / "config.yml").write_text("post_hooks: []")
    with spawn(
        *("generate", "--path", "schema.json", "--config", "config.yml", "--meta", "none"),
        *("--output-path", PACKAGE, "--fail-on-warning"),
        command=(sys.executable, "-m", "openapi_python_client"),
        cwd=tmp_path,
    ) as process:
        report = b"".join(process.communicate()).decode()
    assert process.returncode == 0, report
    monkeypatch.syspath_prepend(tmp_path)
    parts = {name: f"{PACKAGE}.{name}" for name in ("client", "models", "types")}
    return SimpleNamespace(**{name: importlib.import_module(path) for name, path in parts.items()})


def test_a_generated_client_calls_every_route(server, generated, idioms):
    models, called = generated.models, set()
    client = generated.client.Client(server.url, httpx_args={"trust_env": False})

    def call(route, status=200, **arguments):
        module = importlib.import_module(f"{PACKAGE}.api.{route}")
        answer = module.sync_detailed(client=client, **arguments)
        assert answer.status_code == status, answer.content
        called.add(route.partition(".")[2])
        return answer.parsed

    def file(text):
        return generated.types.File(io.BytesIO(text.encode()))

    scoring, annotating = models.ScoreScoreRequest, models.AnnotateTextAnnotateRequest
    idioms()
    with client:
        (one,) = call("phrases.score", body=scoring(phrase="red tape", explain=True)).results
        assert one.score == server.score(phrase="red tape").json()["results"][0]["score"]
        good, null = call("phrases.score", body=scoring(phrases=["red tape", None])).results
        assert (good.score, null.error.code) == (one.score, "not_text")
        assert call("phrases.score", 422, body=scoring()).error.code == "invalid_request"
        (span,) = call("texts.annotate_text", body=annotating(text=TEXT)).spans
        assert span.text == "kick the bucket"
        assert call("texts.annotate_text", body=annotating(texts=[TEXT])).results[0].spans == [span]
        assert call("texts.annotate_upload", body=file(TEXT)).spans[0].line == 1
        uses = models.JudgeUsesJudgeRequest([models.AskedUse("kick the bucket", TEXT)])
        assert call("texts.judge_uses", body=uses).results[0].label == "idiomatic"
        assert call("phrases.read_phrase_list", body=file("red tape")).phrases == ["red tape"]
        assert call("phrases.concordance", phrase="red tape").frequency == one.frequency
        assert call("idioms.list_idioms").total == idioms().json()["total"]
        assert call("service.list_methods").metrics
        assert call("service.describe_index").documents > 0
        assert call("service.health").status == "ok"
        assert "compositionality_requests_total" in call("service.prometheus_metrics")
    paths = server.http.get("/openapi.json").json()["paths"]
    assert called == {route["operationId"] for path in paths.values() for route in path.values()}
