"""Prose out of files, with its places."""

import random
import re
import subprocess
import sys

import pytest
from prose_samples import TEXT_FORMATS, docx, sample

from compositionality.errors import InputError, SettingError
from compositionality.formats.prose import FORMATS, extract, word


def prose(content, name):
    return [" ".join(passage.text.split()) for passage in extract(content, name=name).passages]


def keyed(content, name):
    return [(p.key(), " ".join(p.text.split())) for p in extract(content, name=name).passages]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "One.\n\n~~~\n\nTwo.\n\n~~~\n\n    Three.", ["One.", "Two.", "Three."]),
        ("a.txt", "Run::\n\n    a b\n\n    c d\n\nDone", ["Run:", "Done"]),
        ("a.txt", "> a *b*\n> <i>c</i> ``d`` e~f", ["a b c … e f"]),
        ("a.txt", "````\n```\nx\n```\n````\nAfter\n```\nopen", ["… After ``` open"]),
        ("a.md", "One.\n\n~~~\n\nTwo.", ["One.", "Two."]),
        ("a.md", "~~~\ncode\n~~~\n\n    code\n\nText", ["Text"]),
        ("a.md", "````\n```\ncode\n````\nAfter", ["After"]),
        ("a.md", "1. Item\n\n   ```\n   code\n   ```\n2. ``a ` b`` c", ["Item", "… c"]),
        ("a.md", "[a b](c) d ![e *f*](g) <http://h.org> i", ["a b d … … i", "e f"]),
        (
            "a.md",
            "A <code>b</code> c&nbsp;d \\*e\n\n<div title='f'>g</div>",
            ["A … c d *e", "f", "g"],
        ),
        ("a.md", "| a b | a b |\n|-|-|\n| c \\| d | `e` |", ["a b", "a b", "c | d"]),
        ("a.md", "---\ntitle: A b\nslug: c d\n---\nText", ["A b", "Text"]),
        ("a.md", "---\n\nText\n\n---\nMore", ["Text", "More"]),
        ("a.md", "!!! note\n\n    A b\n\n```{tip}\nC d\n```", ["A b", "C d"]),
        ("a.md", "A[^1] b[^n] [^c](d)\n\n[^1]: Note.\n\n[e]: f", ["A b ^c", "Note."]),
        ("a.md", "[0 " * 9 + "[a [b]](c) d", ["[0 " * 9 + "a [b] d"]),
        ("a.tex", "\\(a \\(b\n\nC \\(d\\)", ["…a …b", "C …"]),
        ("a.md", "# A {#b}\n- [x] C\n\n> [!NOTE]\n> D", ["A", "C", "D"]),
        ("a.md", "A $\\frac{b}{c}$ costs $5 or $6", ["A … costs $5 or $6"]),
        ("a.md", "Use dry_run, --dry-run or dry-run.sh", ["Use …, … or …"]),
        ("a.rst", "Title\n~~~~~\n\nText::\n\n   code\n\nMore", ["Title", "Text:", "More"]),
        ("a.rst", "``a`` *b* `c d <http://e>`_ :func:`f` :ref:`g h <i>`", ["… b c d … g h"]),
        ("a.rst", ".. class:: A(b, c)\n   :noindex:\n\n   Text\n\n.. a comment", ["Text"]),
        ("a.rst", ".. code-block:: c\n\n   a b\n\n.. note:: A\n   b\n\n>>> c d", ["A b"]),
        ("a.rst", ".. image:: a.png\n   :alt: A b\n\n.. include:: missing.rst", ["A b"]),
        ("a.rst", "+-----+-----+\n| a b | a b |\n| c   | d   |\n+-----+-----+", ["a b c", "a b d"]),
        ("a.rst", "+--+\n| crooked |\n+--+", ["+--+ | crooked | +--+"]),
        ("a.html", "<p><b>a</b> b\n\nc<br>d<p>e&amp;f <code>g</code>", ["a b c d", "e&f …"]),
        ("a.html", '<img alt="a b" title=c src="d e"><!-- f --><pre>g</pre>', ["a b", "c"]),
        ("a.html", "<script>a<b</script><p><code>open<p>Text", ["Text"]),
        ("a.tex", "\\emph{a b} c~d % e\nf \\cite[p. 2]{g} $h$ caf\\'e", ["a b c d f … … café"]),
        ("a.tex", "\\section[s]{A b} c\\footnote{d e} f", ["A b", "c f", "d e"]),
        ("a.tex", "\\begin{verbatim}\na {\n\\end{verbatim} \\verb|b| \\url{c%d} e", ["… … e"]),
        ("a.tex", "\\newcommand{\\b}[1]{\\begin{equation}}\n\nA $5\n\nB $c$", ["A …5", "B …"]),
        ("a.xml", "<a><p>A <emphasis>b</emphasis></p><p>C <code>d</code></p></a>", ["A b", "C …"]),
    ],
)
def test_a_document_gives_its_prose_alone(name, content, expected):
    assert prose(content, name) == expected


XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body><group>
<trans-unit id="1" resname="a"><source>A <g id="b">b</g> <bpt>&lt;i></bpt>c <x id="n"/></source>
<target>T t</target><note>N n</note><alt-trans><source>O o</source></alt-trans></trans-unit>
<trans-unit id="2" translate="no"><source>D d</source></trans-unit></group></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0"><file><unit id="a"><notes><note>N n</note></notes>
<segment><source>A <pc id="1">b</pc>.</source><target>T t</target></segment>
<segment><source>C <ph id="2"/></source></segment></unit></file></xliff>"""
ANDROID = r"""<!DOCTYPE resources [<!ENTITY app "My app">]><resources xmlns:xliff="x">
<string name="a">someone\'s <b>leg</b> <xliff:g>x y</xliff:g> %1$s &app;</string>
<string name="b" translatable="false">B b</string><color name="c">C c</color>
<plurals name="d"><item quantity="one"><![CDATA[<i>D</i> &amp; d]]></item></plurals>
<string-array name="e"><item>E e</item></string-array></resources>"""
GETTEXT = r"""# A comment
msgid ""
msgstr "Language: de\n"

msgid "a piece of "
"cake."
msgstr "T t"

msgctxt "menu"
msgid "%d \"b\""
msgid_plural "%d bs"
msgstr[0] "T t"

#~ msgid "O o"
#~ msgstr "T t"
"""
XCODE = """{"sourceLanguage": "en", "strings": {"A a": {"comment": "N n"}, "b": {"localizations": {
"de": {"stringUnit": {"value": "T t"}}, "en": {"stringUnit": {"value": "B b"}}}}}}"""


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.xlf", XLIFF_1, [("a", "A b c …")]),
        ("a.xliff", XLIFF_2, [("a", "A b. C …")]),
        (
            "strings.xml",
            ANDROID,
            [("a", "someone's leg … … My app"), ("d[one]", "D & d"), ("e[0]", "E e")],
        ),
        (
            "a.po",
            GETTEXT,
            [("a piece of cake.", "a piece of cake."), ("menu", '… "b"'), ("menu", "… bs")],
        ),
        (
            "a.strings",
            '/* N n */ "a b" = "C %@\\nd"; e="F f";',
            [("a b", "C …"), ("a b", "d"), ("e", "F f")],
        ),
        (
            "a.stringsdict",
            "<plist><key>a</key><dict><key>one</key><string>B b</string></dict></plist>",
            [("a.one", "B b")],
        ),
        ("a.properties", "# N n\na\\ b : it''s \\\n  c\nd=e-f", [("a b", "it's c")]),
        ("a.json", '{"a b": {"c": ["D \\u00e9", 1, "e-f"]}, /* g */}', [("a b.c.0", "D é")]),
        ("a.json", '{"a": {"message": "B b", "description": "N n"}}', [("a", "B b")]),
        (
            "a.arb",
            '{"a": "{n, plural, one {b c} other {{n} d}}", "@a": {"description": "N n"}}',
            [("a", "b c"), ("a", "… d")],
        ),
        ("a.xcstrings", XCODE, [("A a", "A a"), ("b", "B b")]),
        (
            "a.yml",
            "a b:\n  c: &x 'it''s d' # N n\n  e:\n  - *x\n  - | # N\n    F\n    f\n",
            [("a b.c", "it's d"), ("a b.e.1", "F f")],
        ),
    ],
)
def test_a_catalogue_gives_its_source_strings_with_their_keys(name, content, expected):
    assert keyed(content, name) == expected


def test_a_sentence_runs_on_across_cues_and_each_word_keeps_its_time():
    srt = (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Lost in red...</i>\n\n"
        "2\n00:00:02,500 --> 00:00:03,000\n...tape.\n\n"
        "3\n00:00:04,000 --> 00:00:05,000\n- One\n- Two\n\n"
        "4\n00:01:00,000 --> 00:01:01,000\nlater\n"
    )
    first, *others = extract(srt, name="a.srt").passages
    assert [first.text, *(p.text for p in others)] == [
        "Lost in red\ntape.",
        "- One",
        "- Two",
        "later",
    ]
    assert (first.key(8), first.key(12)) == ("00:00:01,000", "00:00:02,500")


def test_rolling_captions_give_each_line_once():
    vtt = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE a note\nof two lines\n\n"
        "first\n00:01.000 --> 00:02.000 align:start\none<00:01.500><c> two</c>\n\n"
        "00:02.000 --> 00:03.000\none two\nthree\n\n00:03.000 --> 00:04.000\nthree\nfour\n"
    )
    assert prose(vtt, "-") == ["one two three four"]


def test_a_word_document_has_a_line_for_each_paragraph():
    content = docx(
        "<w:p/><w:p><w:r><w:t>Red ta</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del>"
        "<w:hyperlink><w:r><w:t>pe </w:t></w:r></w:hyperlink>"
        '<w:r><w:rPr><w:rStyle w:val="VerbatimChar"/></w:rPr><w:t>code</w:t></w:r></w:p>'
        '<w:p><w:pPr><w:pStyle w:val="SourceCode"/></w:pPr><w:r><w:t>code</w:t></w:r></w:p>'
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>",
        footnotes="<w:footnote><w:p><w:r><w:t>Note</w:t></w:r></w:p></w:footnote>",
    )
    found = extract(content)
    assert [(p.text, found.place(p.span()[0])) for p in found.passages] == [
        ("Red tape …", (2, 1)),
        ("Cell", (4, 1)),
        ("Note", (5, 1)),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "A\n<!-- a note -->"),
        ("a.md", "A\nb <!-- a note --> c"),
        ("a.mdx", "\n{/* a note */}"),
        ("a.rst", "\n.. a note"),
        ("a.html", "<p>\n<!--a note-->"),
        ("a.tex", "A\nb % a note"),
        ("a.po", "\n#. a note"),
        ("a.xml", "<resources>\n<!-- a note --></resources>"),
        ("a.strings", "\n// a note"),
        ("a.json", "{\n// a note\n}"),
        ("a.yml", "a: 'b # c'\nd: e # a note"),
        ("a.properties", "\n! a note"),
        ("a.vtt", "\nNOTE a note"),
    ],
)
def test_a_comment_is_given_with_its_place(name, content):
    found = extract(content, name=name)
    (comment,) = found.comments
    assert comment.text == found.source[comment.start : comment.end] == "a note"
    assert found.place(comment.start)[0] == 2


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_every_word_is_read_once_and_stands_at_its_place(format):
    chance = random.Random(format)
    for _ in range(25):
        numbers = iter(range(1000))
        sentences = [
            " ".join(
                f"{chance.choice(['Wo', 'Café', '😀Wo', 'O’Wo'])}{next(numbers)}x"
                for _ in range(chance.randint(2, 12))
            )
            + "."
            for _ in range(chance.randint(1, 6))
        ]
        name, text = sample(
            format, sentences, chance.randint(12, 60), chance.choice(["\n", "\r\n"])
        )
        encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16"])
        found = extract(text.encode(encoding), name=name)
        assert [" ".join(passage.text.split()) for passage in found.passages] == sentences
        for passage in found.passages:
            for number in re.finditer(r"\d+x", passage.text):
                line, column = found.place(passage.span(*number.span())[0])
                assert text.splitlines()[line - 1][column - 1 :].startswith(number[0])


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "docx"])
def test_a_mangled_file_is_read_or_refused(format):
    chance = random.Random(format)
    _, text = sample(format if format in TEXT_FORMATS else "android", ["Some red tape."] * 4, 12)
    signs = [*"<>{}[]\\\"'`*_|&#%$:=-\n\r\t \ud800\x0c", "<![", "&#", "::", "\\u", ".. ", "-->"]
    for _ in range(60):
        mangled = list(text)
        for _ in range(chance.randint(1, 8)):
            at = chance.randrange(len(mangled))
            mangled[at : at + chance.randint(0, 2)] = [chance.choice(signs)]
        try:
            found = extract("".join(mangled), format=format)
        except InputError:
            continue
        for passage in found.passages:
            start, end = passage.span()
            assert 0 <= start <= end <= len(found.source)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'{"a": "b",\n"c" "d"}', "JSON: expecting ':' delimiter on line 2"),
        ("a.json", b"[" * 200_000 + b"]" * 200_000, "nested too deeply"),
        ("a.md", b">" * 200 + b" text", "nested too deeply"),
        ("a.yml", b"a: b\n c: d", "YAML: .* on line 2"),
        ("a.po", b'msgid "a"\nmsgstr "b', "gettext: .* on line 2"),
        ("a.xlf", b"<xliff>\n<file></xliff>", "XLIFF: mismatched tag on line 2"),
        ("a.xlf", b"<html/>", "<html> stands in place of <xliff>"),
        ("a.strings", b'"a" = "b"\n"c" = "d";', "iOS strings: .* on line 2"),
        ("a.srt", b"Just a story.", "SRT: .* on line 1"),
        ("a.docx", docx("<w:p/>")[:-30], "Word: it is damaged"),
        ("a.md", b"%PDF-1.7", "not text: it is a PDF file"),
        ("a.txt", b"text and then \0\0\1\2 more of it", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(name, content, cause):
    with pytest.raises(InputError, match=f"^{name} .*{cause}"):
        extract(content, name=name)


def test_a_word_document_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(word, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(InputError, match="over 1 MB"):
        extract(docx(" " * (2 << 20)), name="a.docx")


def test_the_format_is_given_or_told_by_name_and_then_by_opening():
    page = "<!DOCTYPE html><p>Text"
    formats = [extract(page, **how).format for how in ({}, {"name": "a.md"}, {"format": "text"})]
    assert formats == ["html", "markdown", "text"]
    with pytest.raises(SettingError, match="choose from text, markdown"):
        extract(page, format="pdf")


def test_a_parser_is_imported_only_for_its_format():
    code = (
        "import sys; from compositionality.formats.prose import extract; extract('a', name='a.md');"
        "print({'numba', 'docutils', 'yaml', 'markdown_it'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'markdown_it'}\n"


def test_a_paragraph_too_long_for_the_parser_of_rest_still_loses_its_markup():
    assert prose("A *b* ``c`` " * 300 + "*d " * 9999, "a.rst") == [
        "A b … " * 300 + "d " * 9998 + "d"
    ]


@pytest.mark.parametrize("opening", ["<a ", '<a b="', "<!--", "<?"])
def test_html_that_leaves_tag_after_tag_open_is_not_searched_for_each(opening):
    # Newer Pythons drop the rest of the file, as browsers do.
    try:
        assert prose("<p>A</p>" + opening * 99, "a.html") == ["A"]
    except InputError as error:
        assert "never closed on line 1" in str(error)  # noqa: PT017
