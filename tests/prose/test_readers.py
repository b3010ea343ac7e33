"""Dialects, languages and translations, files of other kinds, and the net under all readers."""

import io
import pickle
import zipfile

import pytest

from compositionality.errors import InputError
from compositionality.formats.prose import NoDocumentError, extract, locale_of, siblings


def prose(content, name, **how):
    return [" ".join(p.text.split()) for p in extract(content, name=name, **how).passages]


def xliff(units, languages='source-language="en"'):
    return f'<xliff version="1.2"><file {languages}><body>{units}</body></file></xliff>'


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.mdx", "import {\n  A,\n\n  B} from 'c'\nimport D from 'e'\n\nF g", ["F g"]),
        ("a.mdx", "We\nimport goods.", ["We import goods."]),
        ("a.mdx", "A {/* b */} c {d({e: 1})} <F g={1} /> <H>i</H>", ["A c … … i"]),
        ("a.mdx", "A `{/*` b\n\n```\n*/}\n```\nC", ["A … b", "C"]),
        ("a.mdx", '<A\n  title="B c"\n  d="e f"\n>\n<G>H</G>\n<G>I</G>\n</A>', ["B c", "H", "I"]),
        ("a.mdx", ":::tip A b\nC d\n:::\n\n<CodeBlock>\ne f\n</CodeBlock>", ["A b", "C d"]),
        ("a.md", '{{< figure src="a b" caption="C d" >}}\n\nE {{< ref "f" >}}', ["C d", "E …"]),
        ("a.md", "[A b]({{ site.url }}/c) {{/* d */}}e", ["A b e"]),
        ("a.md", "Use `{% comment %}` a\n\nB `{% endcomment %}`", ["Use … a", "B …"]),
        ("a.md", "    ${#a}\n\nB c\n\n    ${#}", ["B c"]),
        ("a.md", "```{list-table} A b\n:widths: c d\n\n* - E\n  - F\n```", ["A b", "E", "F"]),
        ("a.md", "::::{grid} 2\n:::{card} A\n:link: b c\nD\n:::\n::::", ["A", "D"]),
        ("a.md", "```{note} A b\n```\n\n(c-d)=\n# E {ref}`f`", ["A b", "E …"]),
        ("a.md", "```{r}\na b\n```\n\n```{eval-rst}\n.. note:: C d\n```", ["C d"]),
        ("a.md", "[^1]: A\n\n    B\n\n        c d\n\nE\n\n    f g", ["A", "B", "E"]),
        ("a.html", "<p>A {% if b %}c{% else %}d{% endif %} {{ e|f:'g h' }}", ["A c…d …"]),
        ("a.html", "<p>{{!-- a --}}<%# b %>C <%= d %>{% comment %}<p>e{% endcomment %}", ["C …"]),
        ("a.html", "<code>{% comment %}</code> a <code>{% endcomment %}</code>", ["… a …"]),
        ("a.tex", "\\iffalse a \\ifx b \\fi c \\else D \\fi", ["D …"]),
        ("a.tex", "\\iffalse\n\nNever closed", ["Never closed"]),
        ("a.adoc", "= A\n:description: B c\n:d: e f\n\n.G h\nimage::i.png[J k,width=1]",
         ["A", "B c", "G h", "J k"]),
        ("a.adoc", "*A* _b_ `c` {d} https://e.org[f g^] <<h,i>> <<j>>.footnote:[K l]",
         ["A b … … f g i ….", "K l"]),
        ("a.adoc", "Title\n-----\nA\n\nRun:\n----\nb c\n----\nD", ["Title", "A", "Run:", "D"]),
        ("a.adoc", "a::\n\n  B c\n+\nD\n\n e f\n\n[comment]\n--\ng\n\nh\n--", ["a", "B c", "D"]),
        ("a.adoc", "[cols=2]\n|===\n2+a|A\nb |C \\| d\n|===", ["A b", "C \\| d"]),
        ("a.json", '{"a": "{b, select, c {Relax, it is} other {No}}"}', ["Relax, it is", "No"]),
        ("a.json", '{"a": "On {b, date, short} <1/> R&D got %1."}', ["On … … R&D got …."]),
        ("a.yml", "run: Run the job\nscript:\n- make all", ["Run the job"]),
        ("a.strings", "<plist><dict><key>a</key><string>B c</string></dict></plist>", ["B c"]),
        ("a.xml", "<?xml version='1.0'?>\n<para>A</para>\n<para>B</para>", ["A", "B"]),
        ("a.xml", "<a><p>B</p><p xml:lang='de'>C</p></a>", ["B"]),
        ("a.xlf", xliff('<group translate="no"><trans-unit><source>A b</source></trans-unit>'
         '<trans-unit translate="yes"><source>C <mrk mtype="protected">d</mrk> <mrk>e</mrk>'
         "</source></trans-unit></group>"), ["C … e"]),
        ("a.xcstrings", '{"sourceLanguage": "en", "strings": {"A": {"shouldTranslate": false},'
         '"B": {}}}', ["B"]),
        ("a.resx", '<root><data name="a" type="System.Drawing.Font, b"><value>C d</value></data>'
         '<data name="&gt;&gt;e"><value>F</value></data><data><value>G</value></data></root>',
         ["G"]),
        ("a.ftl", "-a = B\r# c\rd = E { -a } f", ["B", "E … f"]),
        ("a.tsv", "Strings\n\nID\tEnglish (US)\tGerman\n1\tA, b\tC", ["A, b"]),
        ("a.csv", 'Key;Id;English(en)\na;1;"B; ""c""\nd"', ['B; "c" d']),
        ("a.csv", "id,text,lang\n1,A b,en\n2,C d,en", ["A b", "C d"]),
        ("en_US.csv", "Some key,A b\n", ["A b"]),
    ],
)  # fmt: skip
def test_a_dialect_gives_its_prose_alone(name, content, expected):
    assert prose(content, name) == expected


def test_the_annotator_reads_a_word_for_a_thing_and_a_boundary_beside_chinese():
    (passage,) = extract("Pull {a}'s `b`s 这个leg $c$.", name="a.md").passages
    assert passage.text == "Pull …'s …s 这个leg …."
    assert passage.reading == "Pull Ẋ's …s ……leg Ẋ."


PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\n{}msgid "A b"\nmsgstr "{}"\n'


@pytest.mark.parametrize(
    ("name", "content", "language", "translations"),
    [
        ("a.po", PO.format("pt_BR", "", "C d"), None, {"pt-BR": "C d"}),
        ("de/LC_MESSAGES/a.po", PO.format("", "", "C d"), None, {"de": "C d"}),
        ("a.po", PO.format("de", "#, fuzzy\n", "C d"), None, {}),
        ("a.po", PO.format("en", "", ""), None, {}),
        ("a.xlf", xliff("<trans-unit><source>C d</source><target>A b</target></trans-unit>",
         'source-language="de" target-language="en-GB"'), "en-GB", {"de": "C d"}),
        ("a.xlf", xliff("<trans-unit><source>A b</source><target>C d</target></trans-unit>",
         'source-language="fr" target-language="de"'), "fr", {"de": "C d"}),
        ("a.ts", '<TS language="de"><context><message><source>A b</source><translation>'
         "<numerusform>C</numerusform><numerusform>D</numerusform></translation></message>"
         "</context></TS>", None, {"de": "C | D"}),
        ("a.csv", "id,de,en,id\na,C,A b,D", "en", {"de": "C", "id": "D"}),
        ("a.json", '{"de": {"a": "C d"}, "en": {"a": "A b"}}', "en", {"de": "C d"}),
        ("a.yml", "a:\n  en: A b\n  fr: C d", "en", {"fr": "C d"}),
        ("a.json", '{"no": "A b"}', None, {}),
        ("a.arb", '{"@@locale": "de", "a": "A b"}', "de", {}),
        ("a.html", '<html lang="de-CH"><p>A b', "de-CH", {}),
    ],
)  # fmt: skip
def test_the_wanted_language_is_read_and_the_others_are_its_translations(
    name, content, language, translations
):
    file = pickle.loads(pickle.dumps(extract(content, name=name)))
    assert [(p.text, p.translations) for p in file.passages] == [("A b", translations)]
    assert file.language == language


def test_another_language_may_be_wanted():
    assert prose(PO.format("de", "", "C d"), "a.po", language="de") == ["C d"]


def test_a_catalogue_is_decoded_as_its_header_says_unless_it_was_saved_again():
    text = PO.format("ru\\nContent-Type: text/plain; charset=KOI8-R", "", "Легко")
    for encoding in ("koi8-r", "utf-8"):
        file = extract(text.encode(encoding), name="a.po")
        assert (file.passages[0].translations, file.fallback) == ({"ru": "Легко"}, False)


@pytest.mark.parametrize(
    ("own", "other", "frame"),
    [
        ("en.json", "de.json", '{"a": {"b": "@"}}'),
        ("en/app.json", "de/app.json", '{"a": "@"}'),
        ("app_en.arb", "app_de.arb", '{"a": "@"}'),
        ("app.en.yml", "app.de.yml", "LANGUAGE:\n  a: '@'"),
        (
            "values/strings.xml",
            "values-de/strings.xml",
            "<resources><string>@</string></resources>",
        ),
        ("Base.lproj/A.strings", "de.lproj/A.strings", 'a = "@";'),
        ("A.resx", "A.de.resx", '<root><data name="a"><value>@</value></data></root>'),
        ("en-US/main.ftl", "de/main.ftl", "a = @"),
        ("messages.properties", "messages_de.properties", "a = @"),
        ("app.pot", "de.po", 'msgctxt "a"\nmsgid "A b"\nmsgstr "@"\nmsgctxt "a"\nmsgid "c"\n'),
        ("en/LC_MESSAGES/a.po", "de/LC_MESSAGES/a.po", 'msgid "A b"\nmsgstr "@"'),
    ],
)
def test_a_message_is_found_in_the_sibling_of_another_language(tmp_path, own, other, frame):
    for name, language, text in ((own, "en", "A b"), (other, "de", "leicht")):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(frame.replace("@", text).replace("LANGUAGE", language))
        (tmp_path / name).with_stem("stranger_fr").touch()
    assert siblings(tmp_path / own) == {"de": tmp_path / other}
    assert locale_of(other) == "de"
    (passage,) = extract((tmp_path / own).read_bytes(), name=own).passages
    sibling = extract((tmp_path / other).read_bytes(), name=other, language="de")
    assert sibling.messages == {passage.message_id: "leicht"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.adoc", "A\n// a note"),
        ("a.ftl", "a = B\n## a note"),
        ("a.csv", "key,en,comment\na,B,a note"),
        ("a.resx", "<root>\n<!-- a note --></root>"),
        ("a.ts", "<TS>\n<!-- a note --></TS>"),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown",\n"source": ["<!-- a note -->"]}]}'),
        ("a.mdx", "A\nb {/* a note */} c"),
        ("a.html", "<p>\n{# a note #}"),
        ("a.md", "\n% a note"),
    ],
)
def test_a_comment_is_given_with_its_place(name, content):
    found = extract(content, name=name)
    (comment,) = found.comments
    assert comment.text == found.source[comment.start : comment.end] == "a note"
    assert found.place(comment.start)[0] == 2


def package(media_type):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", f"application/{media_type}")
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.ts", b"export const a = 'A piece of cake';", "TypeScript"),
        ("a.ts", b"G@\0\x10\0\0\xb0\r\0\1\1\2" * 9, "not text"),
        ("a.ftl", b"<#if a>${b}</#if>", "a FreeMarker template"),
        ("a.csv", b"name,to,size\nA b,C d,1", "a table with no column for a language"),
        ("a.yml", b"a: {{ b }}\n{{ c }} d\n- e", "a template"),
        ("a.xml", b"---\n---\n<a>{% b %}</a>", "a template"),
        ("book", package("epub+zip"), "an EPUB book"),
        ("a.odt", package("vnd.oasis.opendocument.text"), "an OpenDocument text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_not_called_damaged(name, content, kind):
    with pytest.raises(NoDocumentError, match=f"^{name} is {kind}"):
        extract(content, name=name, in_folder=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"a": "B {{c}}",\n"d": "E'),
        ("a.yml", 'a: "B {{c}}"\n d: e'),
        ("a.ts", "<TS>\n<context></TS>"),
        ("a.xml", "<resources/>\n<resources/>"),
        ("a.ftl", "a = B\nc = { $d"),
        ("a.csv", 'key,en\na,"B c\nd,E'),
        ("a.ipynb", '{"cells":\n[{]}'),
    ],
)
def test_a_damaged_catalogue_is_not_taken_for_another_kind(name, content):
    with pytest.raises(InputError, match=r"on line 2\. Mend the file"):
        extract(content, name=name, in_folder=True)


LINES = "The quick brown fox jumps over the lazy dog again.\n" * 12


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.md", f"# Title\n\n```\n{LINES}", 4),
        ("a.md", f"```sh\na\n\n{LINES}```sh\nb\n```", 4),
        ("a.md", f"```{{unknown}}\n{LINES}```", 2),
        ("a.html", f"<p>Title<script>\n{LINES}", 2),
        ("a.xml", f"<resources>\n<text>{LINES}</text></resources>", 2),
        ("a.md", f"# Licence\n\n```\n{LINES}```", None),
        ("a.md", f"<!--\n{LINES}-->", None),
        ("a.md", f"{LINES}\n```\n{LINES}", None),
        ("a.html", f"<pre>{LINES}</pre>", None),
        ("a.rst", "Run::\n\n" + LINES.replace("The", "   # The"), None),
        ("de.po", 'msgid "A b"\nmsgstr ""\n' + f'"{LINES[:50]}"\n' * 12, None),
    ],
    ids=range(11),
)
def test_a_file_says_when_much_looks_like_prose_and_little_was_read(name, content, line):
    assert extract(content, name=name).unread == line
