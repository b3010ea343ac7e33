"""Applying, undoing and copying replacements in the Text view."""

from playwright.sync_api import expect

from tests.page.test_no_corpus import server  # noqa: F401

MARKS = ".prose mark"
TEXT = (
    "😀😀 She mended fences with her sister. The exam was a piece of cake. We kept close tabs on "
    "the budget.\n\nThey called the big meeting off."
)


def test_a_click_replaces_and_the_other_marks_keep_their_places(visit, server):  # noqa: F811
    spans = server.http.post("/annotate", json={"text": TEXT}).json()["spans"]
    page = visit("#text", {"text": TEXT}, permissions=["clipboard-read", "clipboard-write"])
    rest = ["kept", "tabs on", "called", "off"]
    expect(page.locator(MARKS)).to_have_text(["mended fences", "piece of cake", *rest])
    notes, copy = page.locator(".notes li"), page.get_by_role("button", name="Copy the mended text")
    assert spans[-1]["examples"]
    for at, span in enumerate(spans):
        for said in (*span["examples"], *span["other_meanings"]):
            expect(notes.nth(at)).to_contain_text(said)
    expect(copy).to_be_hidden()

    notes.nth(0).get_by_role("button", name="Replace with “made peace”").click()
    expect(page.locator(MARKS)).to_have_text(["piece of cake", *rest])
    notes.nth(1).get_by_role("button", name="Replace with “an easy task”").click()
    easy = TEXT.replace("a piece of cake", "an easy task")
    both = easy.replace("mended fences", "made peace")
    assert page.locator(".prose").all_text_contents() == both.split("\n\n")
    expect(page.locator(MARKS)).to_have_text(rest)

    notes.nth(0).get_by_role("button", name="Undo").click()
    expect(page.locator(MARKS)).to_have_text(["mended fences", *rest])
    # Another choice of kinds loses no edit.
    page.get_by_label("Phrasal verbs").uncheck()
    expect(page.locator(MARKS)).to_have_text(["mended fences", "kept", "tabs on"])
    copy.click()
    expect(page.get_by_text("Text copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == easy
    expect(page.get_by_label("Your text")).to_have_value(TEXT)


def test_the_phrases_view_shows_an_entrys_examples(visit, server):  # noqa: F811
    entries = server.score(phrase="piece of cake").json()["results"][0]["entries"]
    examples = [example["text"] for entry in entries for example in entry["examples"]]
    assert examples
    page = visit("#phrases", {"q": "piece of cake"})
    expect(page.locator(".definition .instance")).to_have_count(len(examples))
    assert sorted(page.locator(".definition .instance").all_text_contents()) == sorted(examples)
