"""A guess about a file's format never costs its text, and a build says when it may have."""

import bz2
import json

import ncompress
import pytest
from readers.harness import read_all, tar_of, write, write_tree
from readers.samples import TEXT

from compositionality.text.language import open_language
from compositionality.text.tokens import words
from indexer.readers.audit import warnings_of

FRENCH = "Il faut mettre en place une nouvelle loi, car on a perdu le dossier de la ville. "
ROWS = ["Lost in red tape.", "It is good for mind, body, and spirit.", "Abstract", "The end."]


def warnings(*sources, **options):
    return list(warnings_of(read_all(*sources, **options).tally.audits, open_language()))


@pytest.mark.parametrize("name", ["c.tsv", "c.txt", "c"])
@pytest.mark.parametrize("first", [1, 3])
def test_a_columns_number_is_not_looked_for_in_a_header(tmp_path, name, first):
    content = "".join(f"{n}\t2024\tLost in red tape.\n" for n in range(first, first + 5))
    outcome = read_all(write(tmp_path / name, content), text_field="3")
    assert outcome.texts == [("Lost in red tape.",)] * 5


@pytest.mark.parametrize("name", ["c.tsv", "c.txt"])
def test_rows_with_ids_may_have_comments_and_padding(tmp_path, name):
    path = write(tmp_path / name, "# Exported today\n1\tRed tape\t\n2\tHot dog\t\n")
    assert read_all(path).texts == [("Red tape",), ("Hot dog",)]


def test_a_data_frames_header_of_numbers_names_its_columns(tmp_path):
    path = write(tmp_path / "c.csv", ",0,1\n0,a,red tape\n1,b,hot dog\n")
    assert read_all(path, text_field="1").texts == [("red tape",), ("hot dog",)]


@pytest.mark.parametrize("name", ["c.tsv", "c.txt", "c"])
@pytest.mark.parametrize("shift", range(len(ROWS)))
@pytest.mark.parametrize("mark", ["", "d"])
def test_no_row_with_an_id_is_a_header(tmp_path, name, shift, mark):
    rows = ROWS[shift:] + ROWS[:shift]
    content = "".join(f"{mark}{n}\t{row}\n" for n, row in enumerate(rows, 1))
    outcome = read_all(write(tmp_path / name, content))
    assert outcome.texts == [(row,) for row in rows]
    assert outcome.ids == [f"{mark}{n}" for n in range(1, 5)]


@pytest.mark.parametrize("name", ["c.tsv", "c.txt"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_heading_among_rows_with_ids_is_text(tmp_path, name, place):
    lines = ["1\tRed tape.", "2\tHot dog.", "3\tThe end."]
    lines.insert(place, "Abstract")
    outcome = read_all(write(tmp_path / name, "\n".join(lines)))
    assert outcome.texts == [(line.split("\t")[-1],) for line in lines]


@pytest.mark.parametrize("name", ["c.txt", "c.md", "c"])
@pytest.mark.parametrize(
    "content",
    [
        "Walking is\ngood for mind, body, and spirit\nin sun, rain, and snow\nup, in, and out.",
        "Title\n\nAbstract\n\nLost in red tape.",
        "My guide\n\n| Page | Content |\n|---|---|\n| One | Red tape |\n| Two | Hot |\n\nThe end.",
        "Page | Content\n--- | ---\nOne | Red tape\n",
        f"{TEXT}\n" * 4 + "\nid,text\n1,red\n2,tape\n",
        "From: Ann\nTo: Bob\n\nCut the red tape.",
        "Use and/or or his/her\nat home/in town",
        "RIOTS IN THE CITY\n\n  TALKS IN THE TOWN\n",
        "1\t2\tred\n2\t7\ttape\n",
        "Red\ntape\nis\nall\naround\nus",
    ],
    ids=lambda content: content[:12],
)
def test_prose_keeps_all_its_words(tmp_path, name, content):
    [texts] = read_all(write(tmp_path / name, content)).texts
    assert words(" ".join(texts)) == words(content)


@pytest.mark.parametrize("name", ["c.txt", "c.md", "c"])
def test_markdown_may_open_with_html(tmp_path, name):
    page = '<div align="center">Guide</div>\n\nPress a `<button>` to cut red tape.\n\nThe end.\n'
    assert read_all(write(tmp_path / name, page)).texts == [
        ("Guide", "Press a … to cut red tape.", "The end.")
    ]


@pytest.mark.parametrize(
    ("record", "field", "texts"),
    [
        ({"title": "Permits", "abstract": "red tape", "text": ""}, None, ("Permits", "red tape")),
        ({"abstract": "red tape", "text": ""}, "text", ()),
        ({"body_text": [{"text": "Red"}, {"text": "Tape"}]}, "body_text.text", ("Red", "Tape")),
        ({"a": [{"b": [{"c": "Red"}, {"c": "Tape"}]}]}, "a.b.c", ("Red", "Tape")),
        ({"sentences": [["red", "tape"], ["hot", "dog"]]}, None, ("red tape", "hot dog")),
        ({"abstract": [{"text": "Hot"}], "body_text": [{"text": "Red"}]}, None, ("Red",)),
    ],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_text_within_a_record(tmp_path, record, field, texts, indent):
    path = write(tmp_path / "c", json.dumps(record, indent=indent))
    assert read_all(path, text_field=field).texts == [texts]


def test_what_lies_beside_a_corpus_is_passed_over(tmp_path):
    record = b"<DOC>\n<DOCNO>FR940104-0-1</DOCNO>\n<TEXT>red tape</TEXT>\n</DOC>\n"
    disk = {
        "DISK4/FR94/READFRCG.Z": ncompress.compress(b"zebra"),
        "DISK4/FR94/01/FR940104.0Z": ncompress.compress(record),
        "DISK4/FR94/NOTES": b"zebra",
    }
    files = {
        "disks.tar": tar_of(disk),
        "enwiki-20240101-pages-articles-multistream-index.txt.bz2": bz2.compress(b"1:2:zebra"),
        "enwiki-20240101-sha1sums.txt": "zebra",
        "eng_news_2020_10K-words.txt": "1\tzebra\t3\n",
    }
    outcome = read_all(write_tree(tmp_path, files))
    assert (outcome.texts, len(outcome.tally.passed_over)) == ([("red tape",)], 5)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (FRENCH * 2, {}),
        ("Der Antrag ist in der Verwaltung verloren gegangen, so war es auch. " * 20, {}),
        ("for (i = 0; i < n; i++) { total[i] += x[i] * y[i]; }\n" * 20, {}),
        ("The_DT plan_NN was_VBD lost_VBN in_IN red_JJ tape_NN\n" * 20, {"format": "text"}),
    ],
    ids=["French", "German", "code", "tags"],
)
def test_what_is_not_english_prose_gets_a_warning(tmp_path, content, options):
    files = {"english.md": TEXT * 9, "other.txt": content}
    [(name, reason)] = warnings(write_tree(tmp_path, files), **options)
    assert (name, "does not read like English prose" in reason) == ("other.txt", True)


@pytest.mark.parametrize("markup", ["<p>", "</hi>", '<a href="b">', "&amp;amp;", "<S1A-001 #1:A>"])
def test_markup_among_the_words_gets_a_warning(tmp_path, markup):
    files = {
        "a.jsonl": json.dumps({"text": f"{TEXT} {markup} " * 9}),
        "b.txt": f"{TEXT} Type <name> if a < b & b > c; " * 9,
    }
    [(name, reason)] = warnings(write_tree(tmp_path, files))
    assert (name, "holds markup" in reason) == ("a.jsonl", True)


def test_a_list_in_the_middle_of_a_text_is_no_lost_text(tmp_path):
    path = write(tmp_path / "c", f"{TEXT}\n" * 50 + "the-list with\n" * 2000)
    assert warnings(path) == []


def test_short_files_are_judged_together(tmp_path):
    [(name, _)] = warnings(write_tree(tmp_path, {f"{n}.txt": FRENCH for n in range(3)}))
    assert name == "0.txt and 2 more"


@pytest.mark.parametrize("times", [1, 2000])
def test_keeping_little_of_a_files_text_gets_a_warning(tmp_path, times):
    line = json.dumps({"text": "Not yet", "story": TEXT}) + "\n"
    path = write(tmp_path / "c.jsonl", line * times)
    assert [reason for _, reason in warnings(path)] == [
        "read as jsonl, only about 0% of its text was kept. Check --format and --text-field."
    ]
    assert warnings(path, text_field="story") == []


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("white ele-\nphants", "white elephants"),
        ("white ele- \r\n  phant", "white elephant"),
        ("Gorba\u00ad\nchev", "Gorbachev"),
        ("with-\nout", "without"),
        ("well-\nknown", "well- known"),
        ("ten- or twelve-year", "ten- or twelve-year"),
    ],
)
def test_a_word_that_is_broken_at_a_lines_end(tmp_path, broken, mended):
    files = {"a.txt": broken, "b.jsonl": json.dumps({"text": broken})}
    assert read_all(write_tree(tmp_path, files)).texts == [(mended,)] * 2


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("[Script Info]\n\n[Events]\nFormat: Start, Text\nDialogue: 0,red\\Ntape\n", "SubStation"),
        ("0:00:01.000,0:00:02.000\nred\n\n0:00:02.000,0:00:03.000\ntape\n", "SubViewer"),
        ("@UTF8\n@Begin\n*MOT:\tred tape .\n@End\n", "CHAT"),
        ('File type = "ooTextFile"\ntext = "red tape"\n', "Praat"),
        ("( (NP-SBJ (JJ red)\n  (NN tape)))\n", "treebank"),
        ("(ROOT\n  (NP (JJ red) (NN tape)))\n", "treebank"),
    ],
)
def test_a_format_without_a_reader_is_named_and_not_taken_for_text(tmp_path, content, kind):
    write(tmp_path / "c.txt", content)
    outcome = read_all(tmp_path)
    [(_, reason)] = outcome.tally.passed_over
    assert (outcome.texts, kind in reason) == ([], True)
    assert "tape" in read_all(tmp_path, format="text").texts[0][-1]


@pytest.mark.parametrize("name", ["b.vrt", "b.txt", "b.xml"])
def test_a_field_that_is_named_for_one_file_leaves_vertical_text_as_it_is(tmp_path, name):
    files = {"a.jsonl": '{"story": "Hot"}', name: "<text>\n<s>\nRed\tJJ\ntape\tNN\n</s>\n</text>\n"}
    outcome = read_all(write_tree(tmp_path, files), text_field="story")
    assert outcome.texts == [("Hot",), ("Red tape",)]
