"""Users' text stays text in a spreadsheet, in JSON and on a terminal."""

import csv
import io
import json
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.cli.terminal import table
from app.exports import to_csv, to_json
from compositionality.results import Notice

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from('=+-@,"\r\n\t \x1b\\'))


def cells(row):
    (read,) = csv.reader(io.StringIO(to_csv([row]).decode(), newline=""))
    return read


@pytest.mark.parametrize(
    "text", ["=1+1 tape", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "\n=1"]
)
def test_a_formula_becomes_text(text):
    assert cells([text])[0].lstrip("\n").startswith("'")
    assert cells([text])[0].replace("'", "") == text


@pytest.mark.parametrize("separator", [";", "\t"])
@given(st.lists(st.text(' ;\t\n"=+a,'), min_size=1, max_size=3))
@example(["red;=1+1 tape"])
def test_no_formula_where_a_spreadsheet_has_another_separator(separator, row):
    read = csv.reader(io.StringIO(to_csv([row]).decode(), newline=""), delimiter=separator)
    assert not [cell for line in read for cell in line if cell.lstrip(" ").startswith(("=", "+"))]


def test_ordinary_cells_are_unchanged():
    row = ['say "no", twice', "a=b", "café\nsociety"]
    assert cells([*row, -1.5, None]) == [*row, "-1.5", ""]


@given(ANY_TEXT)
def test_any_text_is_one_cell_and_no_formula(text):
    first, second = cells([text, "end"])
    assert second == "end"
    assert not first.lstrip().startswith(("=", "+", "-", "@"))


@given(ANY_TEXT)
def test_any_text_is_one_line_of_a_table_without_controls(text):
    lines = table(["phrase", "n"], [[text, 1]]).split("\n")
    assert len(lines) == 3
    assert not {unicodedata.category(sign) for sign in lines[2]} & {"Cc", "Cs", "Zl", "Zp"}


def test_wide_and_combining_characters_keep_columns_aligned():
    assert table((), [["赤い", 1], ["cafe\u0301", 2]]) == "赤い  1\ncafe\u0301  2"


def test_a_lone_surrogate_becomes_the_replacement_character():
    written = to_json([Notice("caf\udce9", "\\ud800 😀")])
    assert json.loads(written) == [{"code": "caf\ufffd", "message": "\\ud800 😀"}]
