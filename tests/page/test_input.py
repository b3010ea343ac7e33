"""What the user has put in is kept, and a refusal names the page's own controls."""

import csv
import io
import random
import re
import zipfile

import pytest
from playwright.sync_api import expect

from compositionality.discovery import synonyms_file
from compositionality.formats.prose import FORMATS
from compositionality.results import Idiom
from tests.page.actions import downloaded, upload

BUCKET = "Nobody expected him to kick the bucket."
GERMAN = "Der alte Mann hat gestern seinen Schlüssel verloren und konnte die Tür nicht öffnen."
MARKS = ".prose mark"


def word_file(*paragraphs, picture=b""):
    body = "".join(f"<p><r><t>{text}</t></r></p>" for text in paragraphs)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("word/document.xml", f"<document><body>{body}</body></document>")
        archive.writestr("word/media/photo.jpg", picture)
    return content.getvalue()


def test_no_upload_costs_the_draft(visit):
    page, draft = visit("#text"), "My draft is stuck in red tape."
    box = page.get_by_label("Your text")
    box.fill(draft)
    upload(page, "a.png", b"\x89PNG\r\n\x1a\n", "Upload a file")
    expect(page.get_by_role("alert")).to_contain_text("a picture")
    expect(box).to_have_value(draft)
    upload(page, "a.txt", BUCKET.encode(), "Upload a file")
    expect(page.locator(MARKS)).to_have_text(["kick the bucket"])
    with page.expect_response(re.compile("annotate/file.*literal=true")):
        page.get_by_label("Show literal uses").check()
    expect(box).to_have_value(draft)
    page.get_by_role("button", name="Mark idioms").click()
    expect(page.locator(MARKS)).to_have_text(["red tape"])


def test_a_wrong_file_leaves_the_scored_list(visit):
    page = visit("#list")
    rows = page.locator("#list-view tbody th .phrase")
    upload(page, "terms.txt", b"red tape\nred car")
    expect(rows).to_have_text(["red tape", "red car"])
    upload(page, "a.png", b"\x89PNG\r\n\x1a\n")
    expect(page.get_by_role("alert")).to_contain_text("a picture")
    expect(rows).to_have_text(["red tape", "red car"])
    page.reload()
    assert b"red car" in downloaded(page, "Download CSV")[1]


def test_a_kind_unticked_during_the_first_wait_is_filtered(visit):
    page = visit("#text")
    page.route("**/annotate", lambda route: None, times=1)
    page.get_by_label("Your text").fill(BUCKET)
    with page.expect_request("**/annotate"):
        page.get_by_role("button", name="Mark idioms").click()
    page.get_by_role("checkbox", name="Idioms").uncheck()
    expect(page.get_by_role("heading", name="No idioms found")).to_be_visible()


def test_on_a_phone_the_result_comes_into_view(visit):
    page = visit("#text", viewport={"width": 360, "height": 640})
    page.get_by_label("Your text").fill(BUCKET)
    page.get_by_label("Your text").press("Control+Enter")
    expect(page.locator(MARKS)).to_be_in_viewport()


def test_a_phrase_that_is_always_marked_is_not_shown_as_literal(visit):
    text = "She ate a piece of cake with a fork in the red car."
    page = visit("#text", {"text": text, "allow": "Piece of cake, red car", "literal": "true"})
    expect(page.get_by_role("heading", name="2 phrases marked", exact=True)).to_be_visible()
    expect(page.get_by_text("You asked to mark it")).to_have_count(2)
    expect(page.locator("mark.literal, .of-literal")).to_have_count(0)


def test_a_word_file_has_paragraphs_and_a_limit_that_is_named(visit):
    page = visit("#text")
    upload(page, "a.docx", word_file("Title", BUCKET), "Upload a file")
    expect(page.locator(".reading .hint").first).to_have_text("Paragraph 2")
    (row,) = csv.DictReader(io.StringIO(downloaded(page, "Download CSV")[1].decode()))
    assert (row["paragraph"], row["passage"]) == ("2", BUCKET)
    photo = random.Random(0).randbytes(3 * 2**20)
    upload(page, "a.docx", word_file(BUCKET, picture=photo), "Upload a file")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("2 MB.*without its pictures"))


def test_a_refusal_of_a_language_or_a_format_is_settled_on_the_page(visit):
    page = visit("#text", {"text": GERMAN})
    expect(page.get_by_role("alert")).to_contain_text("choose English as “Language”")
    page.get_by_role("combobox", name="Language").select_option("en")
    expect(page.get_by_role("heading", name="No idioms found")).to_be_visible()
    upload(page, "a.json", BUCKET.encode(), "Upload a file")
    expect(page.get_by_role("alert")).to_contain_text("choose another “File format” under Options")
    formats = page.get_by_role("combobox", name="File format")
    assert formats.evaluate("field => [...field].map((o) => o.value)") == ["", *FORMATS]
    formats.select_option("text")
    expect(page.locator(MARKS)).to_have_text(["kick the bucket"])


@pytest.mark.parametrize(
    ("view", "query", "message"),
    [
        ("#text", {"text": "a", "threshold": 2}, "“Mark scores below” under Options must be at"),
        ("#text", {"text": "a", "deny": "a" * 201}, "Each entry of “Never mark” under Options"),
        (
            "#text",
            {"text": "a", "kinds": ["idiom", "slang"]},
            "Each entry of “Kinds to mark” must be",
        ),
        ("#idioms", {"word": "a" * 201}, "“With the word” must have at most 200 characters."),
        ("#idioms", {"min_count": "x"}, "“Fewest occurrences” under More filters must be a whole"),
        ("#concordance", {"phrase": "a", "sort": "up"}, "“Sort by” must be"),
        (
            "#concordance",
            {"phrase": "a", "sort": "literalness", "sample": 3000},
            "2,000 uses judged. Put that number or less in “Random sample of”",
        ),
    ],
    ids=range(7),
)
def test_a_refusal_names_the_pages_control(visit, view, query, message):
    expect(visit(view, query).get_by_role("alert")).to_contain_text(message)


def test_ignoring_the_dictionaries_claims_nothing_about_them(visit):
    page = visit("#idioms", {"unlisted": "true", "literal": "true"})
    expect(page.get_by_text("in no dictionary").first).to_be_visible(timeout=180_000)
    page.get_by_text("More filters").click()
    page.get_by_label("Ignore the dictionaries").check()
    expect(page.get_by_label("Only phrases that no dictionary lists")).not_to_be_checked()
    expect(page.get_by_text("in no dictionary")).to_have_count(0, timeout=180_000)
    expect(page.locator("#idioms-view tbody tr").first).to_be_visible()


def test_the_page_names_the_rows_that_the_synonyms_file_has_no_rule_for(visit):
    # The small corpus lists no name, so the file is that of another list.
    rows = [
        Idiom(p, 0.2, 9, 5, "adjective-noun", p == "Big Apple", [])
        for p in ("Big Apple", "red tape")
    ]
    page = visit("#idioms")
    page.route(re.compile("output=synonyms"), lambda route: route.fulfill(body=synonyms_file(rows)))
    expect(page.get_by_role("button", name="Synonyms file")).to_be_visible(timeout=180_000)
    downloaded(page, "Synonyms file")
    expect(page.get_by_text("The file has no rule for Big Apple (a name).")).to_be_visible()
