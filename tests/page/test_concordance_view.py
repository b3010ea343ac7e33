"""The concordance on the page is the service's."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.actions import downloaded


def expect_lines(page, server, **query):
    answer = server.http.get("/concordance", params=query).json()
    assert answer["results"]
    wanted = [line["left"] + line["text"] + line["right"] for line in answer["results"]]
    expect(page.locator(".concordance p")).to_have_text(wanted)
    return answer


def test_a_phrase_links_to_its_uses_which_are_sorted_sampled_and_downloaded(visit, server):
    page, phrase = visit("#phrases", {"q": "red car"}), "red car"
    page.locator(".scale").get_by_role("link", name=re.compile(r"\d+ uses")).click()
    answer = expect_lines(page, server, phrase=phrase)
    boxes = [mark.bounding_box() for mark in page.locator(".concordance mark").all()[:8]]
    middles = [box["x"] + box["width"] / 2 for box in boxes]
    assert middles == pytest.approx([middles[0]] * len(middles), abs=1)
    profile = page.get_by_role("region", name="All uses together")
    expect(profile).to_contain_text(f"In {answer['spread']['documents']} of 77 documents")
    expect(profile).to_contain_text(answer["collocates"][0]["word"])

    profile.get_by_role("link", name="red cars").click()
    page.get_by_label("Sort by").select_option("right")
    query = {"phrase": phrase, "form": "red cars", "sort": "right"}
    assert expect_lines(page, server, **query)["total"] < answer["total"]
    page.get_by_label("Random sample of").fill("3")
    page.keyboard.press("Enter")
    page.reload()
    expect_lines(page, server, **query, sample=3)
    expect(page.get_by_role("heading", name=f"3 of {answer['total']} uses")).to_be_visible()
    wanted = server.http.get("/concordance", params=query | {"sample": 3, "output": "csv"})
    assert downloaded(page, "Download CSV") == ("concordance.csv", wanted.content)


def test_a_single_word_comes_in_pages(visit, server):
    page = visit("#concordance", {"phrase": "hat"})
    page.get_by_role("button", name="Next").click()
    expect_lines(page, server, phrase="hat", offset=50)
    page.get_by_label("Phrase or word").fill("zzyzx")
    page.keyboard.press("Enter")
    expect(page.locator("#concordance-view .notice")).to_contain_text("never uses “zzyzx”")


def test_uses_are_judged_on_request_and_are_never_markup(visit, server):
    page = visit("#concordance", {"phrase": "paper tiger", "context": 40})
    page.get_by_label("Judge how literal").check()
    (line,) = expect_lines(page, server, phrase="paper tiger", context=40, literalness=True)[
        "results"
    ]
    expect(page.locator(".concordance .badge")).to_contain_text(f"{line['literalness']:.2f}")
    expect(page.locator(".concordance").locator("img, b")).to_have_count(0)
    page.get_by_role("combobox", name="Keep").select_option(
        {"literal": "idiomatic"}.get(line["label"], "literal")
    )
    expect(page.get_by_text("No use passes these filters")).to_be_visible()
