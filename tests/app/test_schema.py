"""The OpenAPI schema tells the truth."""

import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from compositionality import METRICS


@pytest.fixture(scope="module")
def schema(server):
    return server.http.get("/openapi.json").json()


def test_every_example_runs(server, schema):
    ran = set()
    for path, operations in schema["paths"].items():
        contents = operations.get("post", {}).get("requestBody", {}).get("content", {})
        for example in contents.get("application/json", {}).get("examples", {}).values():
            assert server.http.post(path, json=example["value"]).status_code == 200
            ran.add(path)
        if example := contents.get("application/octet-stream", {}).get("example"):
            assert server.http.post(path, content=example).status_code == 200
            ran.add(path)
    assert ran == {"/compositionality", "/annotate", "/annotate/file", "/judge", "/phrases"}


def test_the_schema_has_the_metrics_the_limits_and_descriptions(schema):
    body = schema["paths"]["/compositionality"]["post"]["requestBody"]
    fields = body["content"]["application/json"]["schema"]["properties"]
    assert fields["metrics"]["anyOf"][0]["items"]["enum"] == ["score", *METRICS]
    assert fields["phrases"]["anyOf"][0]["maxItems"] == 5000
    assert all(field["description"] for field in fields.values())
    assert all(op["description"] for path in schema["paths"].values() for op in path.values())
    assert schema["components"]["schemas"]["Result"]["properties"]["score"]["description"]


def test_schemathesis_finds_no_server_error_and_no_violation(server, idioms, spawn, tmp_path):
    for method in ("score", "lin", "terms"):
        for chosen in ({}, {"dictionaries": "none"}):
            idioms(method=method, min_count=1, min_documents=1, **chosen)
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_headers_conformance,response_schema_conformance"
    )
    with spawn(
        *("run", f"{server.url}/openapi.json", "--checks", checks, "--seed", 1, "--no-color"),
        *("--max-examples", 25, "--phases", "examples,coverage,fuzzing"),
        *("--generation-database", "none", "--suppress-health-check", "all"),
        *("--request-timeout", 120),
        command=(sys.executable, "-m", "schemathesis.cli"),
        cwd=tmp_path,
    ) as process:
        report = b"".join(process.communicate()).decode()
    assert process.returncode == 0, report
    assert f"Tested: {len(server.http.get('/openapi.json').json()['paths'])}" in report
    assert "Traceback" not in server.log()


def test_an_overlong_address_is_refused_as_the_schema_says(server, schema):
    terms = "&".join(["exclude=red+tape"] * 4000)
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=30)
    with closing(connection):
        connection.request("GET", f"/idioms?{terms}")
        answer = connection.getresponse()
    assert answer.status == 400
    kinds = schema["paths"]["/idioms"]["get"]["responses"]["400"]["content"]
    assert answer.headers.get_content_type() in kinds
