import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compositionality.errors import InputError, SettingError
from compositionality.evaluation.gold import read_gold

CLEAN = [("paper tiger", 0.25), ("café table", 4.125), ("tin cup", 5.0)]
VOTES = "paper tiger,1,1,1,1\ncafé table,0,1,0,0\ntin cup,0,0,0,0\n"
REDDY = (
    "#word\tWord1_mean Word1_std Word2_mean Word2_std Cpd_mean Cpd_std mean1*mean2\n"
    "paper-n tiger-n\t1.0 0.1 2.0 0.2 0.25 0.3 2.0\n"
    "café-n table-n\t3.0 0.1 4.0 0.2 4.125 0.3 12.0\n"
    "tin-j cup-n\t2.0 0.1 1.0 0.2 5.0 0.3 2.0\n"
)
RAMISCH = (
    "compound_lemma\tcompound_surface\tnAnnot\tcompositionality\tavgHead\tequivalents\n"
    "paper_tiger\tpaper_tigers\t9\t0.25\t1\tempty threat(2);bluff(2)\n"
    "café_table\tcafé_table\t8\t4.125\t5\tsmall table(3);desk(2)\n"
    "tin_cup\ttin_cup\t7\t5\t4\tmug(4);beaker(2)\n"
)


def pairs(source, **options):
    gold = read_gold(source.encode() if isinstance(source, str) else source, **options)
    return list(zip(gold.phrases, gold.ratings, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "phrase\tscore\npaper tiger\t0.25\ncafé table\t4.125\ntin cup\t5\n",
        "paper tiger,.25\ncafé table,4.125\ntin cup,5.",
        'paper tiger,"0,25"\ncafé table,"4,125"\ntin cup,5\n',
        "\ufeffRatings;\r\n;\r\nWendung;Wert\r\npaper tiger;0,25\r\ncafé table;4,125\r\ntin cup;5",
        "paper tiger 0,25\ncafé table 4,125\ntin cup 5\n",
        "phrase score\npaper_tiger 0.25\ncafé_table 4.125\ntin_cup 5\n",
        "phrase       score\npaper tiger  0.25\ncafé table   4.125\ntin cup      5\n",
        "0.25|paper tiger\n4.125|café table\n5|tin cup\n",
        "1,paper tiger,0.25\n2,café table,4.125\n3,tin cup,5\n",
        ",mwe,sd,Mean rating (0-5)\n0,paper tiger,1,0.25\n1,café table,2,4.125\n2,tin cup,1,5\n",
        "# phrase,score\npaper tiger,25%\n# furniture\ncafé table,4.125\ntin cup,5e0\nMean,3.1\n",
        '[["paper tiger", 0.25], ["café table", 4.125], ["tin cup", 5]]',
        REDDY,
        REDDY.replace("\t", " "),
        REDDY.replace(" ", "\t").replace("-n\tt", "-n t").replace("-j\t", "-j "),
        REDDY.replace("\t", ";").replace(".", ","),
        RAMISCH,
        RAMISCH.replace("\t", ","),
    ],
)
def test_every_layout_gives_the_clean_ratings(text):
    assert pairs(text) == CLEAN
    assert pairs(text.encode("utf-16")) == CLEAN


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Ratings",), (), ("phrase", "score"), *CLEAN[:2], (), ("tin cup", " 5,0")]:
        book.active.append(row)
    book.save(tmp_path / "ratings.xlsx")
    assert pairs(tmp_path / "ratings.xlsx") == CLEAN
    assert [row.line for row in read_gold(tmp_path / "ratings.xlsx").rows] == [4, 5, 7]


def test_a_rating_that_a_spreadsheet_made_a_date_is_refused():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [("phrase", "score"), *CLEAN]:
        book.active.append(row)
    book.active["B3"].number_format = "d-mmm"
    book.save(data)
    with pytest.raises(InputError, match=r"line 3.*not a number"):
        read_gold(data.getvalue())


@pytest.mark.parametrize("text", [VOTES, "Four raters;;;;\n" + VOTES.replace(",", ";")])
def test_farahmands_votes_mean_idiomatic(text):
    gold = read_gold(text.encode(), name="votes.csv")
    assert [row.rating for row in gold.rows] == [1, 0.25, 0]
    assert gold.ratings == [0, 0.75, 1]
    assert gold.description.startswith("votes.csv in the layout of Farahmand 2015")
    assert gold.description.endswith("higher means idiomatic")


def test_options_overrule_a_published_layout():
    assert read_gold(VOTES.encode(), higher="literal").ratings == [1, 0.25, 0]
    assert read_gold(REDDY.encode(), rating_column="Word1_mean").ratings == [1, 3, 2]
    assert read_gold(RAMISCH.encode(), column="compound_surface").phrases[0] == "paper tigers"


def test_raters_are_averaged_and_the_scale_is_mirrored():
    text = "phrase,a,b\npaper tiger,5,4\ncafé table,2,2\ntin cup,1,1\n"
    gold = read_gold(text.encode(), rating_column=["a", 3], higher="idiomatic")
    assert gold.ratings == [1, 3.5, 4.5]


def test_blank_and_repeated_phrases_stay_and_skipped_lines_are_told():
    gold = read_gold(b"Draft\nphrase,score\ntin cup,1\n,2\nTin cup,3\nTotal,6\n")
    assert [(row.line, row.phrase, row.rating) for row in gold.rows] == [
        (3, "tin cup", 1),
        (4, "", 2),
        (5, "Tin cup", 3),
    ]
    skipped, repeated = gold.warnings
    assert "line 1, 'Draft'; line 6, 'Total 6'" in skipped.message
    assert repeated.code == "repeated_phrases"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("paper tiger\ntin cup\n", "has no ratings"),
        ("id,phrase\n1,paper tiger\n2,tin cup\n", "has no ratings"),
        ("1,paper tiger\n2,tin cup\n", "has no ratings"),
        ("phrase,score\n,1\n,2\n", "'phrase' is empty"),
        ("phrase,a,b\npaper tiger,1,2\n", "could be in 'a'.*'b'.*--rating-column"),
        ("phrase,a,b,c,d\n" + VOTES, "--rating-column"),
        ("phrase,idiomaticity\npaper tiger,5\n", "--higher idiomatic"),
        ("phrase,score (1 = non-compositional)\npaper tiger,1\n", "--higher idiomatic"),
        ("phrase,score\npaper tiger,0,25\ntin cup,5\n", "line 2: 3 cells"),
        ("paper tiger,0,25\ntin cup,5\ntin box,4\n", "line 1: 3 cells"),
        ("paper tiger,0,25\ntin cup,4,5\n", "--rating-column"),
        ("phrase,score\npaper tiger,1\ntin cup,\n", "line 3: the rating in 'score' is empty"),
        ("paper tiger,\ntin cup,5\ntin box,4\n", "line 1.*empty"),
        ("paper tiger,N/A\ntin cup,5\ntin box,4\n", "line 1.*'N/A', not a number"),
        ("paper tiger,low\ntin cup,5\ntin box,4\n", "line 1.*'low', not a number"),
        ("phrase,score\npaper tiger,nan\n", "line 2.*not a number"),
        ("phrase,score\npaper tiger,1e999\n", "line 2.*not a number"),
        ("paper tiger;1,250\ntin cup;0.5\n", "line 1: '1,250' could be a fraction or thousands"),
        ("paper tiger;980\ntin cup;1.250\n", "line 2: '1.250' could be"),
        (REDDY.replace("3.0 0.1 ", ""), "line 3: 6 values"),
        (REDDY.replace("3.0 0.1 ", "").replace("\t", ";"), "line 3: 6 values"),
    ],
)
def test_a_doubt_is_named_and_never_guessed(text, message):
    with pytest.raises(InputError, match=f"^gold.csv.*{message}"):
        read_gold(text.encode(), name="gold.csv")


def test_an_unknown_direction_is_refused():
    with pytest.raises(SettingError, match="literal or idiomatic"):
        read_gold(VOTES.encode(), higher="up")


PIECES = [*',;\t|" \n\n#[]{}:-²', "phrase", "score", "tin cup", "1", "0,5", "Total", "sep="]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_gives_rows_or_a_message(pieces):
    try:
        outcome = pairs("".join(pieces))
    except InputError as error:
        outcome = str(error)
    assert outcome
