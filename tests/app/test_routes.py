"""What the routes answer, against the library's own answers."""

import csv
import io
import json
import re
from dataclasses import asdict

import openpyxl
import pytest

from compositionality import METRICS, __version__

PHRASES = ["Red Tape", "red car", "kicked the bucket", "rule of thumb", "zorb quenk"]


def plain(record):
    return json.loads(json.dumps(asdict(record)))


def test_the_body_is_the_librarys_results(server, scorer):
    body = server.score(phrases=PHRASES, explain=True).json()
    assert body["signature"] == scorer.signature()
    assert body["results"] == [plain(r) for r in scorer.score_many(PHRASES, explain=True)]
    assert body["results"][0]["frequency"] > 0
    assert body["results"][0]["evidence"]["examples"]


def test_every_setting_reaches_the_scorer(server, scorer):
    settings = {
        "metrics": ["pearson", "hamming"],
        "substitutes": {"red": "blue"},
        "preset": "paper",
        "list_length": 20,
        "top_documents": 3,
        "lin_level": 0.9,
    }
    body = server.score(phrase="red tape", **settings).json()
    assert body["signature"] == scorer.signature(**settings) != scorer.signature()
    assert body["results"] == [plain(scorer.score("red tape", **settings))]
    assert set(body["results"][0]["metrics"]) == {"pearson", "hamming"}


def test_a_bad_phrase_spoils_no_batch(server):
    phrases = ["red tape", "", "tape", "?!", "red " * 11, "a" * 150 + " " + "b" * 50, "red car"]
    results = server.score(phrases=phrases).json()["results"]
    assert [result["phrase"] for result in results] == phrases
    codes = [result["error"] and result["error"]["code"] for result in results]
    assert codes == [None, "no_word", "one_word", "no_word", "too_long", "too_long", None]
    assert server.score(phrase="a" * 150 + " " + "b" * 49).json()["results"][0]["error"] is None


@pytest.mark.parametrize("count", [0, 1, 10, 11, 20, 21])
def test_order_and_length_hold_at_the_edges_of_slices(server, count):
    phrases = [f"red tape{number}" for number in range(count)]
    body = {"phrases": phrases, "metrics": ["pearson"]}
    assert [result["phrase"] for result in server.score(**body).json()["results"]] == phrases
    table = server.http.post("/compositionality?output=csv", json=body).text
    assert [row["phrase"] for row in csv.DictReader(io.StringIO(table))] == phrases


def test_csv_holds_the_same_figures_and_no_formula(server):
    body = {"phrases": ["red tape", "=1+1 tape", "@red car", "tape"]}
    response = server.http.post("/compositionality", json=body, headers={"Accept": "text/csv"})
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    rows = list(csv.DictReader(io.StringIO(response.text)))
    assert [row["phrase"] for row in rows] == ["red tape", "'=1+1 tape", "'@red car", "tape"]
    assert rows[3]["error"] == "one_word"
    # The same bytes asked as JSON must not meet the cached CSV.
    first = server.score(**body).json()["results"][0]
    for name, metric in first["metrics"].items():
        assert (float(rows[0][name]) if rows[0][name] else None) == metric["value"]


@pytest.mark.parametrize(
    ("accept", "kind"),
    [
        ("*/*", "application/json"),
        ("application/json, text/csv", "application/json"),
        ("application/json;q=0.5, text/csv", "text/csv"),
        ("text/csv;q=0", "application/json"),
        ("text/csv;q=x", "application/json"),
    ],
)
def test_accept_is_weighed(server, accept, kind):
    response = server.http.post(
        "/compositionality", json={"phrases": []}, headers={"Accept": accept}
    )
    assert response.headers["content-type"].startswith(kind)


def test_json_is_read_whatever_its_content_type_and_with_a_bom(server):
    response = server.http.post(
        "/compositionality",
        content=b'\xef\xbb\xbf{"phrase": "red tape"}',
        headers={"Content-Type": "application/x-www-form-urlencoded"},
    )
    assert response.json()["results"][0]["tokens"] == ["red", "tape"]


def test_a_repeated_request_is_not_scored_again(server):
    first = server.score(phrase="wooden chair")
    scored, hits = server.metric("phrases_scored_total"), server.metric("cache_hits_total")
    again = server.score(phrase="wooden chair")
    assert (again.content, again.headers["content-type"]) == (first.content, "application/json")
    assert server.metric("phrases_scored_total") == scored
    assert server.metric("cache_hits_total") == hits + 1


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "phrase"], [1, "red tape"], [2, "café society"]):
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "red tape\ncafé society\n".encode(),
        "id;phrase\r\n1;red tape\r\n2;café society\r\n".encode("utf-16"),
        workbook(),
    ],
    ids=["text", "utf-16", "xlsx"],
)
def test_an_uploaded_list_gives_its_phrases(server, content):
    response = server.http.post("/phrases", content=content)
    assert response.json() == {"phrases": ["red tape", "café society"]}


def test_an_upload_takes_a_column_and_is_refused_by_name(server):
    table = b"left,right\nred tape,red car\nhot dog,hot day\n"
    response = server.http.post("/phrases?column=right", content=table)
    assert response.json() == {"phrases": ["red car", "hot day"]}
    whole = server.http.post("/phrases?column=2&rows=true", content=table).json()
    assert (whole["column"], whole["rows"][-1]) == (2, ["hot dog", "hot day"])
    response = server.http.post("/phrases?name=terms.xlsx", content=workbook()[:500])
    assert response.status_code == 422
    assert "terms.xlsx" in response.json()["error"]["message"]
    assert server.http.post("/phrases", files={"file": table}).status_code == 422


def test_the_service_describes_itself(server, scorer):
    health = server.http.get("/health").json()
    assert health == {
        "status": "ok",
        "version": __version__,
        "needs_key": False,
        "has_corpus": True,
    }
    assert server.http.head("/health").status_code == 200
    assert server.http.get("/index").json() == plain(scorer.info)
    listed = server.http.get("/methods").json()["metrics"]
    assert [(m["name"], m["direction"], m["formula"]) for m in listed] == [
        (m.name, m.direction, m.formula) for m in METRICS.values()
    ]


def test_no_answer_names_a_path(server, small_index):
    answers = [server.http.get(path) for path in ("/index", "/methods", "/metrics", "/static/none")]
    answers += [server.http.get("/openapi.json"), server.score(phrases=PHRASES, explain=True)]
    for answer in answers:
        assert small_index.parent.name not in answer.text
        assert "site-packages" not in answer.text


def test_wrong_routes_have_the_common_shape(server):
    assert server.http.get("/nothing").json()["error"]["code"] == "not_found"
    response = server.http.get("/compositionality")
    assert (response.status_code, response.headers["allow"]) == (405, "POST")
    assert server.http.get("/static/%2e%2e/config.py").status_code == 404


def test_the_documentation_loads_only_from_this_server(server):
    page = server.http.get("/docs")
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(addresses) == 4
    for address in addresses:
        assert "//" not in address
        assert server.http.get(address).raise_for_status().content
    assert "default-src 'none'" in page.headers["content-security-policy"]


def test_no_cors_unless_set(server):
    response = server.http.get("/methods", headers={"Origin": "https://elsewhere.example"})
    assert "access-control-allow-origin" not in response.headers


def test_the_log_has_a_line_a_request_and_no_users_text(server, until):
    server.http.post("/compositionality?note=private", json={"phrase": "confidential matter"})
    server.http.get("/forged%0Aline%1B")
    until(lambda: r"GET /forged\nline\x1b 404" in server.log())
    assert re.search(r"127\.0\.0\.1 POST /compositionality 200 \d+B [\d.]+ms", server.log())
    assert not re.search("private|confidential", server.log())
    assert "forged" not in server.http.get("/metrics").text
