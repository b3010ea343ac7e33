"""Files of the kinds that linters and translation tools are known to misread."""

from pathlib import Path

import pytest

from compositionality import Annotator
from compositionality.annotation.documents import annotate_file
from compositionality.formats.prose import NoDocumentError, extract

CASES = Path(__file__).with_name("cases")
CAKE, TAPE, THUMB, BEANS = "piece of cake", "red tape", "rule of thumb", "spill the beans"
LEG, TASK, DEVIL = "leg", "to task", "devil"

# A part of each phrase that is found, with its line.
EXPECTED = {
    "step.mdx": [(CAKE, 5)],
    "mdx-nested.mdx": [(CAKE, 4), (THUMB, 10)],
    "step-fence.mdx": [(CAKE, 6)],
    "footnote.md": [(CAKE, 5)],
    "deflist.md": [(CAKE, 4)],
    "between-comments.mdx": [(CAKE, 2)],
    "off-one-phrase.mdx": [(TAPE, 2), (CAKE, 2)],
    "mdx-comment.mdx": [(THUMB, 9)],
    "mdx-export.mdx": [(THUMB, 8)],
    "hugo-highlight.md": [(THUMB, 7)],
    "liquid-highlight.md": [(THUMB, 9)],
    "myst-colon.md": [(CAKE, 2)],
    "myst-comment.md": [(CAKE, 3)],
    "fm-toml.md": [(CAKE, 2), (THUMB, 6)],
    "iffalse.tex": [(CAKE, 7)],
    "workflow.yml": [],
    "page.html": [(TAPE, 1), (CAKE, 2), (THUMB, 4), (CAKE, 5), (TAPE, 6)],
    "i18next-trans.json": [(CAKE, 1), (TAPE, 1), (BEANS, 1), (THUMB, 1)],
    "rich.json": [(CAKE, 1)] * 3,
    "icu-apostrophe.json": [(DEVIL, 1)],
    "icu-apostrophe.arb": [(DEVIL, 1)],
    "accel.po": [(TAPE, 4), (BEANS, 7), (CAKE, 10), (THUMB, 13)],
    "slot.json": [(LEG, 1), (TASK, 1)] * 2,
    "android-xliffg.xml": [(LEG, 2), (CAKE, 4)],
    "angle.json": [(CAKE, 1)],
    "nl.json": [],
    "en.po": [(CAKE, 7)],
    "messages.en.xlf": [(CAKE, 3)],
    "Fr.xcstrings": [(CAKE, 2)],
    "source.adoc": [(CAKE, 8)],
    "adoc-comment.adoc": [(CAKE, 6)],
    "notebook.ipynb": [(CAKE, 4), (CAKE, 6)],
    "app_de.ts": [(CAKE, 4)],
    "Strings.resx": [(CAKE, 3)],
    "main.ftl": [(CAKE, 3), (TAPE, 5), (BEANS, 6)],
    "strings.csv": [(CAKE, 2)],
    "helm.yaml": [(CAKE, 4)],
    "lines.json": [(CAKE, 1), (TAPE, 2)],
    "docbook-part.xml": [(CAKE, 1)],
    "tab-line.yaml": [(CAKE, 1)],
    "cref.tex": [(TAPE, 1)],
    "equation-macro.tex": [(CAKE, 3), (TAPE, 5)],
    "cjk.md": [(CAKE, 1), (CAKE, 3), (CAKE, 5)],
}
REFUSED = {"notes.org": "an Org", "paper.typ": "a Typst", "jekyll-search.json": "a template"}


@pytest.fixture(scope="module")
def annotator():
    return Annotator.open()


def test_every_file_has_its_expectation():
    assert {path.name for path in CASES.iterdir()} == {*EXPECTED, *REFUSED}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_idioms_of_the_prose_are_found_on_their_lines_and_no_others(name, annotator):
    file = extract((CASES / name).read_bytes(), name=name, in_folder=True)
    spans = annotate_file(annotator, file, kinds=["idiom"])
    parts = {part for found in EXPECTED.values() for part, _ in found}
    found = [(next((p for p in parts if p in s.phrase), s.phrase), s.line) for s in spans]
    assert found == EXPECTED[name]
    assert file.unread is None


@pytest.mark.parametrize("name", REFUSED)
def test_a_sound_file_that_is_not_read_is_called_what_it_is(name):
    with pytest.raises(NoDocumentError, match=f"^{name} is {REFUSED[name]}") as raised:
        extract((CASES / name).read_bytes(), name=name)
    assert "Mend" not in str(raised.value)
