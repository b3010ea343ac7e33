"""Waiting, failing and asking for a key. The browser stands in for a slow or broken network."""

import pytest
from playwright.sync_api import expect

KEY = "sesame-42"
SCORING = "**/compositionality*"


def ask(page, phrases):
    page.get_by_role("textbox", name="Phrases").fill(phrases)
    page.keyboard.press("Enter")


def unavailable(code):
    body = {"error": {"code": code, "message": "Not now."}}
    return lambda route: route.fulfill(status=503, json=body, headers={"Retry-After": "1"})


@pytest.fixture(scope="module")
def locked(serve):
    with serve("--api-key", KEY, "--no-examples") as server:
        yield server


def test_asking_for_nothing_or_too_much_says_what_to_do(visit):
    page = visit("#nowhere?%")
    ask(page, " , ")
    expect(page.get_by_text("Type a phrase of two to ten words")).to_be_visible()
    ask(page, ",".join(f"red {n}" for n in range(11)))
    expect(page.get_by_role("alert")).to_contain_text("upload them under List")
    page.get_by_role("link", name="Text").click()
    page.get_by_role("button", name="Mark idioms").click()
    expect(page.get_by_text("Paste a text into the box first")).to_be_visible()


def test_a_slow_answer_is_announced_and_gives_way_to_a_newer_question(visit):
    page, held = visit(), []
    page.route(SCORING, lambda route: held.append(route), times=1)
    ask(page, "red tape")
    expect(page.get_by_text("Weighing the evidence")).to_be_visible()
    with page.expect_event("requestfailed") as dropped:
        ask(page, "red car")
    assert dropped.value.post_data_json["phrases"] == ["red tape"]
    expect(page.locator(".verdict h2")).to_have_text("red car")
    expect(page.locator(".loading, .error, [aria-busy]")).to_have_count(0)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (lambda route: route.abort(), "Check that it is running"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "status 502"),
        (lambda route: route.fulfill(body='{"results": ['), "Check that it is running"),
    ],
    ids=["down", "proxy", "cut short"],
)
def test_a_failure_leaves_no_stale_result_and_can_be_retried(visit, fault, advice):
    page = visit("#phrases", {"q": "red car"})
    expect(page.locator(".verdict h2")).to_have_text("red car")
    page.route(SCORING, fault, times=1)
    ask(page, "red tape")
    expect(page.get_by_role("alert")).to_contain_text(advice)
    expect(page.locator(".verdict")).to_have_count(0)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".verdict h2")).to_have_text("red tape")


def test_a_service_that_hangs_is_given_up_on(visit):
    page = visit()
    page.clock.install()
    page.route(SCORING, lambda route: None, times=1)
    with page.expect_request(SCORING):
        ask(page, "red tape")
    page.clock.fast_forward(61_000)
    expect(page.get_by_role("alert")).to_contain_text("has not answered for too long")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".verdict h2")).to_have_text("red tape")


def test_a_click_on_old_results_does_not_bring_their_address_back(visit):
    page = visit("#phrases", {"q": ["red tape", "red car"]})
    old = page.locator(".scale").get_by_text("red car")
    expect(old).to_be_visible()
    page.route(SCORING, lambda route: None)
    ask(page, "wooden table")
    old.click(force=True)
    assert page.url.endswith("#phrases?q=wooden+table")


def test_a_busy_service_is_asked_again(visit):
    page = visit()
    page.route(SCORING, unavailable("overloaded"))
    ask(page, "red tape")
    expect(page.get_by_text("The service is busy")).to_be_attached()
    page.unroute(SCORING)
    expect(page.locator(".verdict h2")).to_have_text("red tape")


def test_the_search_for_idioms_explains_the_wait(visit):
    page = visit()
    page.route("**/idioms?*", unavailable("discovering"))
    page.get_by_role("link", name="Idioms").click()
    expect(page.get_by_text("The list will appear by itself")).to_be_visible()
    page.route("**/idioms?*", unavailable("discovery_failed"))
    expect(page.get_by_role("alert")).to_contain_text("Not now.")


def test_a_list_can_be_stopped(visit):
    page = visit("#list")
    page.route(SCORING, lambda route: None)
    file = {"name": "terms.txt", "mimeType": "text/plain", "buffer": b"red tape\nred car"}
    with page.expect_request(SCORING):
        page.get_by_label("Choose a file").set_input_files(file)
    expect(page.get_by_role("progressbar")).to_have_attribute("max", "2")
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()


def test_a_shared_link_waits_for_the_right_key(visit, locked):
    page = visit("#phrases", {"q": "red tape"}, url=locked.url)
    field, shown = page.get_by_label("API key", exact=True), page.locator(".verdict h2")
    expect(field).to_be_focused()
    expect(page.get_by_text("Enter the API key above")).to_be_visible()
    field.fill("wrong")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("refused that key")
    field.fill(KEY)
    field.press("Enter")
    expect(shown).to_have_text("red tape")
    expect(page.get_by_text("This service does not quote its corpus")).to_be_visible()
    assert page.url == f"{locked.url}/#phrases?q=red+tape"
    page.get_by_role("link", name=" uses").click()
    expect(page.get_by_role("alert")).to_contain_text("does not quote its corpus")
    page.go_back()
    page.reload()
    expect(shown).to_have_text("red tape")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_label("API key", exact=True)).to_be_visible()


def test_a_key_is_remembered_until_it_is_forgotten(visit, locked):
    first = visit(url=locked.url)
    first.get_by_label("Remember it").check()
    first.get_by_label("API key", exact=True).fill(KEY)
    first.keyboard.press("Enter")
    expect(first.locator("footer")).to_contain_text("in 77 documents")
    page = first.context.new_page()
    page.goto(f"{locked.url}/#list")
    file = {"name": "terms.txt", "mimeType": "text/plain", "buffer": b"red tape"}
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.get_by_role("heading", name="1 row from terms.txt")).to_be_visible()
    page.get_by_role("button", name="Forget the API key").click()
    expect(page.get_by_label("API key", exact=True)).to_be_visible()
    expect(first.get_by_label("API key", exact=True)).to_be_visible()
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
