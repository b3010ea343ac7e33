"""One parser of CoNLL-U serves `annotate` and the indexer, and tagging loses nothing."""

import os
import pty
import subprocess
import sys

import pytest

from compositionality.errors import InputError
from compositionality.formats.prose import conllu, extract
from indexer.readers import ReadOptions, Tally, find_inputs, read

COLUMNS = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
WORDS = [("red", "_"), ("tape", "SpaceAfter=No"), (".", "_")]


def treebank(words=WORDS, more=()):
    rows = ([str(n), form, *"_" * 7, misc, *more] for n, (form, misc) in enumerate(words, 1))
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def tagged(text):
    span = text.index("red"), text.index("tape") + 4, "idiom"
    return conllu.with_tags(text, [span], "Idiom")


def column(text, number):
    return [line.split("\t")[number] for line in text.splitlines() if "\t" in line]


@pytest.mark.parametrize("own", ["Idiom=Yes", "Idiom=B-idiom", "Idiom=O"])
def test_a_files_own_values_are_kept(own):
    once = tagged(treebank([("red", own), *WORDS[1:]]))
    assert column(once, 9) == [f"{own}|Idiom2=B-idiom", "SpaceAfter=No|Idiom2=I-idiom", "Idiom2=O"]
    assert tagged(once) == once
    assert conllu.free_attribute(once, [], "Idiom") == "Idiom3"


FILES = {
    "a.cupt": COLUMNS + treebank(more=["1:VID"]),
    "a.conllulex": treebank(more=["_"] * 8 + ["O-N"]),
    "no-suffix": COLUMNS + treebank(more=["*"]),
}


@pytest.mark.parametrize("name", FILES)
def test_further_columns_stay_and_the_indexer_reads_them_too(name, tmp_path):
    text = FILES[name]
    assert column(tagged(text), -1) == column(text, -1)
    assert column(tagged(text), 9)[0] == "Idiom=B-idiom"
    (tmp_path / name).write_text(text)
    (source,) = find_inputs([tmp_path / name], ReadOptions(), tmp_path).inputs
    assert [each.paragraphs for each in read(source, ReadOptions(), Tally())] == [("red tape.",)]


@pytest.mark.parametrize("name", FILES)
def test_annotate_reads_further_columns_as_conllu(name):
    assert extract(FILES[name].encode(), name=name).format == "conllu"


def test_a_file_without_a_misc_column_is_not_tagged_in_another():
    with pytest.raises(InputError, match="--output bio"):
        tagged("# global.columns = ID FORM PARSEME:MWE\n1\tred\t*\n2\ttape\t*\n")


def test_a_terminal_gets_control_characters_spelled_out(tmp_path):
    (tmp_path / "a.conllu").write_text("# note = \x1b[2Jgone\n" + treebank())
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "app", "annotate", tmp_path / "a.conllu"]
    subprocess.run(command, stdout=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    for end in (screen, terminal):
        os.close(end)
    assert ("\x1b" in shown, "\\x1b[2Jgone" in shown, "1\tred\t" in shown) == (False, True, True)
