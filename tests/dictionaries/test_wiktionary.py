"""Records in wiktextract's format, with our own wording: from files, and from a local server."""

import gzip
import json
import lzma
import random
import threading
import tracemalloc
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from compositionality.dictionaries import added
from compositionality.dictionaries.adding import add_wiktionary
from compositionality.dictionaries.wiktionary import entries_of
from compositionality.errors import InputError, ResourceError

LITERAL = "Used other than figuratively or idiomatically: see park, llama."


def sense(gloss, *tags, **more):
    return {"glosses": [gloss], "tags": list(tags), **more}


def record(word, pos, *senses, **more):
    return {"word": word, "lang_code": "en", "pos": pos, "senses": list(senses), **more}


RECORDS = [
    record("stabled the llama", "verb", sense("past", form_of=[{"word": "stable the llama"}])),
    record("stable the llama", "verb", sense("other", alt_of=[{"word": "park the llama"}])),
    record(
        "park the llama",
        "verb",
        sense(LITERAL),
        sense("To halt a caravan.", "dated"),
        sense("To put off a decision.", "idiomatic", "intransitive", "UK"),
        forms=[{"form": "park a llama", "tags": ["alternative"]}, {"form": "parks the llama"}],
    ),
    record("jam jar", "noun", sense("A jar for jam.", "countable")),
    record("llama", "noun", sense("A slow worker.", "figuratively")),
    record("Llama city", "name", sense("A town.")),
    record("garer le lama", "verb", sense("To wait."), lang_code="fr", seen={"lang_code": "en"}),
]
DUMP = "".join(f"{json.dumps(each)}\n" for each in RECORDS).encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_english_phrases_are_kept_with_variants_labels_and_credit(tmp_path, pack):
    (tmp_path / "dump").write_bytes(pack(DUMP))
    stored = add_wiktionary(tmp_path / "dump")
    idiom, term = stored.entries()
    assert idiom.meanings == ["To put off a decision.", "To halt a caravan."]
    assert idiom.variants == ("park a llama", "stable the llama", "stabled the llama")
    assert (idiom.kind, idiom.figurative, idiom.literal_use) == ("idiom", True, "common")
    assert (idiom.labels, idiom.source, idiom.verbal) == (("idiomatic", "UK"), "wiktionary", True)
    assert (term.kind, term.figurative, term.literal_use) == ("term", False, None)
    assert stored.look_up("stabled the llama") == [idiom]
    assert "CC BY-SA" in stored.credit


@pytest.mark.parametrize(
    ("word", "pos", "given", "expected"),
    [
        ("blue jam", "noun", sense("A delay.", "figuratively"), ("compound", True, "rare")),
        ("blue jam", None, sense("( idiomatic , UK ) A delay ."), ("compound", True, "rare")),
        ("blue jam", "noun", sense("A delay.", "idiomatic", "obsolete"), ("term", False, None)),
        ("blue jam", "noun", sense("An idiomatic delay."), ("term", False, None)),
        ("jam of the day", "n", sense("A delay."), ("term", False, None)),
        ("zonk out", "verb", sense("To fail."), ("phrasal_verb", False, None)),
        ("park the llama", None, sense("To wait."), ("idiom", False, None)),
        ("llamas never rush", "proverb", sense("Be patient."), ("proverb", True, "rare")),
        ("half-jammed", "adj", sense("Late.", "figuratively"), ("idiom", True, "rare")),
        ("anti-jam", "adj", sense("Against jam."), None),
        ("Gulf of Llamas", None, sense("A bay."), None),
        ("blue jams", None, sense("Alternative form of blue jam."), None),
        ("blue jam", "noun", {"tags": ["no-gloss"]}, None),
        ("blue jam", "noun", {"glosses": "odd", "tags": None, "alt_of": [7]}, None),
    ],
)
def test_only_a_label_or_a_proverb_makes_an_entry_figurative(word, pos, given, expected):
    found = [(e.kind, e.figurative, e.literal_use) for e in entries_of([record(word, pos, given)])]
    assert found == ([expected] if expected else [])


def test_forms_that_point_at_each_other_end():
    first = record("blue jam", "noun", sense("A delay."), sense("", alt_of=[{"word": "red jam"}]))
    second = record("red jam", "noun", sense("", alt_of=[{"word": "blue jam"}]))
    assert [entry.variants for entry in entries_of([first, second])] == [("red jam",)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(DUMP)[:-20], "cut short"),
        (DUMP[:-50], "line 7"),
        (b"phrase,meaning\n", "no English entries"),
        (json.dumps(RECORDS).encode(), "JSON Lines"),
    ],
    ids=["cut gzip", "cut text", "table", "array"],
)
def test_a_bad_copy_is_refused_and_nothing_is_added(tmp_path, data, message):
    (tmp_path / "dump").write_bytes(data)
    with pytest.raises(InputError, match=message):
        add_wiktionary(tmp_path / "dump")
    assert added.names() == []


def test_memory_does_not_grow_with_the_dump(tmp_path):
    line = json.dumps(record("blue jam", "noun", sense("delay" * 2000)))
    (tmp_path / "dump").write_text(f"{line}\n" * 3)
    add_wiktionary(tmp_path / "dump")
    (tmp_path / "dump").write_text(f"{line}\n" * 500)
    tracemalloc.start()
    try:
        assert add_wiktionary(tmp_path / "dump").size == 500
        assert tracemalloc.get_traced_memory()[1] < 500 * len(line) / 4
    finally:
        tracemalloc.stop()


class Handler(BaseHTTPRequestHandler):
    """Serves `server.body`. The first `server.cuts` answers break off half-way."""

    def do_GET(self):
        server, body = self.server, self.server.body
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        self.wfile.write(
            body[start : len(body) // 2 if len(server.starts) <= server.cuts else None]
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.cuts = [], 0
        server.url = f"http://127.0.0.1:{server.server_port}/dump.jsonl.gz"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_resumes_and_leaves_nothing_in_the_cache(mirror, tmp_path):
    filler = json.dumps({"word": random.Random(1).randbytes(100_000).hex(), "lang_code": "de"})
    mirror.body, mirror.cuts = gzip.compress(f"{filler}\n".encode() + DUMP), 1
    stored = add_wiktionary(url=f"{mirror.url}?token=secret")
    assert [entry.phrase for entry in stored.entries()] == ["park the llama", "jam jar"]
    assert stored.origin == mirror.url
    assert len(mirror.starts) == 2
    assert mirror.starts[1] > 0
    assert not list(tmp_path.glob("cache/downloads/wiktionary*"))


def test_a_page_in_place_of_the_dump_is_refused_and_not_kept(mirror):
    mirror.body = b"<html>Please sign in</html>\n"
    with pytest.raises(ResourceError, match=r"Cannot download.*no English entries"):
        add_wiktionary(url=mirror.url)
    mirror.body = DUMP
    assert add_wiktionary(url=mirror.url).size == 2


def test_a_definition_alone_never_stops_a_verb_from_inflecting():
    (entry,) = entries_of([record("park the llama", None, sense("An order to wait."))])
    assert entry.verbal is None
