"""The figures on the page are the service's, and each is drawn where its value says."""

import math
import re

import pytest
from playwright.sync_api import expect

VERDICTS = {"idiomatic": "Idiomatic", "partly_literal": "Partly literal", "literal": "Literal"}


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def share(mark, track):
    """How far along the track the middle of the mark is drawn."""
    mark, track = mark.bounding_box(), track.bounding_box()
    return (mark["x"] + mark["width"] / 2 - track["x"]) / track["width"]


def explained(server, phrase, preset="phrase", **settings):
    return server.score(phrase=phrase, explain=True, preset=preset, **settings).json()["results"][0]


def expect_metrics(page, result):
    lists = result["evidence"]["ranked_lists"]["perturbations"]
    table = page.get_by_role("table", name="Ranked-list metrics")
    scaled = ["Scaled"] * (result["metrics"]["cosrank"]["scaled"] is not None)
    expect(table.locator("thead th")).to_have_text(
        ["Metric", *scaled, "Mean", *(p["phrase"] for p in lists)]
    )
    rows = table.locator("tbody tr").all()
    assert len(rows) == 7
    for row in rows:
        name = row.locator("code").inner_text()
        wanted = [result["metrics"][name]["value"], *(p["metrics"][name] for p in lists)]
        shown = [number(text) for text in row.locator("td").all_inner_texts()]
        if scaled:
            assert shown.pop(0) == pytest.approx(result["metrics"][name]["scaled"], abs=0.0051)
        assert shown == pytest.approx(wanted, rel=1e-3)


def test_quotes_keep_a_phrase_with_a_comma_whole(visit):
    page = visit()
    field = page.get_by_role("textbox", name="Phrases")
    field.fill('1,000 cuts, "lock, stock and barrel" ,red tape')
    field.press("Enter")
    expect(field).to_have_value('1,000 cuts, "lock, stock and barrel", red tape')
    expect(page.locator(".scale .phrase")).to_have_count(3)


def test_phrases_stand_on_one_scale(visit, server):
    page = visit()
    page.get_by_role("textbox", name="Phrases").fill("red tape, red car; red tape, tape")
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".scale .phrase")).to_have_text(["red tape", "red car", "tape"])
    *results, refused = server.score(phrases=["red tape", "red car", "tape"]).json()["results"]
    for row, result in zip(page.locator(".scale label").all(), results, strict=True):
        drawn = share(row.locator(".pin"), row.locator(".track"))
        assert drawn == pytest.approx(result["score"], abs=0.005)
        expect(row.locator(".value")).to_have_text(f"{result['score']:.2f}")
        expect(row.locator(".badge")).to_have_text(VERDICTS[result["label"]])
        expect(row).to_contain_text(f"{result['confidence']} confidence")
    expect(page.locator(".refused")).to_contain_text(refused["error"]["message"])
    expect(page.get_by_text("describes the phrase in general")).to_be_visible()


def test_the_verdict_shows_each_word_and_each_contribution(visit, server):
    result = explained(server, "kick the bucket")
    verdict = visit("#phrases", {"q": "kick the bucket"}).get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text(f"{VERDICTS[result['label']]}.")
    expect(verdict).to_contain_text(f"{result['confidence'].title()} confidence.")
    kick, _, bucket = (word["literalness"] for word in result["words"])
    expect(verdict.locator(".words li")).to_have_text(
        [f"kick{kick:.2f}", "thenot rated", f"bucket{bucket:.2f}"]
    )
    parts = sorted(result["evidence"]["contributions"], key=lambda part: -abs(part["value"]))
    rows = verdict.locator(".why li:not(.total)").all()
    *terms, total = map(number, verdict.locator(".why .value").all_inner_texts())
    assert sum(terms) == pytest.approx(total)
    meanings = [meaning for entry in result["entries"] for meaning in entry["meanings"]]
    assert len(meanings) > 1
    expect(verdict.locator(".definition li")).to_have_text(meanings)
    longest = rows[0].locator(".push").bounding_box()["width"]
    assert longest > 10
    for row, part in zip(rows, parts, strict=True):
        expect(row).to_contain_text(part["description"])
        assert number(row.locator(".value").inner_text()) == pytest.approx(part["value"], abs=0.016)
        bar, balance = row.locator(".push"), row.locator(".balance")
        reach = 2 * (share(bar, balance) - 0.5) * balance.bounding_box()["width"]
        assert reach == pytest.approx(longest * part["value"] / abs(parts[0]["value"]), abs=1)


def test_corpus_text_is_marked_by_code_point_and_is_never_markup(visit):
    examples = visit("#phrases", {"q": "paper tiger"}).get_by_role("region", name="In the corpus")
    quote = examples.locator("blockquote")
    expect(quote).to_contain_text("The 😀😀 <img src=x onerror=alert(1)> café sold a paper tiger &")
    expect(quote.locator("*")).to_have_text(["paper tiger"])


def test_a_typed_phrase_is_never_markup(visit):
    phrase = "<img src=x onerror=alert(1)> <i>red"
    page = visit("#phrases", {"q": [phrase, "<hr>"], "sub": "red:<u>"})
    expect(page.locator(".scale .phrase")).to_have_text([phrase, "<hr>"])
    expect(page.locator(".verdict h2")).to_have_text(phrase)
    expect(page.locator("main").locator("img, i, hr, u")).to_have_count(0)


def test_lins_intervals_are_drawn_to_their_ruler(visit, server):
    lin = explained(server, "grey hat")["evidence"]["lin"]
    wanted = [lin["collocation"], *lin["substitutes"]]
    assert len(wanted) > 1
    table = visit("#phrases", {"q": "grey hat"}).get_by_role("table", name="Lin’s intervals")
    expect(table.locator("tbody th .phrase")).to_have_text([row["phrase"] for row in wanted])
    expect(table.page.get_by_text("Lin’s table below tries other words")).to_be_visible()
    ticks = table.locator(".ruler span").all()
    (low, left), (high, right) = (
        (number(tick.inner_text()), (box := tick.bounding_box())["x"] + box["width"] / 2)
        for tick in (ticks[0], ticks[-1])
    )

    def value(x):
        return pytest.approx(low + (high - low) * (x - left) / (right - left), abs=0.03)

    for row, figures in zip(table.locator("tbody tr").all(), wanted, strict=True):
        line, point = row.locator(".whisker").bounding_box(), row.locator(".point").bounding_box()
        assert value(point["x"] + point["width"] / 2) == figures["mutual_information"]
        assert value(line["x"] + line["width"]) == figures["upper"]
        assert value(line["x"]) == (low if figures["lower"] is None else figures["lower"])
        expect(row.locator(".range")).to_contain_text(
            f"to {figures['upper']:.2f}".replace("-", "−")
        )
        overlaps = {None: "", True: "Yes", False: "No"}[figures["overlaps"]]
        expect(row.locator("td").last).to_have_text(overlaps)


def test_the_terms_and_the_papers_curves_are_the_ranked_lists(visit, server):
    result = explained(server, "red car")
    page = visit("#phrases", {"q": "red car"})
    expect_metrics(page, result)
    lists = result["evidence"]["ranked_lists"]
    assert lists["shared"]
    for name, field in (
        ("Shared", "shared"),
        ("Only around the phrase", "phrase_only"),
        ("Only around its variants", "perturbations_only"),
    ):
        shown = page.get_by_role("list", name=name).get_by_role("listitem")
        expect(shown).to_have_text([each["term"] for each in lists[field][:8]])
    page.get_by_label("Lists from").select_option("paper")
    expect(page.locator(".curves")).to_be_visible()
    expect(page.get_by_label("Lists from")).to_be_focused()
    result = explained(server, "red car", "paper")
    expect_metrics(page, result)
    lists = result["evidence"]["ranked_lists"]
    drawn = []
    curves = page.locator("polyline").all()
    for curve, ranked in zip(curves, [lists["original"], *lists["perturbations"]], strict=True):
        heights = [float(point.split(",")[1]) for point in curve.get_attribute("points").split()]
        drawn += zip([math.log(w) for w in ranked["weights"] if w > 0], heights, strict=True)
    (least, bottom), (most, top) = min(drawn), max(drawn)
    assert 0 <= top < bottom <= 1000
    for weight, height in drawn:
        wanted = bottom + (top - bottom) * (weight - least) / (most - least)
        assert height == pytest.approx(wanted, abs=0.2)


def test_a_substitute_changes_in_place(visit, server):
    page = visit("#phrases", {"q": "red car"})
    field = page.get_by_label("Substitute for red")
    field.fill("two words")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("must have one word on each side")
    assert "sub=" not in page.url
    field.fill("yellow")
    field.press("Enter")
    expect_metrics(page, explained(server, "red car", substitutes={"red": "yellow"}))
    expect(field).to_be_focused()
    expect(page.get_by_role("alert")).to_have_count(0)
    field.fill("zzyzx")
    field.press("Enter")
    expect(
        page.get_by_text('The corpus lacks "zzyzx", so that swap is left out. Try another.')
    ).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    expect_metrics(page, explained(server, "red car"))
    assert "sub=" not in page.url


def test_no_substitute_is_dropped_by_another_swap_or_by_a_new_phrase(visit):
    page = visit("#phrases", {"q": "red car"})
    page.get_by_label("Substitute for red").fill("yellow")
    page.get_by_label("Substitute for car").fill("truck")
    page.keyboard.press("Enter")
    swapped = ["Metric", "Scaled", "Mean", "yellow car", "red truck"]
    expect(page.locator(".lists thead th")).to_have_text(swapped)
    page.get_by_role("textbox", name="Phrases").fill("red car, wooden table")
    page.keyboard.press("Enter")
    expect(page.locator(".scale .phrase")).to_have_count(2)
    page.set_viewport_size({"width": 390, "height": 700})
    mean = page.get_by_role("columnheader", name="Mean", exact=True).bounding_box()
    assert mean["x"] + mean["width"] < 390
    expect(page.locator(".lists thead th")).to_have_text(swapped)


def test_a_variant_joins_the_comparison_in_sight(visit):
    page = visit(
        "#phrases", {"q": ["grey hat", "red tape"]}, viewport={"width": 390, "height": 700}
    )
    chip = page.locator("a.chip").first
    variant = chip.inner_text().rpartition(" ")[0]
    chip.click()
    expect(page.locator(".scale .phrase")).to_have_text(["grey hat", "red tape", variant])
    expect(page.locator(".scale .phrase").last).to_be_in_viewport()
    expect(page.locator(".verdict h2")).to_have_text(variant)
    expect(page.locator(".verdict")).not_to_contain_text("Not in the corpus")
    expect(page.locator(".narrow").first).to_be_visible()


def test_a_common_phrase_is_not_taken_for_a_misspelling(visit):
    page = visit("#phrases", {"q": "of the"})
    expect(page.locator(".verdict")).to_contain_text("occurrences")
    expect(page.get_by_text("Check the spelling")).to_have_count(0)


def test_a_copied_link_shows_the_same_to_another_browser(visit, server):
    permissions = ["clipboard-read", "clipboard-write"]
    page = visit("#phrases", {"q": ["café & 100% #1", "red car"]}, permissions=permissions)
    page.get_by_role("radio", name="red car").check()
    page.get_by_label("Substitute for red").fill("yellow")
    page.keyboard.press("Enter")
    expect(page.locator(".lists thead")).to_contain_text("yellow car")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Link copied")).to_be_visible()
    other = visit(page.evaluate("navigator.clipboard.readText()").removeprefix(f"{server.url}/"))
    expect(other.locator(".scale .phrase")).to_have_text(["café & 100% #1", "red car"])
    expect(other.locator(".details")).to_have_text(
        page.locator(".details").text_content().replace("The lists and metrics are updated.", "")
    )


def test_without_a_clipboard_the_link_is_offered_to_copy(visit):
    page = visit("#phrases", {"q": "red car"})
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_label("Link to copy")).to_have_value(page.url)


def test_back_and_the_tabs_return_to_earlier_results(visit):
    page = visit()
    page.get_by_role("link", name="Same word").click()
    shown = page.locator(".verdict h2")
    page.locator(".scale").get_by_text("red car", exact=True).click()
    page.get_by_role("textbox", name="Phrases").fill("wooden table")
    page.keyboard.press("Enter")
    expect(shown).to_have_text("wooden table")
    page.go_back()
    expect(shown).to_have_text("red car")
    page.get_by_role("link", name="List", exact=True).click()
    expect(shown).to_be_hidden()
    page.get_by_role("link", name="Phrases").click()
    expect(shown).to_be_visible()
    expect(page).to_have_url(re.compile(r"show=red\+car$"))


def test_a_pasted_column_becomes_several_phrases(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "red tape\r\nred car\r\n")
    field = page.get_by_role("textbox", name="Phrases")
    field.press("ControlOrMeta+v")
    expect(field).to_have_value("red tape, red car")


def test_a_phrase_without_evidence_says_what_to_do(visit):
    page = visit("#phrases", {"q": ["zzyzx qwxz", "constructor prototype"]})
    expect(page.locator(".verdict")).to_contain_text("Check the spelling")
    expect(page.locator(".lists .notice")).to_contain_text("corpus")
    expect(page.locator("main")).not_to_contain_text(re.compile(r"NaN|undefined|null|\[object"))
