import csv
import gzip
import io
import json

import pyarrow
import pytest
from pyarrow import parquet
from readers.harness import read_all, write

from compositionality.errors import InputError, SettingError
from indexer.readers import FORMATS, ReadOptions, source, text

RECORDS = [
    {"id": "1", "title": "Café", "text": 'Red tape, "they" say;\nit wraps.\nNew line'},
    {"id": "2", "title": "Cars", "text": "A red car"},
]
CLEAN = [("Café", 'Red tape, "they" say; it wraps.', "New line"), ("Cars", "A red car")]
COLUMNS = {key: [record[key] for record in RECORDS] for key in RECORDS[0]}


def table(separator=",", **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, COLUMNS, delimiter=separator, lineterminator="\n", **dialect)
    writer.writeheader()
    writer.writerows(RECORDS)
    return out.getvalue()


def dumps(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


SPELLINGS = {
    "jsonl": "\n".join(map(dumps, RECORDS)),
    "jsonl with gaps": "\n" + "\n\n".join(map(dumps, RECORDS)) + "\n\n",
    "array": dumps(RECORDS),
    "indented array": dumps(RECORDS, indent=2),
    "indented records": "\n".join(dumps(record, indent=2) for record in RECORDS),
    "wrapper": dumps({"version": 1.25, "documents": RECORDS}),
    "other wrapper": dumps({"stories": RECORDS}, indent=1),
    "by id": dumps({r["id"]: {"title": r["title"], "text": r["text"]} for r in RECORDS}),
    "columns": dumps(COLUMNS),
    "data frame": dumps({key: dict(enumerate(column)) for key, column in COLUMNS.items()}),
    "csv": table(),
    "csv all quoted": table(quoting=csv.QUOTE_ALL),
    "semicolons": table(";"),
    "tsv": table("\t"),
    "pipes": table("|"),
    "title rows": "sep=;\nMy corpus, 2020;;\n\n" + table(";") + ";;\n\n",
    "headings": table().replace("id,title,text", "Doc ID, Headline, Full_Text"),
    "wikiextractor": "".join(
        f'<doc id="{r["id"]}" url="u" title="{r["title"]}">\n{r["title"]}\n\n{r["text"]}\n</doc>\n'
        for r in RECORDS
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_and_saving_gives_the_clean_documents(tmp_path, spelling):
    for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"):
        for line_end in ("\n", "\r\n", "\r"):
            data = SPELLINGS[spelling].replace("\n", line_end).encode(encoding)
            outcome = read_all(write(tmp_path / "corpus", data))
            assert (outcome.ids, outcome.texts) == (["1", "2"], CLEAN), (encoding, line_end)
            assert outcome.tally.fallback_decodings == ["corpus"] * (encoding == "cp1252")


@pytest.mark.parametrize("spelling", ["array", "indented records", "wrapper", "data frame"])
def test_json_is_the_same_wherever_a_chunk_ends(tmp_path, monkeypatch, spelling):
    path = write(tmp_path / "corpus", SPELLINGS[spelling])
    for size in range(1, 20):
        monkeypatch.setattr(source, "CHUNK_BYTES", size)
        assert read_all(path).texts == CLEAN


def test_a_wrapper_may_be_larger_than_a_record(tmp_path):
    path = write(tmp_path / "corpus", dumps({"data": [{"text": "red " * 500}] * 1000}))
    assert len(read_all(path, max_record_mb=1).documents) == 1000


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet(tmp_path, pack):
    out = io.BytesIO()
    columns = COLUMNS | {"id": [1, 2], "title": [t.encode() for t in COLUMNS["title"]]}
    parquet.write_table(pyarrow.table(columns), out)
    outcome = read_all(write(tmp_path / "corpus", pack(out.getvalue())))
    assert (outcome.ids, outcome.texts) == (["1", "2"], CLEAN)
    with pytest.raises(InputError, match="no field 'body'; the fields are 'id', 'title', 'text'"):
        read_all(tmp_path / "corpus", text_field="body")
    with pytest.raises(InputError, match="Parquet data is damaged or cut short"):
        read_all(write(tmp_path / "cut", out.getvalue()[:-9]))


@pytest.mark.parametrize(
    ("content", "options", "ids", "texts"),
    [
        ('{"text": null}\n{"text": NaN, "id": 7.0}', {}, ["c:1", "7"], [(), ()]),
        ('{"body": ["red", "tape"]}', {}, ["c:1"], [("red", "tape")]),
        ('{"text": "a \\ud83d b\tc"}', {}, ["c:1"], [("a \ufffd b\tc",)]),
        ('{"text": "a"}\n\ufeff{"text": "b"}\n\x1a', {}, ["c:1", "c:2"], [("a",), ("b",)]),
        ('{"title": "A", "text": "A\\nB"}', {}, ["c:1"], [("A", "B")]),
        ('{"text": "x\\nécu\\nÉcu\\n1"}', {}, ["c:1"], [("x écu", "Écu", "1")]),
        ('{"a": {"b": "red"}, "n": 3}', {"text_field": "a.b", "id_field": "n"}, ["3"], [("red",)]),
        ('{"q": "red", "a": "tape"}', {"text_field": "q,a"}, ["c:1"], [("red", "tape")]),
        ('{"h": "A", "text": "b"}', {"title_field": "h"}, ["c:1"], [("A", "b")]),
        ('["red tape", "red car"]', {}, ["c:1", "c:2"], [("red tape",), ("red car",)]),
        ("n,words\n1,red\n", {"text_field": "words"}, ["c:1"], [("red",)]),
        ("text\nred, too\n", {"format": "csv"}, ["c:1"], [("red, too",)]),
        ("7\tred tape\n8\tcar\n", {"format": "tsv"}, ["7", "8"], [("red tape",), ("car",)]),
        ("a,b,red\n", {"format": "csv", "text_field": "3"}, ["c:1"], [("red",)]),
        ('id\ttext\n1\t"Red\n2\t"A" car"\n', {}, ["1", "2"], [('"Red',), ('"A" car"',)]),
        ("id,text\n1,red\nid,text\n2,car\n", {}, ["1", "2"], [("red",), ("car",)]),
        ('{"text": "a"}', {"format": "text"}, ["c"], [('{"text": "a"}',)]),
        ("\x1b[1;31mred\x1b[0m tape", {}, ["c"], [("red tape",)]),
        (b"caf\x8e", {"encoding": "mac-roman"}, ["c"], [("café",)]),
        (b"caf\xe9 \x93", {}, ["c"], [("café “",)]),
    ],
)
def test_fields_and_options(tmp_path, content, options, ids, texts):
    outcome = read_all(write(tmp_path / "c", content), **options)
    assert (outcome.ids, outcome.texts) == (ids, texts)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("c.jsonl", '{"text": "a"}\n{"text": "b', {}, "line 2: the JSON is damaged or cut short"),
        ("c.jsonl", 'oops\n{"text": "a"}', {}, "line 1: the JSON is damaged"),
        # From Python 3.13 on, the parser goes far deeper than the recursion limit.
        pytest.param(
            "c",
            '{"text": "a"}\n{"text": ' + "[" * 200_000,
            {},
            "line 2: a record is nested too",
            id="deep",
        ),
        ("c", '{"text": "a"}\n{"text": {"en": "b"}}', {}, "line 2: the field 'text' holds more"),
        ("c", '{"text": "a"}\n{"text": "a"}\n7', {}, "line 3: a record is neither"),
        ("c", '{"text": "a"}', {"id_field": "n"}, "no field 'n'.*--id-field"),
        ("c", '{"text": "a"}', {"title_field": "n"}, "--title-field"),
        ("c", '[{"text": "a"},\n{"text": "b"}', {}, "line 2: the file is cut short"),
        ("c", '[{"text": "a"},\n\n{"text" "b"}\n]', {}, "line 3: the JSON is damaged"),
        ("c.csv", "n,words\n1,red\n", {}, "the fields are 'n', 'words'.*--text-field"),
        ("c.csv", "id,text\n1,red, too\n", {}, "line 2: a row has 3 cells, and the header 2"),
        ("c.csv", 'id,text\n1,"red\ntape', {}, "line 2: the file is cut short"),
        ("c.csv", 'id,text\n1,"red\n2,"car"\n', {}, "line 2: a quotation mark is out of place"),
        ("c.csv", "text,text\na,b\n", {}, "two columns"),
        ("c", '<doc id="1" title="A">\nred', {}, "line 1: the file is cut short"),
        ("c", "<mediawiki>\n<page></page>\n", {}, "ends before </mediawiki>"),
        ("c", "<mediawiki>\n<page>&x;</page></mediawiki>", {}, "line 2: a page is damaged"),
        ("c", '<?xml version="1.0"?><shop/>', {}, "XML of an unknown kind"),
        ("c", "red tape", {"format": "trec"}, "no <DOC> record"),
        ("c", b"caf\xe9", {"encoding": "utf-8"}, "is not utf-8.*--encoding"),
        ("c.txt", b"\0\1\2\3" * 9, {}, "binary data"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_name_the_place_and_the_cause(tmp_path, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read_all(write(tmp_path / name, content), **options)


def test_a_long_run_of_one_sign_does_not_stall_a_reader(tmp_path):
    """A pattern that went back over these for each sign would need many minutes."""
    with pytest.raises(InputError, match="no text field"):
        read_all(write(tmp_path / "c.tsv", "1" * 500_000 + " x\tred tape\n"))
    record = '<doc title="Red" ' + 'id="x' * 30_000 + ">\nred tape\n</doc>\n"
    assert (
        read_all(write(tmp_path / "c", record), format="wikiextractor").texts[0][-1] == "red tape"
    )


def test_bad_records_are_skipped_one_by_one_and_the_file_is_counted_once(tmp_path):
    path = write(tmp_path / "c", '{"text": "a"}\n{"text": \n{"x": 1}\n{"text": "b"}\n')
    outcome = read_all(path, skip_bad=True)
    assert outcome.texts == [("a",), ("b",)]
    [(name, reason)] = outcome.tally.skipped
    assert (name, reason[:7], reason[-12:]) == ("c", "line 2:", "left out: 2.")


@pytest.mark.parametrize(
    "options", [{"format": "pdf"}, {"split": "word"}, {"encoding": "hex"}, {"max_words": 0}]
)
def test_impossible_options(options):
    with pytest.raises(SettingError):
        read_all("unused", **options)


@pytest.mark.parametrize(
    "prose",
    [
        "[1] Red tape",
        "{Aside} Red tape",
        '["Red tape," he said.]',
        "<<Red tape>>",
        "Title, text, and more\nwere all lost.\nNobody minded.",
        "BZh is a sound",
        "PAR1 is a protein",
    ],
)
def test_prose_is_not_taken_for_another_format(tmp_path, prose):
    assert read_all(write(tmp_path / "note", prose)).texts == [(prose.replace("\n", " "),)]


@pytest.mark.parametrize(
    ("split", "texts"),
    [
        ("file", [("Red Tape", "Car")]),
        ("paragraph", [("Red Tape",), ("Car",)]),
        ("line", [("Red",), ("Tape",), ("Car",)]),
    ],
)
def test_what_a_document_is_in_plain_text(tmp_path, split, texts):
    assert (
        read_all(write(tmp_path / "t", "Red\r\nTape\r\n \r\nCar\r\n"), split=split).texts == texts
    )


@pytest.mark.parametrize("split", ["file", "paragraph"])
@pytest.mark.parametrize(
    "unit", ["Cut the red tape\n\n", "Cut the red\ntape. ", "Cut the red tape. "]
)
def test_a_huge_text_is_cut_between_sentences(tmp_path, unit, split):
    if split == "paragraph":
        unit = unit.replace("\n\n", "! ")
    outcome = read_all(write(tmp_path / "book", unit * 70_000), split=split)
    texts = [" ".join(paragraphs) for paragraphs in outcome.texts]
    assert sum(each.count("Cut the red tape") for each in texts) == 70_000
    assert max(map(len, texts)) <= text.PIECE_CHARACTERS
    assert outcome.ids[:2] == ["book:1", "book:2"]


def test_html_gives_what_a_reader_sees(tmp_path):
    page = """<!-- saved --><!DOCTYPE html><html><head><title>See
    red</title><style>p { color: red }</style></head><body><nav><ul><li>Home</ul></nav>
    <h1>Tape</h1><p>The <a href="?a>b">red</a>

    <b>t</b>ape &amp; the<br>car<script>alert("<p>x")</script><p hidden>Secret
    <table><tr><td>red<td>tape</table><pre>a\nb\n\nc</pre><p>&lt;script&gt;<footer>Legal"""
    assert read_all(write(tmp_path / "page", page)).texts == [
        ("See red", "Tape", "The red tape & the car", "red", "tape", "a b", "c", "<script>")
    ]


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-8", "utf-8-sig", "utf-16"])
def test_html_is_decoded_as_it_declares_unless_it_was_saved_again(tmp_path, encoding):
    page = '<meta charset="koi8-r"><p>лента'.encode(encoding)
    assert read_all(write(tmp_path / "page.html", page)).texts == [("лента",)]


def test_wikiextractor_leftovers(tmp_path):
    content = (
        '<doc id="1" url="u" title="The "Doc" &amp; Co">\nThe "Doc" &amp; Co\n\n'
        'Its &lt;a href="x"&gt;red tape&lt;/a&gt; ends in </doc> here.\n</doc>\n'
        '<doc id="2" url="u" title="Redirect">\nRedirect\n\n\n</doc>\n'
    )
    assert read_all(write(tmp_path / "wiki_00", content)).texts == [
        ('The "Doc" & Co', "Its red tape ends in </doc> here."),
        (),
    ]


def test_the_manual_names_every_format_and_option(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/corpora.md").read_text("utf-8")
    flags = [f"--{name.replace('_', '-')}" for name in vars(ReadOptions())]
    assert [name for name in (*FORMATS, *flags) if f"`{name}" not in manual] == []
