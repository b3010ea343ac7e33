"""`GET /concordance` and the command of that name."""

import csv
import io
import json
from contextlib import closing
from dataclasses import asdict
from http.client import HTTPConnection

import pytest

from app.exports import concordance_csv
from compositionality.concordance.records import ConcordanceLine


def ask(server, phrase="red tape", **query):
    return server.http.get("/concordance", params={"phrase": phrase, **query})


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_route_the_command_and_the_library_agree(server, scorer, run, small_index):
    answer = ask(server, sort="left", offset=2, limit=3, literalness=True)
    body = answer.json()
    assert body == asdict(
        scorer.concordance("red tape", sort="left", offset=2, limit=3, literalness=True)
    )
    assert len(body["results"]) == 3
    frequency = server.score(phrase="red tape", metrics=[]).json()["results"][0]["frequency"]
    assert body["total"] == int(answer.headers["X-Total-Count"]) == frequency
    flags = ("--sort", "left", "--offset", 2, "--limit", 3, "--literalness", "--output", "json")
    assert json.loads(run("concordance", "red tape", "--index", small_index, *flags).stdout) == body


def test_the_table_has_the_uses_one_above_the_other(scorer, run, small_index):
    shown = run("concordance", "red", "tape", "--index", small_index, "--limit", 5).stdout
    lines = shown.lower().splitlines()
    assert len({line.index("[red tape]") for line in lines[2:7]}) == 1
    page = scorer.concordance("red tape", limit=5)
    for line, use in zip(shown.splitlines()[2:7], page.results, strict=True):
        assert line.endswith(f"{use.left}[{use.text}]{use.right}")
    assert "[red tape]." in shown
    total = page.total
    assert f"Lines 1 to 5 of {total}. For the next page, give --offset 5." in shown
    assert "logDice" in shown


def test_csv_has_every_line_of_the_json(server):
    answer, body = ask(server, "the", output="csv"), ask(server, "the", limit=1000).json()
    assert "concordance.csv" in answer.headers["Content-Disposition"]
    assert len(rows(answer.text)) == body["total"] > 200
    for name in ("document", "left", "text", "right"):
        assert [row[name] for row in rows(answer.text)][:1000] == [r[name] for r in body["results"]]
    empty = ask(server, "zzz", output="csv")
    assert empty.text == "document,left,text,right,start,end,literalness,label\r\n"
    assert empty.headers["X-Warnings"] == "phrase_not_in_corpus"


def test_no_cell_of_the_csv_is_a_formula():
    line = ConcordanceLine("=id", '@a, "b" ', "tape", " -1+1;=2\x1b", 0, 4)
    (row,) = rows(b"".join(concordance_csv([[line]])).decode())
    assert list(row.values())[:4] == ["'=id", '\'@a, "b" ', "tape", "' -1+1;'=2\\x1b"]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ({"limit": 1001}, "too_many_lines"),
        ({"limit": 100_001, "output": "csv"}, "invalid_request"),
        ({"sort": "literalness", "sample": 2001}, "too_many_uses"),
        ({"literalness": True, "limit": 2001, "output": "csv"}, "too_many_uses"),
        ({"phrase": "?!"}, "invalid_setting"),
        ({"phrase": "a" * 201}, "invalid_request"),
        ({"dictionaries": "glossary.csv"}, "unknown_dictionary"),
        ({"sorted": "left"}, "invalid_request"),
    ],
)
def test_a_request_past_a_limit_is_refused_before_any_work(server, query, code):
    before = server.metric("uses_judged_total")
    answer = ask(server, **query)
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, code)
    assert server.metric("uses_judged_total") == before


def test_judging_stops_when_the_client_has_left(server, until):
    total, before = ask(server, "the").json()["total"], server.metric("uses_judged_total")
    with closing(HTTPConnection(server.url.removeprefix("http://"), timeout=30)) as connection:
        connection.request("GET", "/concordance?phrase=the&label=literal&sample=2000")
        until(lambda: server.metric("uses_judged_total") > before)
    until(lambda: server.metric("pending_requests") == 0)
    assert server.metric("uses_judged_total") - before < total / 2


def test_the_key_is_needed_and_no_examples_withholds_everything(start, run, small_index):
    closed = start("--index", small_index, "--no-examples", "--api-key", "secret")
    assert ask(closed).status_code == 401
    closed.http.headers["X-API-Key"] = "secret"
    for output in ("json", "csv"):
        answer = ask(closed, output=output)
        assert (answer.status_code, answer.json()["error"]["code"]) == (403, "examples_withheld")
    refused = run("concordance", "tape", "--index", small_index, "--no-examples", status=2)
    assert not refused.stdout
    assert "--examples" in refused.stderr
