"""Marking a text, browsing the corpus's idioms, and scoring a list."""

import csv
import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

EXPLAINED = ".verdict h2"


def downloaded(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Choose a file").set_input_files(file)


def listed(page):
    return page.locator("section:not([hidden]) > .output tbody th .phrase")


def test_a_text_is_marked_as_the_service_marks_it(visit, server):
    text = "👩‍👩‍👧 Café <b>𝒳</b> & red tape.\n\n<script>alert(1)</script> 😀 He kicked the bucket."
    spans = server.http.post("/annotate", json={"text": text, "threshold": 1}).json()["spans"]
    assert {"red tape", "kicked the bucket"} <= {span["text"] for span in spans}
    page = visit("#text")
    page.get_by_label("Your text").fill(text)
    page.locator("#text-view summary").click()
    page.get_by_label("Mark scores below").fill("1")
    page.get_by_label("Your text").press("Control+Enter")
    expect(page.locator(".prose mark")).to_have_text([span["text"] for span in spans])
    assert page.locator(".prose").text_content() == text
    expect(page.locator(".prose :not(a, mark)")).to_have_count(0)
    expect(page.get_by_text("not any one use of it")).to_be_visible()

    other = visit(page.url.removeprefix(f"{server.url}/"))
    other.locator(".prose").get_by_role("link", name="kicked the bucket").click()
    expect(other.locator(EXPLAINED)).to_have_text(spans[-1]["phrase"])


def test_the_lists_of_phrases_to_mark_and_an_empty_result(visit):
    query = {"text": "A red car, and red tape.", "allow": "red car", "deny": "red tape"}
    page = visit("#text", query)
    expect(page.locator(".prose mark")).to_have_text(["red car"])
    page.get_by_label("Never mark").fill("red tape, red car")
    page.get_by_label("Always mark").fill("")
    page.get_by_role("button", name="Mark idioms").click()
    expect(page.get_by_role("heading", name="No idioms found")).to_be_visible()
    expect(page.get_by_text("To mark more")).to_be_visible()


def test_a_text_too_long_for_a_link_still_survives_a_reload(visit):
    page = visit("#text", {"allow": "red tape"})
    page.get_by_label("Your text").fill("and so on, " * 1000 + "red tape")
    page.get_by_role("button", name="Mark idioms").click()
    expect(page.locator(".prose mark").last).to_have_text("red tape")
    page.reload()
    expect(page.locator(".prose mark").last).to_have_text("red tape")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("too long for a link")).to_be_visible()


def test_idioms_are_awaited_filtered_and_downloaded(visit, server):
    def asked(**query):
        return server.http.get("/idioms", params=query)

    def expect_idioms(**query):
        phrases = [idiom["phrase"] for idiom in asked(limit=50, **query).json()["results"]]
        assert phrases
        expect(listed(page)).to_have_text(phrases)
        return phrases

    page = visit("#idioms", {"page": 99})
    page.get_by_role("button", name="Go to the first page").click(timeout=180_000)
    everything = expect_idioms()
    page.get_by_label("With the word").fill("red")
    page.keyboard.press("Enter")
    assert len(expect_idioms(contains="red")) < len(everything)
    for label, name, output in (
        ("Download CSV", "idioms.csv", "csv"),
        ("Synonyms file", "synonyms.txt", "synonyms"),
    ):
        assert downloaded(page, label) == (name, asked(contains="red", output=output).content)
    page.get_by_label("With the word").fill("zzyzx")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Clear the filters").click()
    expect_idioms()
    page.get_by_label("Pattern").select_option("verb-object")
    first, *_ = expect_idioms(pattern="verb-object")
    page.reload()
    expect_idioms(pattern="verb-object")
    expect(page.get_by_label("Pattern")).to_have_value("verb-object")
    listed(page).first.click()
    expect(page.locator(EXPLAINED)).to_have_text(first)


def test_a_list_is_read_as_saved_and_downloaded_safe_for_spreadsheets(visit, server):
    phrases = ["red tape", '=1+1 "café", <b>tape', "tape", "red car"]
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([("id", "phrase"), *enumerate(phrases)])
    page = visit("#list")
    upload(page, "<i>terms.csv", saved.getvalue().encode("utf-16"))
    expect(listed(page)).to_have_text(phrases)
    expect(page.get_by_role("heading", name="4 rows from <i>terms.csv")).to_be_visible()
    rows = page.get_by_role("table", name="Scores").locator("tbody tr")
    expect(rows.nth(2)).to_contain_text("Only one word")
    score = server.score(phrase="red car").json()["results"][0]["score"]
    expect(rows.nth(3).locator(".value")).to_have_text(f"{score:.2f}")
    name, content = downloaded(page, "Download CSV")
    assert name.endswith("terms-scores.csv")
    wanted = server.http.post("/compositionality?output=csv", json={"phrases": phrases})
    assert content == wanted.text.encode("utf-8-sig")
    assert b"\r\n\"'=1+1" in content


def test_a_doubt_about_a_workbook_is_settled_on_the_page(visit):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["red tape"])
    book.create_sheet("Cars").append(["red car"])
    book.save(saved)
    page = visit("#list")
    upload(page, "terms.xlsx", saved.getvalue())
    expect(page.get_by_role("alert")).to_contain_text("Choose one with “Sheet” under Options")
    page.get_by_role("textbox", name="Sheet").fill("Cars")
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_text(["red car"])


def test_a_long_dropped_list_comes_in_pages(visit):
    phrases = [f"red car{'s' * (n % 2)}" for n in range(51)] + ["red tape"]
    page = visit("#list")
    dropped = page.evaluate_handle(
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'a.txt')); return d }",
        "\n".join(phrases),
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(listed(page)).to_have_text(phrases[:50])
    page.get_by_role("button", name="Next").click()
    expect(listed(page)).to_have_text(phrases[50:])
    expect(listed(page).first).to_be_focused()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    rows = csv.DictReader(io.StringIO(downloaded(page, "Download CSV")[1].decode()))
    assert [row["phrase"] for row in rows] == phrases


@pytest.mark.parametrize(
    ("content", "advice"),
    [(b"", "no phrases|empty"), (b"red tape\n" * 5001, "Split them"), (b"x" * 2**22, "smaller")],
    ids=["empty", "too many", "too large"],
)
def test_an_unusable_list_says_what_to_do(visit, content, advice):
    page = visit("#list")
    upload(page, "terms.txt", content)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(advice))
