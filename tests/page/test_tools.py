"""Browsing the corpus's idioms, and scoring a list."""

import csv
import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from app.exports import to_csv
from tests.page.actions import downloaded, upload

EXPLAINED = ".verdict h2"


def listed(page):
    return page.locator("section:not([hidden]) > .output tbody th .phrase")


def test_idioms_are_awaited_filtered_and_downloaded(visit, server):
    def asked(**query):
        return server.http.get("/idioms", params={"literal": False} | query)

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
    page.go_back()
    page.locator("#idioms-view td.number a").first.click()
    expect(page.get_by_label("Phrase or word")).to_have_value(first)

    page.goto(f"{server.url}/#idioms")
    assert expect_idioms() == everything
    expect(
        page.get_by_text(f"cut off at a score of {asked().json()['cut_off']:.2f}")
    ).to_be_visible()
    expect(page.locator("#idioms-view .badge.literal")).to_have_count(0)
    page.get_by_label("Keep literal phrases").check()
    expect_idioms(literal=True)
    page.get_by_label("Only phrases that no dictionary lists").check()
    assert "kick the bucket" in set(everything) - set(expect_idioms(literal=True, unlisted=True))
    page.get_by_label("Only phrases that no dictionary lists").uncheck()
    page.get_by_label("Keep literal phrases").uncheck()
    page.get_by_role("combobox", name="List").select_option("terms")
    expect(page.get_by_role("heading", name=re.compile(r"\d+ terms"))).to_be_visible(
        timeout=180_000
    )
    expect_idioms(literal=True, method="terms")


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
    wanted = server.http.post(
        "/compositionality?output=csv", json={"phrases": phrases, "preset": "phrase"}
    )
    header, *scored = csv.reader(io.StringIO(wanted.text))
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [
        ["id", *header],
        *([str(number), *row] for number, row in enumerate(scored)),
    ]
    assert b",\"'=1+1" in content
    expect(page.get_by_text("read from the column “phrase”")).to_be_visible()


def test_the_page_guards_a_cell_as_the_service_does(visit):
    cells = ["=1+1", "@a", "red;=1+1 tape", 'say "no", twice', "a=b", "＝1", "x\t+y", "- a", -1.5]
    script = "async (cells) => (await import('./static/files.js')).writeCsv([cells])"
    assert visit().evaluate(script, cells) == to_csv([cells]).decode()


def test_a_list_outlasts_a_reload_and_gives_way_to_its_edited_file(visit, tmp_path):
    file, page = tmp_path / "terms.csv", visit("#list")
    file.write_text("phrase,other\nred tape,blue car\n")
    page.locator("#list-view summary").click()
    page.get_by_role("textbox", name="Column").fill("other")
    page.get_by_label("Choose a file").set_input_files(file)
    expect(listed(page)).to_have_text(["blue car"])
    file.write_text("phrase,other\nred tape,green car\n")
    page.get_by_label("Choose a file").set_input_files(file)
    expect(listed(page)).to_have_text(["green car"])
    upload(page, "next.csv", b"phrase,other\nred car,hot day\n")
    expect(listed(page)).to_have_text(["red car"])
    page.get_by_role("link", name="API").click()
    page.get_by_role("link", name="Back to the page").click()
    page.get_by_role("link", name="List", exact=True).click()
    expect(listed(page)).to_have_text(["red car"])
    page.reload()
    assert b"hot day,red car," in downloaded(page, "Download CSV")[1]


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
    [
        (b"", "no phrases|empty"),
        (b"red tape\n" * 5001, "Split"),
        (b"x" * 2**22, "smaller"),
        (b"%PDF-1.7" * 2**19, "a PDF file"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
    ],
    ids=["empty", "too many", "too large", "large PDF", "PNG"],
)
def test_an_unusable_list_says_what_to_do(visit, content, advice):
    page = visit("#list")
    upload(page, "terms.txt", content)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(advice))
