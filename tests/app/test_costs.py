"""An answer grows with its input, and a request waits only for others of like cost."""

import io
import json
from contextlib import ExitStack

import openpyxl

from compositionality import Annotator
from compositionality.matching import matcher as text_matching
from tests.app.test_limits import unfinished_post


def test_a_long_message_is_not_repeated_as_each_findings_key(server):
    def size(times):
        po = f'msgid "{"Nobody expected him to kick the bucket. " * times}"\nmsgstr ""\n'
        answer = server.http.post("/annotate/file?name=a.po", content=po)
        assert len(answer.json()["spans"]) == times
        return len(answer.content)

    assert size(400) < 11 * size(40)


def test_substitutes_are_not_repeated_in_each_row(server):
    body = {"phrases": ["tape"] * 100, "substitutes": {f"w{n}": "b" * 50 for n in range(1000)}}
    answer = server.http.post("/compositionality?output=csv", json=body)
    assert answer.text.count("one_word") == 100
    assert len(answer.content) < len(json.dumps(body))


def test_a_workbook_cannot_repeat_one_long_text_without_end(server):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["phrase", "note"], *[["red tape", "long " * 6000]] * 200]:
        book.active.append(row)
    book.save(saved)
    answer = server.http.post("/phrases?rows=true", content=saved.getvalue())
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, "too_many_phrases")


def test_short_texts_full_of_idioms_wait_with_the_long_ones(server, until):
    def pending(queue):
        return server.metric("pending_requests", queue=queue)

    idioms = ["spilled the beans", "kicked the bucket", "broke the ice", "hit the sack"]
    with ExitStack() as clients:
        for name in ("Al", "Bo"):
            text = " ".join(f"{name}{n} {idioms[n % 4]}." for n in range(44))
            assert len(text) <= 1000
            clients.enter_context(
                unfinished_post(server, json.dumps({"text": text}).encode(), path="/annotate")
            )
        until(lambda: pending("texts") or server.metric("pending_requests") == 0)
        assert pending("texts")
    until(lambda: server.metric("pending_requests") == 0)


def lists(clients, size):
    return [[f"client{c} term{n}" for n in range(size)] for c in range(clients)]


def test_the_lists_of_ten_clients_are_each_prepared_once(scorer):
    def prepared():
        return [text_matching.phrase_list(own, scorer.language, "deny") for own in lists(10, 1000)]

    assert all(first is again for first, again in zip(prepared(), prepared(), strict=True))


def test_a_list_that_left_the_cache_still_serves_its_holder(scorer):
    held = text_matching.phrase_list(["red car"], scorer.language, "allow")
    for other in lists(5, 5000):
        text_matching.phrase_list(other, scorer.language, "allow")
    assert text_matching.phrase_list(["red car"], scorer.language, "allow") is not held
    assert text_matching.phrase_list(held, scorer.language, "allow") is held
    ((span,),) = Annotator.of(scorer).mark(["Two red cars."], allow=held)
    assert span.text == "red cars"
