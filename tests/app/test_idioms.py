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
    assert "\nkicked the bucket => kick_the_bucket, kicked the bucket\n" in rules
    table = run(*command, "--exclude-file", known, "--output", "csv", env=cache).stdout
    asked = http.get("/idioms", params={"exclude": "red tape"}, headers={"Accept": "text/csv"})
    assert table == asked.text
    listed = {row["phrase"] for row in rows(table)}
    assert ("red tape" in listed, "kick the bucket" in listed) == (False, True)


def test_a_synonyms_file_has_literal_phrases_only_if_asked(searched):
    http = searched[1].http
    whole, cut = (http.get("/idioms", params=p).json() for p in ({}, {"literal": False}))
    assert (whole["cut_off"], cut["cut_off"]) == (1, 0.6)
    assert cut["results"] == [row for row in whole["results"] if row["label"] != "literal"]
    assert "red car" in [row["phrase"] for row in whole["results"] if row["label"] == "literal"]
    assert "red_car" not in http.get("/idioms?output=synonyms").text
    rules = http.get("/idioms?output=synonyms&literal=true&keep_words=true").text
    assert "\nred cars => red_car, red cars\n" in rules


def test_a_previous_file_keeps_its_rules(searched, run, small_index, cache, tmp_path):
    command = ("discover", "--index", small_index, "--contains", "tape", "--previous")
    (tmp_path / "old.txt").write_bytes("hot dog => hot_dog\r\n".encode("utf-16"))
    done = run(*command, tmp_path / "old.txt", "--output", "synonyms", env=cache)
    assert {"hot dog => hot_dog", "# Change: added red_tape"} <= set(done.stdout.splitlines())
    assert "0 widened, 1 kept" in done.stderr
    # The shell empties a file that is both read and written.
    (tmp_path / "empty.txt").touch()
    done = run(*command, tmp_path / "empty.txt", "--output", "synonyms", env=cache, status=1)
    assert "another path" in done.stderr


def test_terms_from_a_service_that_may_neither_cache_nor_quote(
    start, small_index, cache, until, tmp_path
):
    for entry in cache["COMPOSITIONALITY_CACHE"].iterdir():
        if entry.name != "idioms":
            (tmp_path / entry.name).symlink_to(entry)
    (tmp_path / "idioms").touch()
    options = ("--index", small_index, "--reference", small_index, "--no-examples")
    server = start(*options, env={"COMPOSITIONALITY_CACHE": tmp_path})
    until(lambda: server.http.get("/idioms?method=terms").is_success)
    for narrower in ({"contains": "tape"}, {"min_count": 9}, {"literal": False}):
        found = server.http.get("/idioms", params={"method": "terms", **narrower}).json()
        assert "red tape" in [row["phrase"] for row in found["results"]]
        assert all(row["example"] is None and row["termhood"] for row in found["results"])
    assert "|reference:" in found["signature"]
    assert server.log().count("Searching the corpus") == server.log().count("cannot be saved") == 1
    assert server.http.get("/idioms?dictionaries=glossary.csv").status_code == 422


def test_the_table_says_when_wordnets_phrases_are_off(run, small_index, cache):
    options = ("--dictionaries", "none", "--contains", "tape")
    shown = run("discover", "--index", small_index, *options, env=cache).stdout
    assert "red tape" in shown
    assert "|dictionaries:none|" in shown


def test_annotate_gives_the_routes_body_and_places_for_a_file(server, run, small_index, tmp_path):
    file = tmp_path / "text.txt"
    file.write_bytes(TEXT.encode("utf-16"))
    lists = {"allow": ["red car"], "deny": ["kick the bucket"]}
    options = ("--allow", "red car", "--deny", "kick the bucket", "--output", "json")
    body = json.loads(run("annotate", file, "--index", small_index, *options).stdout)
    served = server.http.post("/annotate", json={"text": TEXT, **lists}).json()
    assert body["signature"] == served["signature"]
    names = ("words", "line", "column", "end_line", "end_column", "key")
    places = [[span.pop(name) for name in names] for span in body["spans"]]
    assert places == [["red car", 2, 5, 2, 12, None], ["red tape", 2, 29, 2, 37, None]]
    for span in served["spans"]:
        span |= {name: pytest.approx(span[name], abs=1e-4) for name in ("score", "literalness")}
    assert body["spans"] == served["spans"]
    assert [(s["start"], s["end"]) for s in body["spans"]] == [(12, 19), (36, 44)]


def test_annotates_table_gives_line_and_column(run, small_index):
    shown = run("annotate", "-", "--index", small_index, stdin=TEXT.encode()).stdout.splitlines()
    assert [line.split()[:3] for line in shown[2:4]] == [["2", "29", "red"], ["3", "4", "kicked"]]


def test_annotate_refuses_what_is_not_text(run, small_index):
    done = run("annotate", "-", "--index", small_index, stdin=b"%PDF-1.7 red tape", status=1)
    assert "not text" in done.stderr
