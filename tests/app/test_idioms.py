"""`discover` and `annotate`, as commands and as routes."""

import csv
import io
import json

import pytest

from compositionality import resources

TEXT = "😀 Café\r\nThe red car, {red tape} and red tape.\r\nIt kicked the bucket."


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def cache(tmp_path_factory, scorer):
    """The usual resources, and no earlier search."""
    folder = tmp_path_factory.mktemp("cache")
    for entry in resources.cache_dir().iterdir():
        if entry.name != "idioms":
            (folder / entry.name).symlink_to(entry)
    return {"COMPOSITIONALITY_CACHE": folder}


@pytest.fixture(scope="module")
def searched(start, small_index, cache, until):
    """A new server's first answer, and the server once it has the list."""
    server = start("--index", small_index, env=cache)
    first = server.http.get("/idioms")
    assert server.score(phrase="red tape").is_success
    until(lambda: server.http.get("/idioms").is_success)
    return first, server


def test_the_first_request_starts_one_search_in_the_background(searched):
    first, server = searched
    assert (first.status_code, first.json()["error"]["code"]) == (503, "discovering")
    assert int(first.headers["Retry-After"]) > 0
    for query in ({"method": "lin"}, {"contains": "tape"}, {"min_count": 1, "names": "include"}):
        assert server.http.get("/idioms", params=query).status_code == 200
    assert server.log().count("Searching the corpus") == 1
    assert "Traceback" not in server.log()


def test_pages_add_up_to_the_list_that_the_command_gives(searched, run, small_index, cache):
    http = searched[1].http
    done = run("discover", "--index", small_index, "--top", 0, "--output", "json", env=cache)
    whole = json.loads(done.stdout)
    assert "Searching" not in done.stderr
    pages = [http.get("/idioms", params={"offset": n, "limit": 20}) for n in range(0, 120, 20)]
    assert [row for page in pages for row in page.json()["results"]] == whole["results"]
    total = len(whole["results"])
    assert total > 20
    assert {(p.json()["total"], int(p.headers["X-Total-Count"])) for p in pages} == {(total, total)}
    assert pages[0].json()["signature"] == whole["signature"]


def test_csv_and_synonyms_are_the_same_from_both(searched, run, small_index, cache, tmp_path):
    http, known = searched[1].http, tmp_path / "known.csv"
    known.write_text("term\nRed Tape\n")
    query = {"pattern": "verb-object", "output": "synonyms"}
    command = ("discover", "--index", small_index)
    rules = run(*command, "--pattern", "verb-object", "--output", "synonyms", env=cache).stdout
    assert rules == http.get("/idioms", params=query).text
    assert "kick the bucket, kicked the bucket => kick_the_bucket\n" in rules
    table = run(*command, "--exclude-file", known, "--output", "csv", env=cache).stdout
    asked = http.get("/idioms", params={"exclude": "red tape"}, headers={"Accept": "text/csv"})
    assert table == asked.text
    listed = {row["phrase"] for row in rows(table)}
    assert ("red tape" in listed, "kick the bucket" in listed) == (False, True)


def test_the_table_says_when_wordnets_phrases_are_off(run, small_index, cache):
    options = ("--no-wordnet-phrases", "--contains", "tape")
    shown = run("discover", "--index", small_index, *options, env=cache).stdout
    assert "red tape" in shown
    assert shown.rstrip().endswith("|wordnet_phrases:off")


def test_annotate_gives_the_routes_body_for_a_file(server, run, small_index, tmp_path):
    file = tmp_path / "text.txt"
    file.write_bytes(TEXT.encode("utf-16"))
    lists = {"allow": ["red car"], "deny": ["kick the bucket"]}
    options = ("--allow", "red car", "--deny", "kick the bucket", "--output", "json")
    body = json.loads(run("annotate", file, "--index", small_index, *options).stdout)
    served = server.http.post("/annotate", json={"text": TEXT, **lists}).json()
    assert body["signature"] == served["signature"]
    assert body["spans"] == [pytest.approx(span, abs=1e-4) for span in served["spans"]]
    assert [(s["start"], s["end"]) for s in body["spans"]] == [(12, 19), (36, 44)]


def test_annotates_table_gives_line_and_column(run, small_index):
    shown = run("annotate", "-", "--index", small_index, stdin=TEXT.encode()).stdout.splitlines()
    assert [line.split()[:3] for line in shown[2:4]] == [["2", "29", "red"], ["3", "4", "kicked"]]


def test_annotate_refuses_what_is_not_text(run, small_index):
    done = run("annotate", "-", "--index", small_index, stdin=b"%PDF-1.7 red tape", status=1)
    assert "not text" in done.stderr
