"""One text, written out in every format. Each has "zebra" wherever a reader must not look."""

import base64
import io
import json
import quopri
import re

import pyarrow
from prose_samples import docx
from pyarrow import parquet

TAGGED = (
    "The/DT plan/NN was/VBD lost/VBN in/IN red/JJ tape/NN ./.",
    "It/PRP is/VBZ a/DT white/JJ elephant/NN ,/, and/CC the/DT café/NN is/VBZ red/JJ ./.",
    "Tape/NN does/VBZ n't/RB mend/VB the/DT red/JJ tape/NN of/IN a/DT city/NN ./.",
)
SENTENCES = (
    "The plan was lost in red tape.",
    "It is a white elephant, and the café is red.",
    "Tape doesn't mend the red tape of a city.",
)
A, B, C = SENTENCES
TEXT = " ".join(SENTENCES)
TOKENS = [[token.split("/") for token in sentence.split()] for sentence in TAGGED]


def each(sentence, token, between=""):
    """The tokens and the sentences, each put into its pattern."""
    return "".join(
        sentence.format(between.join(token.format(*pair, n=n) for n, pair in enumerate(row, 1)))
        for row in TOKENS
    )


def warc_record(kind, body, uri="http://example.org/a", content_type="text/plain"):
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {uri}\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return header.encode() + body + b"\r\n\r\n"


def response(body, status="200 OK", headers="Content-Type: text/html", **fields):
    reply = f"HTTP/1.1 {status}\r\nServer: zebra\r\n{headers}\r\n\r\n".encode() + body
    return warc_record("response", reply, content_type="application/http", **fields)


def message(body, headers="Content-Type: text/plain; charset=utf-8"):
    return f"From ann@example.org Mon Jan  1 09:00:00 2024\nSubject: zebra\n{headers}\n\n{body}\n\n"


def parquet_of(**columns):
    packed = io.BytesIO()
    parquet.write_table(pyarrow.table(columns), packed)
    return packed.getvalue()


_MIME = "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: "
_VERTICAL = each("<s>\n{}</s>\n", "{0}\t{1}\tzebra\n")
_COCA = each("7\t0\t<p>\t\tnull\n{}", "7\t{n}\t{0}\tzebra\t{1}\n")
_OPUS = "<document>" + each("<s>{}</s>\n", "<w>{0}</w>") + "<meta>zebra</meta></document>\n"
_TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>zebra</p></teiHeader>\n<text><body>{}</body></text></TEI>\n'
_ESCAPED = TEXT.replace("red tape", '&lt;a href="zebra"&gt;red&lt;/a&gt; tape')

# The file's name, the format that it should be taken for, and its content.
SAMPLES = [
    ("plain.txt", "text", f"{A}\n{B}\n{C}\n".replace("elephant", "ele-\nphant")),
    (
        "a.sgml",
        "trec",
        f"<DOC>\n<DOCNO> zebra </DOCNO>\n<TEXT>\n{TEXT}\n</TEXT>\n</DOC>\n",
    ),
    ("a.jsonl", "jsonl", json.dumps({"id": "zebra", "text": TEXT}) + "\n"),
    ("a.json", "json", json.dumps([{"body_text": [{"text": s, "x": "zebra"} for s in SENTENCES]}])),
    ("a.parquet", "parquet", parquet_of(id=["zebra"], text=[TEXT])),
    ("a.csv", "csv", f'id,text\nzebra,"{TEXT}"\n'),
    ("a.tsv", "tsv", f"zebra1\t{TEXT}\n"),
    ("eng-sentences.txt", "csv", f"1\t{A}\n2\t{B}\n3\t{C}\n"),
    (
        "a.html",
        "html",
        f"<html><nav>zebra</nav><p>{TEXT}</p></html>\n".replace("elephant", "ele&shy;\nphant"),
    ),
    (
        "dump.xml",
        "wikipedia",
        f"<mediawiki>\n<page><id>1</id><revision><text>{TEXT}[[Category:zebra]]</text></revision>"
        "</page>\n</mediawiki>\n",
    ),
    ("wiki_00", "wikiextractor", f'<doc id="1" url="zebra" title="">\n{_ESCAPED}\n</doc>\n'),
    (
        "wiki_01",
        "wikiextractor",
        json.dumps({"id": "1", "revid": "7", "url": "zebra", "title": "", "text": _ESCAPED})
        + '\n{"id": "2", "revid": "8", "url": "u", "title": "zebra", "text": ""}\n',
    ),
    (
        "a.conllu",
        "conllu",
        "# newdoc id = zebra\n"
        + each("# sent_id = zebra\n{}\n", "{n}\t{0}\tzebra\tX\t{1}\t_\t0\tdep\t_\t_\n"),
    ),
    ("a.vert", "vertical", f'<doc id="zebra" url="zebra">\n{_VERTICAL}</doc>\n'),
    ("cwb.vrt", "vertical", f'<text id="zebra">\n{_VERTICAL}</text>\n'),
    ("tree.txt", "vertical", each("{}", "{0}\t{1}\tzebra\n")),
    ("words.vrt", "vertical", each("<s>\n{}</s>\n", "{0}\n")),
    ("ner.conll", "vertical", "-DOCSTART- -X- O\n\n" + each("{}\n", "{0} {1} O\n")),
    (
        "korp.vrt",
        "vertical",
        "<!-- #vrt positional-attributes: lemma word pos -->\n"
        + each("<sentence>\n{}</sentence>\n", "zebra\t{0}\t{1}\n"),
    ),
    (
        "wlp_news.txt",
        "vertical",
        "7\t0\t@@7\t\tfo\n"
        + re.sub(r"\S+$", lambda tag: tag[0].lower(), _COCA, flags=re.MULTILINE),
    ),
    (
        "a.gold_conll",
        "vertical",
        "#begin document (zebra); part 000\n"
        + each("{}\n", "nw/zebra  0  {n}  {0}  {1}  *  -\n")
        + "#end document\n",
    ),
    ("text_news.txt", "tokenized", "@@7 " + each("<p> {} ", "{0}", " ") + "\n"),
    ("train.tokens", "tokenized", each("{}\n", "{0}", " ")),
    (
        "tokens.jsonl",
        "jsonl",
        "".join(json.dumps({"sentence": [word for word, _ in row]}) + "\n" for row in TOKENS),
    ),
    ("opus.xml", "tei", _OPUS),
    ("penn.txt", "tagged", each("{}\n", "{0}_{1}", " ")),
    ("ca01", "tagged", "".join(f"\t{line.lower().capitalize()}\n\n" for line in TAGGED)),
    ("lemmas.txt", "tagged", each("{}\n", "{0}/{1}/zebra", " ")),
    (
        "tei.xml",
        "tei",
        _TEI.format(f"<p>{A}</p>\n<p>{B} {C}</p>")
        .replace("red tape", "red\n<lb/>ta<unclear>p</unclear><del>zebra</del>e")
        .replace("elephant", 'ele-\n <lb break="no"/>phant')
        .replace("white", "<choice>\n<sic>zebra</sic>\n<corr>white</corr>\n</choice>"),
    ),
    (
        "words.xml",
        "tei",
        '<?xml version="1.0"?>\n' + _TEI.format(each("<s>{}</s>\n", '<w pos="{1}">{0}</w>')),
    ),
    (
        "A00.xml",
        "bnc",
        '<bncDoc xml:id="A00"><teiHeader><title>zebra</title></teiHeader><wtext><div><p>\n'
        + each("<s>{}</s>\n", '<w hw="zebra">{0} </w>')
        + "</p></div></wtext></bncDoc>\n",
    ),
    (
        "a.nxml",
        "jats",
        '<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS.dtd">\n<article><front>'
        f"<journal-title>zebra</journal-title><abstract><p>{A}</p></abstract></front>\n<body><sec>"
        f"<p>{B}</p><p>{C}</p></sec></body><back><p>zebra</p></back></article>\n".replace(
            "red tape", '<italic>red</italic><xref ref-type="bibr">zebra</xref> tape'
        ).replace("é", "&eacute;"),
    ),
    (
        "a.warc",
        "warc",
        warc_record("warcinfo", b"software: zebra")
        + response(
            f"<p>{TEXT}</p>".encode("latin-1"), headers="Content-Type: text/html; charset=latin1"
        )
        + response(b"<p>zebra</p>", "404 Not Found"),
    ),
    ("a.wet", "warc", warc_record("conversion", f"{A}\n{B}\n{C}".encode())),
    (
        "quoted.mbox",
        "mbox",
        message(
            "> zebra\n" + quopri.encodestring(TEXT.encode("latin-1")).decode(),
            _MIME + "quoted-printable",
        ),
    ),
    (
        "base64.mbox",
        "mbox",
        message(A)
        + message(base64.encodebytes(f"{B} {C}".encode("latin-1")).decode(), _MIME + "base64"),
    ),
    (
        "a.srt",
        "srt",
        "1\n00:00:01,000 --> 00:00:02,000\nThe plan was lost in <i>red</i>\n\n"
        f"2\n00:00:02,000 --> 00:00:03,000\ntape.\n{B}\n\n3\n00:00:03,000 --> 00:00:04,000\n{C}\n",
    ),
    (
        "a.vtt",
        "vtt",
        f"WEBVTT\n\nNOTE zebra\n\n00:01.000 --> 00:02.000\n{A}\n\n"
        f"00:02.000 --> 00:03.000\n{A}\n{B}\n\n00:03.000 --> 00:04.000\n{B}\n{C}\n",
    ),
    ("a.md", "markdown", f"# {A}\n\n```\nzebra\n```\n\n[{B}](zebra)\n> {C}\n"),
    ("a.mdx", "mdx", f'import Zebra from "./zebra"\n\n{A}\n\n<Zebra />\n\n{B}\n{C}\n'),
    ("a.rst", "rst", f"{A}\n\n.. code:: python\n\n   zebra\n\n*{B}*\n{C}\n"),
    (
        "a.tex",
        "latex",
        f"\\documentclass{{zebra}}\n\\begin{{document}}\n"
        f"% zebra\n\\emph{{{A}}}\n{B}\n{C}\n\\end{{document}}\n",
    ),
    ("a.docx", "docx", docx("".join(f"<w:p><w:r><w:t>{s}</w:t></w:r></w:p>" for s in SENTENCES))),
    (
        "pg1.txt",
        "gutenberg",
        "The Project Gutenberg eBook of zebra\n\n*** START OF THE PROJECT GUTENBERG EBOOK A\n"
        f"ZEBRA ***\n\n{TEXT}\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nzebra\n",
    ),
]
