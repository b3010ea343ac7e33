"""`--index none`: the commands, the service and the page, with no index and no Java."""

import json

import pytest
from playwright.sync_api import expect

from tests.app.conftest import COMMAND, _serving, run  # noqa: F401

# Whatever reaches for Java, or for the builder of the starter index, fails.
WITHOUT_JAVA = (
    COMMAND[0],
    "-c",
    "import sys; sys.modules.update(jnius=None, jnius_config=None, pyserini=None, indexer=None);"
    "from app.cli import main; main()",
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    log_file = tmp_path_factory.mktemp("server") / "log"
    with _serving(log_file, ("serve", "--index", "none"), None, WITHOUT_JAVA, None) as server:
        yield server


def test_the_service_scores_and_marks_and_says_what_it_lacks(server):
    idiom, plain = server.score(phrases=["kick the bucket", "wooden table"]).json()["results"]
    assert (idiom["label"], plain["label"], idiom["frequency"]) == ("idiomatic", "literal", None)
    assert idiom["metrics"]["cosrank"]["reason"]["code"] == "no_corpus"
    marked = server.http.post("/annotate", json={"text": "My brother is a couch potato."}).json()
    assert [(span["text"], span["score"]) for span in marked["spans"]] == [("couch potato", None)]
    assert server.http.get("/health").json()["has_corpus"] is False
    assert server.http.get("/index").json()["code"] == "no_corpus"
    for path in ("/idioms", "/concordance?phrase=tape"):
        refusal = server.http.get(path)
        assert (refusal.status_code, refusal.json()["error"]["code"]) == (404, "no_corpus")
        assert "name an index with --index" in refusal.json()["error"]["message"]


def test_the_page_hides_what_needs_a_corpus(visit):
    page = visit("#idioms")
    expect(page.locator("#corpus")).to_contain_text("no corpus")
    expect(page.locator("nav a:visible")).to_have_text(["Phrases", "Text", "List", "API"])
    expect(page.locator("#idioms-view")).to_be_hidden()
    page.get_by_role("textbox", name="Phrases").fill("kick the bucket")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict .answer")).to_contain_text("Idiomatic")
    expect(page.locator(".details > *")).to_have_count(2)
    assert "corpus" not in page.locator(".verdict h2 + p").text_content()
    page.get_by_role("link", name="Text").click()
    page.locator("#text-view summary").click()
    expect(page.get_by_label("Always mark")).to_be_visible()
    expect(page.get_by_label("Mark scores below")).to_be_hidden()


def test_the_commands_do_without_a_corpus_or_refuse(run, server, tmp_path):  # noqa: F811
    none = {"env": {"COMPOSITIONALITY_INDEX": "none"}}
    scored = json.loads(run("score", "red tape", "-o", "json", **none).stdout)
    assert scored == server.score(phrase="red tape").json()
    gold = tmp_path / "gold.csv"
    rows = [
        "red tape,1",
        "couch potato,0",
        "kick the bucket,0.5",
        "wooden table,5",
        "apple juice,4",
    ]
    gold.write_text("\n".join(["phrase,compositionality", *rows]))
    assert "index:none" in run("evaluate", gold, **none).stdout
    text = ("--text", "My brother is a couch potato.", "--threshold", 0.9)
    assert "couch potato" in run("annotate", *text, **none).stdout
    assert "No corpus is in use" in run("info", **none).stdout
    assert "name an index" in run("concordance", "tape", status=2, **none).stderr
    assert "./none" in run("index", gold, status=2, **none).stderr
    assert "No corpus is in use" not in run("info", "--index", "./none", status=1).stderr
