import csv
import gzip
import io
import re
import warnings
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from compositionality.errors import InputError
from compositionality.tables import (
    PhraseList,
    TooLargeError,
    read_phrase_list,
    read_phrases,
    sheets,
    workbooks,
)

PHRASES = ["red tape", "café society", "hot dog"]


def workbook(**contents):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in contents.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "red tape\ncafé society\nhot dog",
        "\n  red tape \r\r\ncafé\u00a0society\r\rhot dog\r\n\x1a",
        "# my list\nred tape\n\ncafé society\n# food\nhot dog\n",
        'Phrase\n"red tape"\n"café society"\n"hot dog"\n',
        "Spring survey\n\nidiom\nred tape\ncafé society\nhot dog\n",
        "phrase;;\nred tape;;\n;;\ncafé society;;\nhot dog;;\n",
        "red tape,\ncafé society,\nhot dog,\n",
        "red tape\tofficial\ncafé society\nhot dog\n",
        "1,red tape,0.5\n2,café society,3\n3,hot dog,1\n",
        "red tape;0,5\ncafé society;3,5\nhot dog;1,5\n",
        "Survey, spring;;\n;;\nid;PHRASE;note\n1;red tape;very old\n2;café society;\n3;hot dog;\n",
        "Survey 7\nred tape,1\ncafé society,2\nhot dog,3\nTotal,6\n",
        "Wendung;Wert\nred tape;1\ncafé society;2\nhot dog;3\n",
        "Search Term,Hits\nred tape,1\ncafé society,2\nhot dog,3\n",
        "wendung,art\nred tape,a\ncafé society,b\nhot dog,c\n",
        "red tape,idiom\ncafé society,literal\nhot dog,idiom\n",
        "#word\tmean\nred-j tape-n\t1\ncafé-n society-n\t2\nhot-j dog-n\t3\n",
        "red tape,phrase\ncafé society,phrase\nhot dog,idiom\n",
        "1. red tape\n2. café society\n3. hot dog\n",
        "1)red tape\n(2) café society\nc) hot dog\n",
        "1 red tape\n2 café society\n3 hot dog\n",
        "- red tape\n* café society\n• hot dog\n",
        "red_JJ tape_NN\ncafé_NN society_NN\nhot_JJ dog_NN\n",
        "red/jj tape/nn\ncafé/nn society/nn\nhot/jj dog/nn\n",
        "English phrase;Source\nred tape;the press\ncafé society;BNC\nhot dog;a menu\n",
        "Fixed wording;Source\nred tape;BNC\ncafé society;BNC\nhot dog;COCA\n",
        "Survey\nid,English phrase\n1,red tape\n2,café society\n3,hot dog\n",
        "Multiword unit\nred tape\ncafé society\nhot dog\n",
        "List of idioms\nred tape\ncafé society\nhot dog\n",
        "Entry;Text\nred tape;Cut the red tape.\ncafé society;He left café society.\nhot dog;\n",
        "phrase,idiom\nred tape,yes\ncafé society,no\nhot dog,yes\n",
        "text,phrase\nno more red tape,red tape\n,café society\na hot dog,hot dog\n",
        "sep=;\nphrase;n\nred tape;1\ncafé society;2\nphrase;n\nhot dog;3\n",
        "phrase,n\n,-\nred tape,1\ncafé society,2\nhot dog,3\n",
        '"phrase" \n"red\ntape"\ncafé society\nhot dog\n',
        '"phrase","n"\n"1","red tape",4\n"2","café society",4\n"3","hot dog",4\n',
        "```\n| phrase | n |\n|---|--:|\n| red tape | 1 |\n| café society | 2 |\n|hot dog|3|\n```",
        '["red tape", "café society", "hot dog"]',
        '```json\n[\n"red tape",\n  // food\n"café society",\n"hot dog"]\n```',
        '# exported\n{"phrase": "red tape"}\n{"phrase": "café society"}\n{"phrase": "hot dog"}',
        '["\\u001b[32mred tape\\u001b[0m", "café society", "hot dog"]',
        "\x1b[01;31m\x1b[Kred\x1b[m\x1b[K tape\ncafé society\nhot dog\n",
        '{"phrases": ["red tape", "caf\\u00e9 society", "hot dog"]}',
        '{"phrase": "red tape"}\n{"n": 1, "phrase": "café society"}\n{"phrase": "hot dog"}\n',
    ],
)
def test_every_layout_gives_the_clean_list(text):
    assert read_phrases(text.encode()) == PHRASES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(encoding, tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes("\r\n".join(["phrase", *PHRASES]).encode(encoding))
    assert read_phrases(path) == PHRASES


@pytest.mark.parametrize(
    "lines",
    [
        ["red tape", "easy come, easy go", "hot dog"],
        ["red tape", "idiom", "hot dog", "text", "tape"],
        ["#1 fan", "?!", "1984", "=1+1 tape", "catch 22", "red tape", "red tape"],
        ['"red tape', "hot dog", "red car", "blue moon", 'a foot of 12"'],
        ['"hot" dog', "[red] tape", "NA", "null"],
        ["red tape", "phrase", "hot dog"],
        ["Kick the bucket", "red tape"],
        ["facial expression", "catch phrase"],
        ["1.5 generation", "9 to 5", "24/7 service", "e. coli", "2 cents"],
        ["give_in", "GIVE_IN", "be_at", "and/or clause"],
    ],
)
def test_each_line_of_a_plain_list_is_one_phrase(lines):
    assert read_phrases("\n".join(lines).encode()) == lines


def test_the_heading_of_a_section_costs_no_phrase_above_it():
    assert read_phrases(b"Red car\n\n# Idioms\nred tape\n") == ["Red car", "red tape"]
    assert read_phrases(b"red car\n\nIdioms\nred tape\n") == ["red car", "Idioms", "red tape"]


def test_a_header_makes_commas_part_of_the_phrases():
    assert read_phrases(b"phrase\nwell, well\nlike father, like son\n") == [
        "well, well",
        "like father, like son",
    ]


def test_a_row_without_its_phrase_keeps_its_place():
    assert read_phrases(b"id,phrase\n1,\n2,red tape\n3, \n4,?\n") == ["", "red tape", "", "?"]


def test_stray_quotes_swallow_no_row():
    text = b'phrase\tnote\nred tape\t"old\nhot dog\tfood\nred car\tlength 12"\n'
    assert read_phrases(text) == ["red tape", "hot dog", "red car"]


def test_a_first_row_with_a_mistyped_number_is_no_header():
    assert read_phrases(b"red tape,about 1\nhot dog,2\nred car,3\n")[0] == "red tape"


def test_the_guard_against_formulas_is_taken_off():
    assert read_phrases(b"phrase\n'=1+1 tape\n'tis true\n") == ["=1+1 tape", "'tis true"]


@pytest.mark.parametrize("column", ["Second Try", "second_try", "2", 2])
def test_a_column_by_name_or_number(column):
    text = b"phrase,Second Try\nred tape,hot dog\n"
    assert read_phrases(text, column=column) == ["hot dog"]


def test_workbook_with_a_title_and_a_sheet_of_notes():
    rows = [["Survey"], [], [None, "id", "phrase"], [None, 1, "=1+1 tape"], [], [None, 2, 1984]]
    assert read_phrases(workbook(notes=[["Read me"]], data=rows)) == ["=1+1 tape", "1984"]


def test_two_sheets_of_phrases_need_a_choice():
    data = workbook(spring=[["red tape"]], autumn=[["hot dog"]])
    with pytest.raises(InputError, match=r"'spring', 'autumn'\. Choose one with --sheet"):
        read_phrases(data)
    assert read_phrases(data, sheet="Autumn") == ["hot dog"]


def test_a_sheet_without_a_header_is_not_left_out_in_silence():
    data = workbook(spring=[["phrase"], ["red tape"]], autumn=[["hot dog"]])
    with pytest.raises(InputError, match="Choose one with --sheet"):
        read_phrases(data)


def test_examples_under_a_vague_header_are_not_taken_for_the_phrases():
    with pytest.raises(InputError, match=r"could be in 'Wendung' .*'Text'"):
        read_phrases(b"Wendung;Text\nred tape;Cut the red tape.\nhot dog;I ate a hot dog.\n")


def test_a_blank_cell_in_a_single_column_keeps_its_place():
    rows = [["phrase"], ["red tape"], [None], ["hot dog"]]
    assert read_phrases(workbook(data=rows)) == ["red tape", "", "hot dog"]
    assert read_phrases(workbook(data=rows[1:])) == ["red tape", "", "hot dog"]
    assert read_phrases(b'phrase\nred tape\n""\n\nhot dog\n') == ["red tape", "", "hot dog"]


def test_the_column_that_was_read_and_the_others_are_given():
    rows = [["id", "Idiom", "seen"], [7, "1. red tape", date(2024, 5, 6)], [8, "hot dog"]]
    assert read_phrase_list(workbook(Spring=rows)) == PhraseList(
        phrases=["red tape", "hot dog"],
        column=2,
        column_name="Idiom",
        sheet="Spring",
        header=["id", "Idiom", "seen"],
        rows=[["7", "1. red tape", "2024-05-06"], ["8", "hot dog", ""]],
    )
    plain = read_phrase_list(b"red tape\n")
    assert plain == PhraseList(["red tape"], 1, None, None, [""], [["red tape"]])


def with_parts(data, **edits):
    """A workbook in which a function has rewritten each named part."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w", 8) as new:
        for name in old.namelist():
            edit = edits.get(name.rpartition("/")[2].removesuffix(".xml"), bytes)
            new.writestr(name, edit(old.read(name)))
    return packed.getvalue()


def repeated(tag, times):
    return lambda xml: re.sub(rb"<%b .*?(</%b>|/>)" % (tag, tag), lambda m: m[0] * times, xml)


def test_a_long_workbook_is_refused_before_a_row_is_parsed(monkeypatch):
    data = with_parts(workbook(data=[["red tape"]]), sheet1=repeated(b"row", 200_000))
    monkeypatch.delattr("openpyxl.worksheet._reader.WorkSheetParser.parse_row")
    with pytest.raises(TooLargeError, match=r"has over 150,000 cells\. Split it"):
        read_phrases(data, max_rows=5000)


@pytest.mark.parametrize("max_rows", [5000, None])
def test_one_long_string_in_every_row_is_refused_before_it_is_copied(max_rows, monkeypatch):
    link = b'<Override PartName="/xl/sharedStrings.xml" ContentType="%b"/></Types>'
    rows = b"<sheetData>%b</sheetData>" % (b'<row><c t="s"><v>0</v></c></row>' * 40_000)
    edits = {
        "[Content_Types]": lambda xml: re.sub(
            rb"<Override[^>]*sharedStrings[^>]*>", b"", xml
        ).replace(b"</Types>", link % SHARED_STRINGS.encode()),
        "sheet1": lambda xml: re.sub(rb"<sheetData>.*</sheetData>", rows, xml),
    }
    data = io.BytesIO(with_parts(workbook(data=[["a"]]), **edits))
    with zipfile.ZipFile(data, "a") as archive, warnings.catch_warnings(action="ignore"):
        strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"red tape " * 3600}</t></si></sst>'
        archive.writestr("xl/sharedStrings.xml", strings)
    monkeypatch.delattr(workbooks, "rows_of")
    with pytest.raises(TooLargeError, match="characters in its cells"):
        read_phrases(data.getvalue(), max_rows=max_rows)


def test_many_sheets_or_styles_do_not_multiply_the_work():
    data = workbook(data=[["red tape"]])
    with pytest.raises(InputError, match="damaged workbook"):
        read_phrases(with_parts(data, workbook=repeated(b"sheet", 50)))
    assert read_phrases(with_parts(data, styles=repeated(b"xf", 100_000))) == ["red tape"]


@pytest.mark.parametrize(
    "data", [b"a b\n" * 500, b"\n" * 99_999, b"a b," * 99_999], ids=["rows", "lines", "cells"]
)
def test_a_text_is_bounded_too(data):
    with pytest.raises(TooLargeError, match="Split it"):
        read_phrases(data, max_rows=100)


def test_a_users_own_workbook_has_a_ceiling(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_CELLS", 3)
    with pytest.raises(InputError, match="Split it"):
        read_phrases(workbook(data=[["red tape"]] * 4))


def other_zip():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("content.xml", "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "holds no phrases"),
        (b"phrase\n\n", {}, "holds no phrases"),
        (b"1,2\n3,4\n", {}, "holds no phrases, only column 1"),
        (b"red tape,hot dog\nred car,blue moon\n", {}, "column 1 .*column 2 .*--column"),
        (b"phrase,n\nred tape,1\neasy come, easy go,2\n", {}, "line 3: 3 cells.*quotes"),
        (b"red tape,1\nhot dog,1\neasy come, easy go,2\n", {}, "line 3: 3 cells"),
        (b"hot dog,1\nphrase,n\nred tape,2\n", {}, "line 2.*Move the header"),
        (b"phrase,n\nred tape,1\n", {"column": "mwe"}, "no column 'mwe'. It has 'phrase'"),
        (b"phrase,n\nred tape,1\n", {"column": 0}, "no column 0"),
        (b"red tape\n", {"sheet": "data"}, "not a workbook"),
        (b"red tape\nhot\0dog\n", {}, "line 2: the control character"),
        (b'["red tape", ', {}, "JSON"),
        (b'My list\n\n{\n "phrases": ["red tape"]}', {}, "line 3: JSON starts here"),
        (b"id\n1\n2\n3\n", {}, "holds no phrases, only column 1"),
        (b"id,phrase\n1,\n2,\n", {}, "'phrase' is empty"),
        (b'["red \\ud800"]', {}, "JSON"),
        pytest.param(b"red tape," * 1001, {}, "over 1000 columns", id="wide"),
        (b"<html><table>", {}, "HTML"),
        (b"%PDF-1.7", {}, "PDF"),
        (b"\x89PNG\r\n\x1a\n", {}, "it is a picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "old or password-protected"),
        pytest.param(gzip.compress(b"red tape")[:-5], {}, "cut short", id="gzip"),
        pytest.param(other_zip(), {}, "no .xlsx workbook", id="zip"),
        pytest.param(workbook(a=[["red tape"]])[:900], {}, "damaged workbook", id="cut"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(data, options, message):
    with pytest.raises(InputError, match=f"^upload.*{message}"):
        read_phrases(data, name="upload", **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_phrases(tmp_path / "absent.txt")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.text("ab é,;|\"'", max_size=12), max_size=6).filter(lambda p: "".join(p).strip()),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_saves_comes_back(phrases, separator, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([("id", "phrase"), *enumerate(phrases)])
    assert read_phrases(text.getvalue().encode()) == [" ".join(p.split()) for p in phrases]
