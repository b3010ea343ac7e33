"""The starter reader, on samples in the layout of each of NLTK's corpora and on the real ones."""

import zipfile

import pytest

from compositionality.errors import InputError
from compositionality.formats.tagged_text import detokenize
from indexer.readers.starter import read_starter, starter_files


@pytest.fixture
def read(tmp_path):
    def read(corpus, text):
        path = tmp_path / f"{corpus}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("sample.txt", text)
        return list(read_starter(path))

    return read


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("I ca n't and wo n’t", "I can't and won’t"),
        ("the dog 's , the cat ' s , the hen ’ s", "the dog's, the cat's, the hen’s"),
        ("WE 'RE sure they 'll go", "WE'RE sure they'll go"),
        ("the dogs ' bowls", "the dogs' bowls"),
        ("so-called ' red tapes ' stay", "so-called 'red tapes' stay"),
        ("get 'em , 'tis late", "get 'em, 'tis late"),
        ('a " red car " and a " van " .', 'a "red car" and a "van".'),
        ("gon na pay $ 5 , or .5 %", "gonna pay $5, or .5%"),
        ("wait . . . what ?", "wait... what?"),
        ("red - tape", "red - tape"),
    ],
)
def test_detokenize(tokens, text):
    assert detokenize(tokens) == text


@pytest.mark.parametrize(
    ("corpus", "text", "documents"),
    [
        (
            "brown",
            "\tA/at 1/2/cd cup/nn ;/. ;/.\n``/`` Why/wrb ''/'' ?/. ?/.\n\n\tIt's/pps+bez red/jj",
            [("A 1/2 cup; “Why”?", "It's red")],
        ),
        (
            "masc_tagged",
            "Do_VBP n't_RB co-_NN opt_VB a_DT year_NN -_- old_JJ -_- -_- ever_RB ._. \n\nNo_UH \n",
            [("Don't co-opt a year-old -- ever.", "No")],
        ),
        ("europarl_raw", " \nThe House ' s vote .\nYes .\n", [("The House's vote.", "Yes.")]),
        ("movie_reviews", "it's dull ( very ) . \n", [("it's dull (very).",)]),
        (
            "reuters",
            "ACME &lt;ACM> SEES RED\n  Tape sales rose, and red\n  ink fell.\n      More.\n \n",
            [("ACME <ACM> SEES RED", "Tape sales rose, and red ink fell.", "More.")],
        ),
        ("abc", "Rain\nIt fell.\n\nSun\nIt shone.\n", [("Rain", "It fell."), ("Sun", "It shone.")]),
        ("gutenberg", "1:1 The Red\r\nSea rose.\r\n\r\nEnd", [("The Red Sea rose.", "End")]),
        ("state_union", b"It\xa1\xa6s red\xa1Xso\nsoon.\nEnd", [("It's red--so soon.", "End")]),
        ("inaugural", "Friends—all", [("Friends—all",)]),
        ("webtext", b"caf\xe9 is \x93red\x94\r\ntape jams", [("café is “red”", "tape jams")]),
        (
            "wordnet",
            '  1 A licence | text\n00000042 03 n 01 zorb 0 000 | a ball; "roll it"; "go"  \n',
            [("a ball", "roll it", "go")],
        ),
        ("wordnet", "zorb n 1 0 1 0 00000042\n", []),
    ],
)
def test_each_layout_becomes_natural_text(read, corpus, text, documents):
    found = read(corpus, text)
    assert [document.paragraphs for document in found] == documents
    assert all(document.collection == corpus for document in found)


def test_a_book_is_cut_evenly_and_loses_nothing(read):
    paragraphs = [" ".join([f"word{number}"] * 100) for number in range(40)]
    parts = read("gutenberg", "\n\n".join(paragraphs))
    assert [part.id for part in parts] == [f"gutenberg/sample#{number}" for number in (1, 2, 3, 4)]
    assert [list(part.paragraphs) for part in parts] == [
        paragraphs[start : start + 10] for start in (0, 10, 20, 30)
    ]
    assert [part.id for part in read("gutenberg", paragraphs[0])] == ["gutenberg/sample"]


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "brown.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"brown\.zip is damaged.*Delete it"):
        list(read_starter(tmp_path / "brown.zip"))


def test_the_real_corpora_read_as_words_and_state_their_terms(capsys):
    files = starter_files()
    assert "non-commercial" in capsys.readouterr().err
    assert len(files) == 11
    for path in files:
        document = next(read_starter(path))
        text = " ".join(document.paragraphs)
        assert document.collection == path.stem
        assert " the " in text.lower()
        assert not [mark for mark in ("/nn", "_NN", " n't", " ' s ", "\ufffd") if mark in text]
