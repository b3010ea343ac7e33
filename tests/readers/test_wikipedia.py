import bz2
import hashlib
import random
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest
from readers.harness import read_all, write

from compositionality.errors import InputError, ResourceError
from compositionality.resources import transfer
from indexer import build_index
from indexer.readers import ReadOptions, Tally, find_inputs, read, wikimedia
from indexer.readers.wikitext import plain_paragraphs


def page(number, *revisions, namespace=0):
    texts = "".join(
        f'<revision><id>99</id><text xml:space="preserve">{escape(text)}</text></revision>'
        for text in revisions
    )
    return (
        f"<page>\n<title>Page {number}</title><ns>{namespace}</ns><id>{number}</id>{texts}</page>"
    )


def dump(pages):
    return (
        f'<mediawiki xmlns="x" version="0.11">\n<siteinfo/>{"".join(pages)}</mediawiki>\n'.encode()
    )


def test_only_the_last_revision_of_articles_is_read(tmp_path):
    pages = [
        page(1, "Old", "'''Red tape''' & <page>"),
        page(2, "#REDIRECT [[Page 1]]"),
        page(3, "Chat", namespace=1),
    ]
    outcome = read_all(write(tmp_path / "dump", dump(pages)))
    assert (outcome.ids, outcome.texts) == (["1"], [("Page 1", "Red tape &")])
    assert "redirects" in dict(outcome.tally.passed_over)["dump"]


@pytest.mark.parametrize(
    ("wikitext", "paragraphs"),
    [
        ("{{Box\n| a = {{b|{{{1}}}}}\n| c = [[d]]\n}}\nRed\ntape", ["Red tape"]),
        ("red {{unknown}} tape", ["red … tape"]),
        ("red <math>{{x</math> tape", ["red … tape"]),
        ("{{convert|3|km|abbr=on}} of {{lang|fr|[[a|ruban]]}}", ["3 km of ruban"]),
        ("{{convert|5|to|10|km}} long", ["5 to 10 km long"]),
        ("{{cvt|6|ft|2|in|cm|0}}, {{convert|3|km|mi|1}}", ["6 ft 2 in, 3 km"]),
        ("Read [[mw:Manual|the manual]] now", ["Read the manual now"]),
        ("Tape ({{IPA|teip}}; {{audio}}) sticks", ["Tape sticks"]),
        ("red<ref name=a/> tape<ref name='b/c'>{{cite}}</ref><!-- [[x -->.", ["red tape."]),
        ("[[File:a.png|thumb|A [[red]] car]]Tape[[Category:B]][[de:Band]]", ["Tape"]),
        ("[[Tape: A Film]], [[wikt:red|red]] [[a#b|car]]s", ["Tape: A Film, red cars"]),
        ("A\n{| class=x\n|-\n| b\n{|\n| c\n|}\n|}\nD", ["A", "D"]),
        ("[https://example.org/a red tape] [https://example.org]", ["red tape"]),
        ("== Red ==\ntape\n* red\n*: tape", ["Red", "tape", "red", "tape"]),
        ("A\n==References==\nB\n===Books===\nC\n==Legacy==\nD", ["A", "Legacy", "D"]),
        ("__TOC__red&nbsp;<span id=a>tape</span><br/>car", ["red\xa0tape", "car"]),
        ("}} red [[tape <ref>and {{more", ["red tape and more"]),
    ],
)
def test_wikitext(wikitext, paragraphs):
    assert plain_paragraphs(wikitext) == paragraphs


def test_an_endless_character_number_is_text():
    assert plain_paragraphs(f"red &#{'1' * 5000};")[0].startswith("red ")


_RANDOM = random.Random(2)
PAGES = 1200
DUMP = bz2.compress(
    dump(page(n, f"The red tape {_RANDOM.randbytes(900).hex()}") for n in range(PAGES)), 1
)


@dataclass
class Mirror:
    """What the local server offers, how it misbehaves, and what it was asked."""

    body: bytes = DUMP
    version: str = '"one"'
    ranges: bool = True
    monthly: dict[str, bytes] = field(default_factory=dict)
    """The files below the folder of monthly dumps."""
    asked: list[str] = field(default_factory=list)
    is_down: bool = False
    faults: list[str] = field(default_factory=list)
    requests: list = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)

    @property
    def offsets(self):
        return [int(headers.get("Range", "bytes=0-")[6:-1]) for _, headers in self.requests]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server.mirror
        if mirror.is_down:
            return self.send_error(503)
        if self.path.startswith("/other/"):
            return self.send_monthly(mirror)
        mirror.requests.append((self.path, self.headers))
        fault = mirror.faults.pop(0) if mirror.faults else ""
        if fault == "hang up":
            return None
        if fault == "busy":
            self.send_response(429)
            self.send_header("Retry-After", "10")
            return self.end_headers()
        if fault.isdigit():
            return self.send_error(int(fault))
        if fault == "silence":
            return mirror.over.wait()
        start, size = mirror.offsets[-1] if mirror.ranges else 0, len(mirror.body)
        if start >= size:
            return self.send_error(416)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.send_header("Content-Length", str(size - start))
        self.send_header("ETag", mirror.version)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(mirror.body[start : start + 100_000 if fault else size])
        return mirror.over.wait() if fault == "stall" else None

    def send_monthly(self, mirror):
        name = self.path.removeprefix("/other/mediawiki_content_current/simplewiki/")
        mirror.asked.append(name)
        if name not in mirror.monthly:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(mirror.monthly[name])))
        self.end_headers()
        return self.wfile.write(mirror.monthly[name])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.mirror = Mirror()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("COMPOSITIONALITY_WIKIPEDIA_URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(wikimedia, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(wikimedia, "ATTEMPTS", 2)
    yield server.mirror
    server.mirror.over.set()
    server.shutdown()
    server.server_close()


def read_a_little(tmp_path):
    [item] = find_inputs(["simplewiki"], ReadOptions(), tmp_path).inputs
    documents = read(item, ReadOptions(), Tally())
    assert [document.id for document in islice(documents, 2)] == ["0", "1"]
    documents.close()
    return item.path.stat().st_size


def test_a_dump_is_fetched_once_and_says_who_asks(mirror):
    assert len(read_all("enwiki").ids) == len(read_all("enwiki").ids) == PAGES
    [(path, headers)] = mirror.requests
    assert path == "/enwiki/latest/enwiki-latest-pages-articles.xml.bz2"
    assert headers["User-Agent"].startswith("compositionality/")


def test_a_later_build_goes_on_where_an_earlier_one_stopped(mirror, tmp_path):
    fetched = read_a_little(tmp_path)
    assert 0 < fetched < len(DUMP) / 2
    assert len(read_all("simplewiki").ids) == PAGES
    assert mirror.offsets == [0, fetched]


def test_what_is_cached_serves_while_the_mirror_does_not(mirror, tmp_path):
    fetched = read_a_little(tmp_path)
    mirror.faults = ["404"]
    assert read_a_little(tmp_path) == fetched


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("fault", ["drop", "stall", "503"])
def test_a_broken_transfer_is_resumed(mirror, monkeypatch, fault, ranges):
    monkeypatch.setattr(wikimedia, "TIMEOUT_SECONDS", 1.0)
    mirror.faults, mirror.ranges = [fault], ranges
    assert read_all("simplewiki").ids == [str(number) for number in range(PAGES)]
    assert (mirror.offsets[1] > 0) == (fault != "503")


@pytest.mark.parametrize(
    "body",
    [bz2.compress(dump([page(7, "New")])), DUMP + bz2.compress(b"")],
    ids=["shorter", "longer"],
)
def test_a_new_dump_is_not_joined_to_the_old(mirror, tmp_path, body):
    fetched = read_a_little(tmp_path)
    mirror.body, mirror.version = body, '"two"'
    assert read_all("simplewiki").ids == read_all(write(tmp_path / "new", body)).ids
    assert mirror.offsets == [0, fetched, 0]


@pytest.mark.parametrize(
    ("faults", "message"),
    [(["silence"], "timed out"), (["404"], "404"), (["drop", *["503"] * 9], "again to resume")],
)
def test_a_failed_download_is_never_skipped_as_damage(mirror, monkeypatch, faults, message):
    monkeypatch.setattr(wikimedia, "TIMEOUT_SECONDS", 1.0)
    mirror.faults = list(faults)
    with pytest.raises(ResourceError, match=message):
        read_all("simplewiki", skip_bad=True)


@pytest.mark.parametrize(
    ("body", "error"),
    [(b"<html>Log in", ResourceError), (DUMP[:-99], InputError)],
    ids=["page", "cut"],
)
def test_a_bad_download_does_not_stay_in_the_cache(mirror, body, error):
    mirror.body = body
    with pytest.raises(error, match="simplewiki"):
        read_all("simplewiki")
    mirror.body = DUMP
    assert len(read_all("simplewiki").ids) == PAGES


def month(date, *numbers, finished=True):
    """A shard for each page."""
    shards = {
        f"simplewiki-{date}-p{n}p{n}.xml.bz2": bz2.compress(dump([page(n, "Red")])) for n in numbers
    }
    sums = "".join(f"{hashlib.sha256(shards[n]).hexdigest()}  {n}\n" for n in sorted(shards))
    files = shards | ({"SHA256SUMS": sums.encode()} if finished else {})
    return {f"{date}/xml/bzip2/{name}": data for name, data in files.items()}


def test_the_newest_finished_month_is_read_in_order_and_then_needs_no_network(mirror):
    dates = ["2020-01-01", "2020-02-01", "2020-03-01"]
    mirror.monthly = (
        month(dates[0], 1) | month(dates[1], 9, 10) | month(dates[2], 3, finished=False)
    )
    mirror.monthly[""] = "".join(f'<a href="{date}/">{date}/</a>' for date in dates).encode()
    assert read_all("simplewiki").ids == ["9", "10"]
    mirror.asked.clear()
    assert read_all("simplewiki").ids == ["9", "10"]
    assert mirror.asked == mirror.requests == []


def test_a_mirror_need_not_list_its_months_and_a_limit_spares_the_later_shards(mirror, tmp_path):
    mirror.monthly = month(datetime.now(UTC).strftime("%Y-%m-01"), 1, 2)
    for _ in range(2):
        first, second = find_inputs(["simplewiki"], ReadOptions(), tmp_path).inputs
        assert [document.id for document in read(first, ReadOptions(), Tally())] == ["1"]
        assert not second.path.exists()
        mirror.is_down = True


def test_a_shard_with_a_wrong_checksum_is_fetched_again_alone(mirror):
    sound = month("2020-01-01", 1, 2) | {"": b"2020-01-01/"}
    second = list(sound)[1]
    mirror.monthly = sound | {second: bz2.compress(dump([page(2, "Blue")]))}
    with pytest.raises(ResourceError, match=r"p2p2.*checksum is wrong"):
        read_all("simplewiki", skip_bad=True)
    mirror.monthly, mirror.asked = sound, []
    assert read_all("simplewiki").texts == [("Page 1", "Red"), ("Page 2", "Red")]
    assert [name for name in mirror.asked if name.endswith("bz2")] == [second]


def test_a_malformed_page_leaves_the_download_in_the_cache(mirror):
    mirror.body = bz2.compress(dump([page(1, "Red"), "<page>&x;</page>", page(3, "Tape")]))
    with pytest.raises(InputError, match=r"a page is damaged.*--skip-bad"):
        read_all("simplewiki")
    assert read_all("simplewiki", skip_bad=True).ids == ["1", "3"]
    assert len(mirror.requests) == 1


def test_a_busy_server_is_given_its_pause_and_a_contact(mirror, monkeypatch, capsys):
    pauses = []
    monkeypatch.setattr(transfer, "time", SimpleNamespace(sleep=pauses.append))
    monkeypatch.setenv("COMPOSITIONALITY_CONTACT", "corpus@example.org")
    mirror.faults = ["busy"]
    read_all("simplewiki")
    assert (pauses, len(mirror.requests)) == ([10], 2)
    assert "429" in capsys.readouterr().err
    assert "corpus@example.org" in mirror.requests[0][1]["User-Agent"]


def test_a_failed_reconnection_is_tried_again(mirror, monkeypatch):
    monkeypatch.setattr(wikimedia, "ATTEMPTS", 3)
    mirror.faults = ["drop", "hang up"]
    assert len(read_all("simplewiki").ids) == PAGES


def test_a_word_limit_ends_the_download(mirror, tmp_path):
    info = build_index("enwiki", tmp_path / "index", max_words=60, workers=1)
    assert (info.documents, info.tokens, info.sources) == (10, 60, ["enwiki"])
    assert wikimedia.locate("enwiki")[0].path.stat().st_size < len(DUMP) / 2
