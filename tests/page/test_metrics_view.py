"""The Phrases view says what the metrics and the verdict mean, and no more."""

from playwright.sync_api import expect


def test_each_metric_is_scaled_and_explained_as_the_preset_computes_it(visit, server):
    page = visit("#phrases", {"q": "red car"})
    page.get_by_text("Every metric, and").click()
    row = page.get_by_role("table", name="All metrics").get_by_role("row", name="hamming")
    scaled = server.score(phrase="red car").json()["results"][0]["metrics"]["hamming"]["scaled"]
    expect(row.locator(".meter .value")).to_have_text(f"{scaled:.2f}")
    expect(row).to_contain_text("Number of terms of the longer list")
    expect(page.get_by_text("The paper is Christina Lioma")).to_be_visible()
    page = visit()
    page.get_by_role("link", name="to the letter").click()
    expect(page.get_by_label("Lists from")).to_have_value("paper")
    page.get_by_text("Every metric, and").click()
    row = page.get_by_role("table", name="All metrics").get_by_role("row", name="hamming")
    expect(row).to_contain_text("Number of ranks")
    expect(row.locator(".meter")).to_have_count(0)


def test_a_listed_idiom_that_the_corpus_lacks(visit):
    page = visit("#phrases", {"q": "black market"})
    expect(page.locator(".lists .notice")).to_contain_text("no word to swap")
    expect(page.get_by_role("button", name="Swap")).to_have_count(0)
    expect(page.locator(".verdict")).to_contain_text("Plainly (verb): run")
    for words in ("Check the spelling", "little evidence", "plenty of evidence"):
        expect(page.locator("main")).not_to_contain_text(words)


def test_a_misspelt_idiom_is_named(visit):
    verdict = visit("#phrases", {"q": "under the wether"}).locator(".verdict")
    expect(verdict).to_contain_text('Did you mean "under the weather"?')


def test_a_comma_parts_no_listed_phrase(visit):
    page = visit()
    field = page.get_by_role("textbox", name="Phrases")
    field.fill("red car, easy come, easy go, red tape")
    field.press("Enter")
    expect(page.locator(".scale .phrase")).to_have_text(
        ["red car", "easy come, easy go", "red tape"]
    )
