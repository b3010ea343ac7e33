"""FBIS's labels, however they are spaced, are no words of a document."""

import pytest

from indexer.readers import ReadOptions, Tally, find_inputs, read

PROSE = "The article type that they like is short."


@pytest.mark.parametrize(
    "labels",
    [
        "\nArticle   Type:BFN\n\n[Text] ",
        "Article   Type:BFN \n  [Text] ",
        "\n  Article\tType: CSO\n",
        "\nArticle\nType:BFN\n",
        "\nArticle   Type:BFN ",
        "\nLanguage: <F P=105> Ruritanian </F>\nArticle   Type:BFN\n",
        "\nLanguage: Ruritanian Article   Type:BFN\n",
        "\nDocument  Type:FOREIGN MEDIA NOTE\n",
    ],
)
@pytest.mark.parametrize("prose", [PROSE, "They agreed.\n"])
def test_the_labels_are_dropped(tmp_path, labels, prose):
    file = tmp_path / "fb396001"
    file.write_text(f"<DOC>\n<DOCNO> FBIS3-1 </DOCNO>\n<TEXT>{labels}{prose}</TEXT>\n</DOC>\n")
    (source,) = find_inputs([file], ReadOptions(), tmp_path).inputs
    assert [each.paragraphs for each in read(source, ReadOptions(), Tally())] == [(prose.strip(),)]
