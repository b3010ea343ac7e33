"""The documents and sentences of annotated text and of containers, and their faults."""

import gzip
from email.message import EmailMessage

import pytest
from prose_samples import docx
from readers.harness import read_all, write, zip_of
from readers.samples import message, response, warc_record

from compositionality.errors import InputError


def token(number, word, misc="_"):
    return f"{number}\t{word}\t_\t_\t_\t_\t0\t_\t_\t{misc}\n"


CONLLU = (
    "# newdoc id = a\n# text = Red  (tape)\n" + token(1, "zebra") + "\n"
    + token(1, "I") + token("2-3", "cannot") + token(2, "can") + token(3, "not") + "\n"
    + token(1, "Go", "SpaceAfter=No") + token("1.1", "zebra") + token(2, "!")
    + "\n# newdoc\n" + token(1, "Tape")
)  # fmt: skip
VERTICAL = (
    '<corpus>\n<doc id="a">\n<text>\n<s>\nR&amp;D\tNN\n<phr>\nred\tJJ\n</phr>\ntape\tNN\n<g/>\n'
    "-\t:\n</s>\n<s>\n<\tSYM\n</s>\n</text>\n</doc>\n<doc>\nTape\tNN\n</doc>\n</corpus>\n"
)
TEI = (
    '<teiCorpus><TEI xml:id="a"><text><body><head>Red</head><p>red<note>A note</note> tape, '
    "red<gap/>tape</p></body></text></TEI><TEI><text><l>hot</l><l>dog</l></text></TEI></teiCorpus>"
)
ZIPPED = "Content-Type: text/html\r\nContent-Encoding: gzip"
WARC = (
    response(gzip.compress(b"<p>Red"), headers=ZIPPED, uri="http://example.org/a")
    + warc_record("request", b"GET /zebra HTTP/1.1\r\n\r\n")
    + response(b"\x89PNG", headers="Content-Type: image/png")
    + response(
        b"5\r\n<p>Ta\r\n2\r\npe\r\n0\r\n\r\n",
        headers="Content-Type: text/html\r\nTransfer-Encoding: chunked",
        uri="http://example.org/b",
    )
)


def mime():
    mail = EmailMessage()
    mail["Message-ID"] = "<a@example.org>"
    mail.set_content("Red tape")
    mail.add_alternative("<p>zebra", subtype="html")
    mail.add_attachment("zebra", filename="a.txt")
    return mail.as_bytes()


@pytest.mark.parametrize(
    ("content", "documents"),
    [
        (CONLLU, {"a": ("Red (tape)", "I cannot", "Go!"), "c:2": ("Tape",)}),
        (VERTICAL, {"a": ("R&D red tape-", "<"), "c:2": ("Tape",)}),
        (TEI, {"a": ("Red", "A note", "red tape, red … tape"), "c:2": ("hot dog",)}),
        (WARC, {"http://example.org/a": ("Red",), "http://example.org/b": ("Tape",)}),
        (mime(), {"a@example.org": ("Red tape",)}),
        (
            message("Red\n\nFrom here on\n>From there")
            + message("<p>Tape", "Content-Type: text/html"),
            {"c:1": ("Red", "From here on From there"), "c:2": ("Tape",)},
        ),
        ("It_PRP is_VBZ red_JJ\nTape_NN sticks_VBZ\n", {"c": ("It is red", "Tape sticks")}),
        (
            "<html><p>zebra<p>*** START OF THE PROJECT GUTENBERG EBOOK A ***<p>Red"
            "<p>*** END OF THE PROJECT GUTENBERG EBOOK A ***<p>zebra",
            {"c": ("Red",)},
        ),
        (zip_of({"a.docx": docx("<w:p><w:r><w:t>Red</w:t></w:r></w:p>")}), {"c/a.docx": ("Red",)}),
    ],
    ids=["conllu", "vertical", "tei", "warc", "eml", "mbox", "tagged", "gutenberg", "docx"],
)
def test_documents_and_their_paragraphs(tmp_path, content, documents):
    outcome = read_all(write(tmp_path / "c", content))
    assert dict(zip(outcome.ids, outcome.texts, strict=True)) == documents


def test_a_treebank_without_documents_may_be_split_into_sentences(tmp_path):
    path = write(tmp_path / "c", token(1, "Red") + "\n" + token(1, "Tape"))
    assert read_all(path).texts == [("Red", "Tape")]
    assert read_all(path, split="paragraph").texts == [("Red",), ("Tape",)]


def test_a_web_archive_that_is_cut_inside_a_record_is_never_taken_for_whole(tmp_path):
    first, second = response(b"<p>Red"), response(b"<p>Tape")
    for size in range(1, len(second) - len(b"\r\n\r\n")):
        with pytest.raises(InputError, match="cut short"):
            read_all(write(tmp_path / "c", first + second[:size]))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("c.conllu", token(1, "Red") + "tape\n", "line 2: a line is no numbered token"),
        ("c", TEI[:-30], "the XML is damaged or cut short"),
        ("c", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]><TEI><text>&e9;</text></TEI>', "XML|MB"),
        ("c.xml", "<shop><item>Red tape</item></shop>", "XML of an unknown kind"),
        ("c", response(b"<p>Red").replace(b"Red", b"Red tape"), "not as long as it says"),
        ("c.srt", "Red tape\n", "cannot be read as SRT"),
        ("c.docx", docx("<w:p>")[:-9], "cannot be read as Word"),
    ],
    ids=["conllu", "tei", "entities", "xml", "warc", "srt", "docx"],
)
def test_a_fault_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_all(write(tmp_path / name, content))


def test_an_entity_fetches_no_file(tmp_path):
    other = write(tmp_path / "other", "zebra")
    page = f'<!DOCTYPE TEI [<!ENTITY a SYSTEM "{other.as_uri()}">]><TEI><text>Red &a;</text></TEI>'
    assert read_all(write(tmp_path / "c", page)).texts == [("Red",)]


def page(body, *headers, **fields):
    return response(body, headers="\r\n".join(headers or ["Age: 1"]), **fields)


BROTLI = ("Content-Type: text/html", "Content-Encoding: br")
ENTITIES = '<!DOCTYPE TEI [<!ENTITY % a SYSTEM "a.ent"> %a; <!ENTITY b "tape">]>'


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "<s>\nIn\nNew York\n</s></p>\n<p><s>\n" + "Red\ntape\n" * 9,
            [("In New York", "Red tape " * 8 + "Red tape")],
        ),
        ("<s>\nJJ\tRed\nNN\ttape\n.\t.\n</s>\n", [("Red tape.",)]),
        ("do\u00a0n't\u00a0.", [("don't.",)]),
        ("".join(f"{w}\t{w.lower()}\tq\n" for w in "ABCDE"), [("A B C D E",)]),
        ("01 010 Red 93 JJ\n01 020 tape 93 NN1\n", [("Red tape",)]),
        ("1984\tCD\n2001\tCD\nRed\tJJ\ntape\tNN\nhere\tRB\n", [("1984 2001 Red tape here",)]),
        ("# id = 1\nRed\tO\ntape\tO\n<3\tO\n", [("Red tape <3",)]),
        ("@@1 Red @ @ @ tape . <h> Hot\n@@2 Dog .\n", [("Red … tape.", "Hot"), ("Dog.",)]),
        ("Mr. Li is red @-@ hot ,\nand <unk> .", [("Mr. Li is red-hot, and ….",)]),
        ("Use n't, as in do n't. It is short.", [("Use n't, as in do n't. It is short.",)]),
        (f"{ENTITIES}<TEI><text>Red &b; caf&eacute;</text></TEI>", [("Red tape café",)]),
        (
            "<text><header>zebra</header><u><seg>Red</seg><seg>tape</seg></u></text>",
            [("Red tape",)],
        ),
        ("<stext><s><w>red </w><unclear/><w>tape</w></s></stext>", [("red … tape",)]),
        (page(b"<html><p>Red <b>tape"), [("Red tape",)]),
        (page(b"<p>Red", *BROTLI), [("Red",)]),
        (page(b"Red\r\nTape", "Content-Type: text/plain"), [("Red Tape",)]),
        (warc_record("conversion", b"red\ntape"), [("red", "tape")]),
        (page(b"zebra", uri="http://example.org/robots.txt"), []),
        (warc_record("resource", b"zebra", uri="metadata://example.org/wget.log"), []),
        (message("On Monday, Ann\n<ann@example.org> wrote:\n\n> zebra\n\nRed"), [("Red",)]),
        (
            message("Red\nAnn writes:\n > zebra\n\nShe wrote:\n\nTape"),
            [("Red", "She wrote:", "Tape")],
        ),
        (message("Red\n--\ntape\n-- \nzebra"), [("Red -- tape",)]),
        (message("Red\n -----Original Message-----\nzebra"), [("Red",)]),
        (message("Red\n\nFrom: Ann\nSent: Monday\n\nzebra"), [("Red",)]),
        (
            message("Red<p>On Monday Ann wrote:<blockquote>zebra", "Content-Type: text/html"),
            [("Red",)],
        ),
        ("From: ann@example.org\nSubject: zebra\nLines: 1\n\nRed\n", [("Red",)]),
    ],
)
def test_what_the_fields_tools_add_is_not_text(tmp_path, content, texts):
    assert read_all(write(tmp_path / "c", content)).texts == texts


@pytest.mark.parametrize(
    ("content", "part"),
    [
        (message("Red\n-- \nAnn"), "signatures"),
        (message("Red<blockquote>Tape", "Content-Type: text/html"), "quote others"),
        ('<!DOCTYPE TEI [<!ENTITY a SYSTEM "a.xml">]><TEI><text>&a;</text></TEI>', "entities"),
    ],
)
def test_what_is_left_out_is_reported(tmp_path, content, part):
    [(_, reason)] = read_all(write(tmp_path / "c", content)).tally.passed_over
    assert part in reason


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("c.vert", "We cut the red tape.\nAnd more.\n", "not a word and its tags"),
        (
            "c.vert",
            "w1\tRed\tJJ\nw2\ttape\tNN\n" * 5 + "w3\n",
            "line 11: a line has no word in column 2",
        ),
        ("c", page(b"\x1b\x03\x00\xf8", *BROTLI), "compressed with br"),
        ("c.warc", "Red tape\n", r"first line: Red tape\)"),
        ("c.json", '{"paragraphs": [{"context": "Red"}]}', "as in paragraphs.context"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_all(write(tmp_path / name, content))
