"""Marking a pasted text and an uploaded file."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.page.actions import downloaded, upload

CAKE = "Setup is a piece of cake. She ate a piece of cake with a fork and drank her tea."
MARKS = ".prose mark"


def test_a_text_is_marked_as_the_service_marks_it(visit, server):
    text = "👩‍👩‍👧 Café <b>𝒳</b> & red tape.\n\n<script>alert(1)</script> 😀 He kicked the bucket."
    spans = server.http.post("/annotate", json={"text": text, "threshold": 1}).json()["spans"]
    assert "kicked the bucket" in {span["text"] for span in spans}
    page = visit("#text")
    page.get_by_label("Your text").fill(text)
    page.locator("#text-view summary").click()
    page.get_by_label("Mark scores below").fill("1")
    page.get_by_label("Your text").press("Control+Enter")
    expect(page.locator(MARKS)).to_have_text([span["text"] for span in spans])
    assert page.locator(".prose").all_text_contents() == text.split("\n\n")
    expect(page.locator(".prose :not(a, mark)")).to_have_count(0)
    expect(page.get_by_text("Unmarked text is no guarantee")).to_be_visible()
    beside = page.locator(".reading").last.locator(".notes")
    expect(beside).to_contain_text(spans[-1]["meaning"])
    expect(beside).to_contain_text(f"Plainly: {spans[-1]['plain']}")
    rows = csv.DictReader(io.StringIO(downloaded(page, "Download CSV")[1].decode("utf-8-sig")))
    assert [(int(r["start"]), r["meaning"]) for r in rows] == [
        (span["start"], span["meaning"] or "") for span in spans
    ]

    other = visit(page.url.removeprefix(f"{server.url}/"))
    other.locator(".prose").get_by_role("link", name="kicked the bucket").click()
    expect(other.locator(".verdict h2")).to_have_text(spans[-1]["phrase"])


def test_literal_uses_are_told_apart_on_request_and_kinds_filter(visit):
    page = visit("#text", {"text": CAKE})
    expect(page.locator(MARKS)).to_have_text(["piece of cake"])
    page.get_by_label("Show literal uses").check()
    expect(page.locator(f"{MARKS}.literal")).to_have_text(["piece of cake"])
    expect(page.locator(".of-literal")).to_contain_text("Meant literally here")
    page.get_by_role("checkbox", name="Idioms").uncheck()
    expect(page.get_by_text("Other kinds may mark more")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="No idioms found")).to_be_visible()
    expect(page.get_by_role("checkbox", name="Idioms")).not_to_be_checked()
    expect(page.get_by_role("checkbox", name="Proverbs")).to_be_checked()


def test_the_advice_for_an_empty_result_names_only_what_can_help(visit):
    query = {"text": "A red car, and red tape.", "allow": "red car", "deny": "red tape"}
    page = visit("#text", query | {"threshold": 1})
    expect(page.locator(MARKS)).to_have_text(["red car"])
    page.get_by_label("Never mark").fill("red tape, red car")
    page.get_by_label("Always mark").fill("")
    page.get_by_role("button", name="Mark idioms").click()
    expect(page.get_by_text("“Never mark” were left out")).to_be_visible()
    expect(page.get_by_text("A higher figure")).to_have_count(0)
    page.get_by_label("Mark scores below").fill("0.2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("A higher figure")).to_be_visible()


def test_a_text_too_long_for_a_link_still_survives_a_reload(visit):
    page = visit("#text", {"allow": "red tape"})
    page.get_by_label("Your text").fill("one two, " * 1000 + "red tape")
    page.get_by_role("button", name="Mark idioms").click()
    expect(page.locator(MARKS).last).to_have_text("red tape")
    page.reload()
    expect(page.locator(MARKS).last).to_have_text("red tape")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("too long for a link")).to_be_visible()


def test_a_file_is_marked_line_by_line_and_its_findings_are_downloaded(visit):
    page = visit("#text")
    content = f'{{\n  "=help": "😀 {CAKE}"\n}}'.encode("utf-16")
    upload(page, "<i>en.json", content, "Upload a file")
    expect(page.get_by_role("heading", name="1 phrase marked in <i>en.json")).to_be_visible()
    expect(page.locator(MARKS)).to_have_text(["piece of cake"])
    expect(page.locator(".reading")).to_contain_text("Line 2, column 26 · =help")
    name, saved = downloaded(page, "Download CSV")
    (row,) = csv.DictReader(io.StringIO(saved.decode("utf-8-sig")))
    assert name.endswith("en-findings.csv")
    assert CAKE in row["passage"]
    assert (row["line"], row["key"], row["phrase"]) == ("2", "'=help", "piece of cake")
    page.get_by_label("Show literal uses").check()
    expect(page.locator(MARKS)).to_have_count(2)
    page.reload()
    expect(page.get_by_text("Upload <i>en.json again")).to_be_visible()
    upload(page, "en.json", b'{"help": ', "Upload a file")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("en.json cannot be read as JSON"))
