import gzip
import json
import subprocess
import sys
from difflib import SequenceMatcher

import ncompress
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers import disks
from readers.harness import read_all, tar_of, write

from compositionality.errors import InputError
from compositionality.text.tokens import words
from indexer.readers import KNOWN_TOTALS, source
from indexer.readers.entities import unescape


def triples(outcome):
    return [(d.id, d.collection, d.paragraphs) for d in outcome.documents]


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("case", [str.lower, str.upper, str])
def test_every_copy_of_the_disks_gives_the_same_documents(tmp_path, case, packed):
    assert (
        triples(read_all(*disks.make_disks(tmp_path, case=case, packed=packed))) == disks.EXPECTED
    )


def test_what_is_no_document_is_listed_with_the_reason(tmp_path):
    tally = read_all(*disks.make_disks(tmp_path, case=str.upper)).tally
    assert dict(tally.passed_over) == {
        "DISK4/DTDS": "document type definitions",
        "DISK4/FR94/AUX/FRCHECK.C": "program source",
        "DISK4/FR94/READCHG.Z": "notes about the corpus",
        "DISK4/FT/READMEFT.Z": "notes about the corpus",
        "DISK5/.DS_STORE": "hidden, or the system's own",
        "DISK5/CONTENTS": "loose text on a TREC disk",
        "DISK5/FBIS/READMEFB.TXT": "notes about the corpus",
    }
    assert tally.fallback_decodings == ["DISK5/FBIS/FB396001.Z"]
    assert tally.skipped == []


def test_naming_the_format_changes_nothing(tmp_path):
    assert triples(read_all(*disks.make_disks(tmp_path), format="trec")) == disks.EXPECTED


def test_disks_behind_links_are_read_once(tmp_path):
    four, five = disks.make_disks(tmp_path / "mounted")
    top = tmp_path / "trec"
    top.mkdir()
    for link, target in {"vol4": four, "vol5": five, "vol5-again": five}.items():
        (top / link).symlink_to(target)
    (four / "up").symlink_to(top)
    assert triples(read_all(top)) == disks.EXPECTED


def test_a_disk_in_an_archive(tmp_path):
    four, _ = disks.make_disks(tmp_path)
    files = {str(p.relative_to(tmp_path)): p.read_bytes() for p in four.rglob("*") if p.is_file()}
    archive = write(tmp_path / "disk4.tgz", gzip.compress(tar_of(dict(sorted(files.items())))))
    assert triples(read_all(archive)) == disks.EXPECTED[:5]


def test_the_congressional_record_can_be_left_out(tmp_path):
    outcome = read_all(*disks.make_disks(tmp_path), exclude_cr=True)
    assert triples(outcome) == disks.EXPECTED[2:]
    assert "--exclude-cr" in dict(outcome.tally.passed_over)["disk4/cr/efiles/cr93e1.z"]

    joined = write(
        tmp_path / "all.gz", gzip.compress((disks.CR.format(house="E") + disks.FT).encode())
    )
    assert read_all(joined, exclude_cr=True).ids == ["FT911-1"]


def test_known_totals_add_up_to_the_published_ones():
    assert sum(KNOWN_TOTALS.values()) == 556_077
    assert sum(KNOWN_TOTALS.values()) - KNOWN_TOTALS["CR"] == 528_155


def test_any_cut_of_a_compressed_file_is_noticed(tmp_path):
    packed = ncompress.compress(disks.FR94.format(part=0).encode())
    for length in range(1, len(packed) - 2, 3):
        path = write(tmp_path / "FR940104.0Z", packed[:length])
        with pytest.raises(InputError, match=r"FR940104\.0Z"):
            read_all(path)


@pytest.mark.parametrize("content", [b"", b"\0" * 2048, b"Bad sector\n"])
def test_a_ruined_data_file_is_damage_and_not_a_note(tmp_path, content):
    four, _ = disks.make_disks(tmp_path, packed=False)
    write(four / "ft/ft911/ft911_2", content)
    with pytest.raises(InputError, match="ft911_2"):
        read_all(four)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("<DOC>\n<DOCNO>B</DOCNO>\n<TEXT>lost\n", "no </DOC>"),
        ("<DOC>\n<TEXT>lost</TEXT>\n</DOC>\n", "no <DOCNO>"),
        ("\n<TEXT>lost</TEXT></DOC>\n", "no <DOC>"),
    ],
)
def test_a_broken_record_costs_only_itself(tmp_path, broken, cause):
    sound = "<DOC>\n<DOCNO>{}</DOCNO>\n<TEXT>red</TEXT>\n</DOC>\n"
    path = write(tmp_path / "news", sound.format("A") + broken + sound.format("C"))
    with pytest.raises(InputError, match=f"news, line [45]: a record has {cause}"):
        read_all(path)
    assert read_all(path, skip_bad=True).ids == ["A", "C"]


@pytest.mark.parametrize(
    ("fields", "paragraphs"),
    [
        ("<text>red tape</text><hl>Title</hl><dd>1 May</dd>", ("Title", "red tape")),
        ("<HEADLINE>Title<TEXT>red tape", ("Title", "red tape")),
        ("<TEXT>a < b and c > d, <x or y></TEXT>", ("a < b and c > d, <x or y>",)),
        ("<TEXT>&lt;P&gt; red <I>tape</I></TEXT>", ("<P> red tape",)),
        ("<TEXT>red</TEXT><TEXT>tape</TEXT>", ("red", "tape")),
        ("<TEXT><BYLINE>By Someone\nred tape</TEXT>", ("red tape",)),
        ("red tape", ("red tape",)),
        ("<DOCHDR>HTTP/1.1 200</DOCHDR><html><p>red tape<script>x</script>", ("red tape",)),
    ],
)
def test_other_collections_in_the_same_markup(tmp_path, fields, paragraphs):
    path = write(tmp_path / "news", f"<doc><docno>X-1</docno>{fields}</doc>")
    assert triples(read_all(path)) == [("X-1", "", paragraphs)]


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("&Khgr;&khgr;&eegr;", "Χχη"),
        ("&eacute;&ncirc;", "én\u0302"),
        ("&#233;&#xE9;", "éé"),
        ("red&hyph tape &hy", "red- tape &"),
        ("this & that, rock&roll, R&D;", "this & that, rock&roll, R&D;"),
        ("&amp;hyph;", "&hyph;"),
        ("&unheardof;", "\ufffd"),
    ],
)
def test_entities(marked, plain):
    assert unescape(marked) == plain


_WORD = st.text("abcdé", min_size=1, max_size=5)
_JOINS = [" ", "\n", " \n  ", "&blank;", " <3> ", "\n<!-- PJG /ITAG -->\n\n<!-- PJG ITAG -->\n"]
_BREAKS = ["\n\n", "</P><P>", "\n</P>\n<P>\n", "<SIGNER>x\ny</SIGNER>", "</TEXT>x<TEXT>"]
_RECORDS = st.lists(st.lists(st.lists(_WORD, min_size=1, max_size=4), max_size=3), min_size=1)


@settings(max_examples=100)
@given(_RECORDS, st.randoms(use_true_random=False), st.integers(1, 40))
def test_the_text_survives_any_layout(tmp_path_factory, records, random, chunk):
    """Whatever the wraps, tags, line ends and encoding, and wherever a chunk ends."""
    markup = ""
    for number, paragraphs in enumerate(records):
        markup += f"<DOC>\n<DOCNO> FR940104-0-{number} </DOCNO>\n<TEXT>"
        for first, *rest in paragraphs:
            markup += first + "".join(random.choice(_JOINS) + word for word in rest)
            markup += random.choice(_BREAKS)
        markup += "</TEXT></DOC>" + random.choice(["", "\n\n"])
    markup = markup.replace("é", random.choice(["é", "&eacute;", "&#233;"]))
    markup = markup.replace("\n", random.choice(["\n", "\r\n", "\r"]))
    data = markup.encode(random.choice(["utf-8", "utf-8-sig", "latin-1", "utf-16"]))
    path = write(tmp_path_factory.getbasetemp() / "layout", data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "CHUNK_BYTES", chunk)
        assert read_all(path).texts == [tuple(map(" ".join, record)) for record in records]


_PIECES = [
    *("<DOC>", "</DOC>", "<DOCNO>FBIS3-1</DOCNO>", "<DOCNO>FR94-1", "<TEXT>", "</TEXT>", "<F P=1>"),
    *("</F>", "<!--", "-->", "<", ">", "&", "&#10;", "&#55296;", "\n", " ", "red", "[Text]"),
]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(_PIECES), max_size=25))
def test_no_tag_soup_harms_the_next_record(tmp_path_factory, pieces):
    soup = f"<DOC><DOCNO>FBIS3-2</DOCNO><TEXT>{''.join(pieces)}</DOC>\n{disks.FT}"
    path = write(tmp_path_factory.getbasetemp() / "soup", soup)
    outcome = read_all(path, skip_bad=True)
    assert triples(outcome)[-1] == disks.EXPECTED[4]
    for paragraph in (paragraph for text in outcome.texts for paragraph in text):
        assert paragraph.encode() == b" ".join(paragraph.encode().split())


# In a process of its own, as Anserini's Java may not share one with a test's forks.
_ANSERINI = """
import json, sys
from compositionality.store.java import java_class as java
found = {}
for root in sys.argv[1:]:
    collection = java("io.anserini.collection.TrecCollection")(java("java.io.File")(root).toPath())
    for path in collection.getSegmentPaths():
        records = collection.createFileSegment(path).iterator()
        while records.hasNext():
            record = records.next()
            found[record.id()] = record.contents()
print(json.dumps(found))
"""

# For each record: the words that only Anserini has, and those that only we have.
_DIFFERENCES = {
    "FT911-1": ("910514 ft 14 may 91", ""),
    "FBIS3-1": (
        "language ruritanian article type bfn report from the studio text "
        "caf 3 ta pacute ia passage omitted",
        "minister promises reform café taṕia",
    ),
    "FBIS3-3": ("", ""),
    **{
        f"FR940104-{part}-00001": (
            "99 cfr part 12 docket no 94 hyph 7 summary hyph agr the signer acting administrator "
            "fr doc 94 hyph 1 filed 1 hyph 3 hyph 94 8 45 am billing code 0000 hyph 00 hyph m",
            "α",
        )
        for part in (0, 1)
    },
    "LA010189-0001": ("january 1 1989 sunday home edition berths40", ""),
    "LA010189-0002": ("", ""),
}


def test_we_differ_from_anserini_only_on_purpose(tmp_path):
    roots = disks.make_disks(tmp_path)
    done = subprocess.run([sys.executable, "-c", _ANSERINI, *roots], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    theirs = {key: words(text) for key, text in json.loads(done.stdout.splitlines()[-1]).items()}
    ours = {d.id: words("\n\n".join(d.paragraphs)) for d in read_all(*roots).documents}

    assert ours.keys() - theirs.keys() == {"CR93E-1", "CR93H-1"}
    differences = {}
    for key, their_words in theirs.items():
        extra, missing = [], []
        for kind, a, b, c, d in SequenceMatcher(None, their_words, ours[key]).get_opcodes():
            if kind != "equal":
                extra += their_words[a:b]
                missing += ours[key][c:d]
        differences[key] = (" ".join(extra), " ".join(missing))
    assert differences == _DIFFERENCES
