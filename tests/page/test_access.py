"""Keyboards, phones, both colour schemes, axe-core's rules, and the API's documentation."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# The least WCAG contrast of any visible text with what lies behind it, and the page's luminance.
CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) =>
    node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : ["white"];
  const ratios = [...document.querySelectorAll("body *")]
    .filter((node) => node.checkVisibility())
    .filter((node) => [...node.childNodes].some((child) => child.data?.trim()))
    .map((node) => luminance([getComputedStyle(node).color]) / luminance(behind(node)));
  return [Math.min(...ratios.map((r) => Math.max(r, 1 / r))), luminance(behind(document.body))];
}"""


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("node => node === document.activeElement"):
            expect(target).to_have_css("outline-style", "solid")
            return
    pytest.fail(f"Tab does not reach {target}")


def tour(page):
    """Fills each view with results and opens all that is folded, pausing at each."""
    url = page.url
    long = "Donaudampfschifffahrtsgesellschaftskapitän" * 3
    file = {"name": f"{long}.txt", "mimeType": "text/plain", "buffer": f"red car\n{long}".encode()}
    yield "start"
    for address, result in (
        (f"phrases?q=red+car&q=red+tape&q={long}+tape&q=tape", ".verdict"),
        (f"phrases?q=the+{long}+kicked+the+red+bucket", f".verdict:has-text('{long}')"),
        (
            f"text?text=red+tape+{long}.+I+ate+a+piece+of+cake.&allow=red+tape&literal=true",
            ".prose",
        ),
        ("concordance?phrase=red+tape&literalness=true", ".concordance"),
        ("idioms", "#idioms-view table"),
        ("list", "#list-view table"),
    ):
        page.goto(f"{url}#{address}")
        if address == "list":
            page.get_by_label("Choose a file").set_input_files(file)
        expect(page.locator(result)).to_be_visible(timeout=180_000)
        page.locator("details").evaluate_all("all => all.forEach((one) => (one.open = true))")
        yield address


def test_the_keyboard_alone_is_enough(visit):
    page = visit()
    tab_to(page, page.get_by_role("link", name="Skip to the content"))
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("red tape, red car\n")
    tab_to(page, page.get_by_role("radio", name="red tape"))
    page.keyboard.press("ArrowDown")
    expect(page.locator(".verdict h2")).to_have_text("red car")
    tab_to(page, page.get_by_label("Substitute for red"))
    page.keyboard.type("yellow\n")
    expect(page.locator(".lists thead")).to_contain_text("yellow car")
    tab_to(page, page.get_by_role("link", name="Text", exact=True))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Try a sample"))
    page.keyboard.press("Space")
    expect(page.locator(".prose").first).to_contain_text("red tape")
    tab_to(page, page.get_by_role("link", name="List", exact=True))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_label("Choose a file"))


@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 900)])
def test_every_view_fits_the_screen_is_legible_and_passes_axe(visit, scheme, width):
    page = visit(color_scheme=scheme, viewport={"width": width, "height": 700})
    for stop in tour(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= width, stop
        contrast, ground = page.evaluate(CONTRAST)
        assert contrast >= 4.5, stop
        assert (ground < 0.2) == (scheme == "dark")
        found = Axe().run(page).response["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == [], stop


def test_the_documentation_renders_and_runs_an_example(visit):
    page = visit("docs")
    page.get_by_text("Score phrases").click()
    expect(page.locator("textarea.body-param__text")).to_contain_text("red tape")
    with page.expect_response("**/compositionality") as answered:
        page.get_by_role("button", name="Execute").click()
    assert answered.value.json()["results"][0]["frequency"] > 0
    expect(page.locator(".live-responses-table")).to_contain_text('"phrase": "red tape"')
