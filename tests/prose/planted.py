"""Files of every format with one sentence in their prose, and another in their code or notes."""

import json
import textwrap
from html import escape

FILLERS = ("Café 😀 opens early.", "Nothing else is new.", "Read the next part twice.")


def _json(text, chance):
    return json.dumps(text, ensure_ascii=chance.random() < 0.5)


def _wrapped(text, chance, indent=""):
    return textwrap.fill(text, chance.randint(12, 70), subsequent_indent=indent)


def _markdown(chance, prose, code):
    return chance.choice([
        f"{_wrapped(prose, chance)}", f"> {_wrapped(prose, chance, '> ')}",
        f"1. {_wrapped(prose, chance, '   ')}", f"## {prose}", f"| a | b |\n|-|-|\n| c | {prose} |",
        f"Note.[^1]\n\n[^1]: First.\n\n    {prose}", f":::{{note}}\n{prose}\n:::",
        f"```{{card}} {prose}\n:link: a b\nBody.\n```", f"{{% if a %}}{prose}{{% endif %}}",
    ]), chance.choice([
        f"```\n{code}\n```", f"Run `{code}` now.", f"<!-- {code} -->", f"% {code}",
        f"{{% highlight sh %}}\n{code}\n{{% endhighlight %}}", f":::{{code-block}}\n{code}\n:::",
    ])  # fmt: skip


def _mdx(chance, prose, code):
    return chance.choice([
        f"<A>\n  <B c={{{{d: 1}}}}>\n\n      {_wrapped(prose, chance, '      ')}\n  </B>\n</A>",
        f"{{/* a */}}\n{prose}\n{{/* b */}}", f"<Note>{prose}</Note>",
    ]), chance.choice([
        f"{{/*\nDraft.\n\n{code}\n*/}}", f"export const a = () => {{\n\n  // {code}\n}}",
        f"<A>\n      ```\n      {code}\n      ```\n</A>", f'<A b={{"{code}"}} />',
    ])  # fmt: skip


def _rst(chance, prose, code):
    return chance.choice([
        _wrapped(prose, chance), f".. note:: {_wrapped(prose, chance, '   ')}", f"* {prose}",
    ]), chance.choice([f"Run::\n\n   {code}", f".. {code}", f"Run ``{code}`` now."])  # fmt: skip


def _asciidoc(chance, prose, code):
    return chance.choice([
        _wrapped(prose, chance), f"NOTE: {prose}", f"== {prose}", f"Term::\n\t{prose}",
        f"* {_wrapped(prose, chance, '  ')}", f"|===\n| a | {prose}\n|===", f"====\n{prose}\n====",
    ]), chance.choice([
        f"[source,sh]\n----\n{code}\n\n{code}\n----", f"// {code}", f"////\n{code}\n////",
        f"Run this.\n\n  {code}", f"Run `{code}` now.", f"[source]\n{code}", f":name: {code}",
    ])  # fmt: skip


def _html(chance, prose, code):
    return chance.choice([
        f"<p>{_wrapped(escape(prose), chance, '  ')}</p>", f"<img alt='{escape(prose)}'>",
        f"<p>{{% if a %}}{prose}{{% endif %}}</p>",
    ]), chance.choice([f"<pre>{code}</pre>", f"{{# {code} #}}", f"<!-- {code} -->"])  # fmt: skip


def _latex(chance, prose, code):
    return chance.choice([_wrapped(prose, chance), f"\\section{{{prose}}}"]), chance.choice([
        f"% {code}", f"\\iffalse\n{code}\n\\fi", f"\\begin{{verbatim}}\n{code}\n\\end{{verbatim}}",
    ])  # fmt: skip


def _yaml(chance, prose, code):
    styles = [_json(prose, chance), f"'{prose}'", prose, f"|\n  {_wrapped(prose, chance, '  ')}"]
    styles += [f">-\n  {_wrapped(prose, chance, '  ')}", f"['{prose}']"]
    return f"a: {chance.choice(styles)}", chance.choice([f"# {code}", f"run: echo {code}"])


def _cell(kind, text, chance):
    source = text.splitlines(keepends=True) if chance.random() < 0.8 else text
    return json.dumps({"cell_type": kind, "metadata": {}, "source": source}, indent=1) + ","


def _cue(number, text, point):
    return f"{number + 1}\n00:0{number}:01{point}000 --> 00:0{number}:02{point}000\n{text}"


def _document(write):
    return "", lambda at, text: text, write, "\n\n", ""


# What opens a file, how it writes any sentence, how it writes the planted two, what stands between
# its parts, and what closes it.
FORMATS = {
    "text": ("a.txt", *_document(lambda c, prose, code: (_wrapped(prose, c), f"Run `{code}`."))),
    "markdown": ("a.md", *_document(_markdown)),
    "mdx": ("a.mdx", *_document(_mdx)),
    "rst": ("a.rst", *_document(_rst)),
    "asciidoc": ("a.adoc", *_document(_asciidoc)),
    "html": ("a.html", "<body>", lambda at, text: f"<p>{text}</p>", _html, "\n", "</body>"),
    "latex": ("a.tex", *_document(_latex)),
    "notebook": (
        "a.ipynb", '{"cells": [',
        lambda at, text: json.dumps({"cell_type": "markdown", "source": [text]}) + ",",
        lambda c, prose, code: (_cell("markdown", f"# A\n{prose}\n", c), _cell("code", code, c)),
        "\n", '{"cell_type": "raw", "source": []}], "nbformat": 4}',
    ),
    "gettext": (
        "en.po", 'msgid ""\nmsgstr "Language: en\\n"',
        lambda at, text: f'msgid "k{at}"\nmsgstr "{text}"',
        lambda c, prose, code: (
            'msgid "a"\nmsgstr ""\n"' + _wrapped(prose, c).replace("\n", ' "\n"') + '"',
            f"#. {code}",
        ),
        "\n\n", "",
    ),
    "xliff": (
        "a.xlf", '<xliff version="1.2"><file source-language="de" target-language="en"><body>',
        lambda at, text: f'<trans-unit id="k{at}"><source/><target>{text}</target></trans-unit>',
        lambda c, prose, code: (
            f'<trans-unit id="a"><source>Es geht.</source><target>{prose}</target></trans-unit>',
            f'<trans-unit id="b" translate="no"><source>{code}</source></trans-unit>',
        ),
        "\n", "</body></file></xliff>",
    ),
    "android": (
        "strings.xml", "<resources>", lambda at, text: f'<string name="k{at}">{text}</string>',
        lambda c, prose, code: (
            f'<string name="a">{_wrapped(prose, c, "  ")}</string>',
            f'<string name="b" translatable="false">{code}</string>',
        ),
        "\n", "</resources>",
    ),
    "resx": (
        "a.resx", "<root>", lambda at, text: f'<data name="k{at}"><value>{text}</value></data>',
        lambda c, prose, code: (
            f'<data name="a"><value>{prose}</value></data>',
            f'<data name="b"><value/><comment>{code}</comment></data>',
        ),
        "\n", "</root>",
    ),
    "qt": (
        "app_en.ts", '<!DOCTYPE TS><TS language="en_US"><context><name>A</name>',
        lambda at, text: f"<message><source>{text}</source></message>",
        lambda c, prose, code: (
            f"<message><source>a</source><translation>{prose}</translation></message>",
            f"<message><source>b</source><extracomment>{code}</extracomment></message>",
        ),
        "\n", "</context></TS>",
    ),
    "strings": (
        "a.strings", "", lambda at, text: f'k{at} = "{text}";',
        lambda c, prose, code: (f'"a" = {_json(prose, c)};', f"/* {code} */"), "\n", "",
    ),
    "xml": (
        "a.xml", "<book>", lambda at, text: f"<para>{text}</para>",
        lambda c, prose, code: (f"<para>{_wrapped(prose, c)}</para>", f"<screen>{code}</screen>"),
        "\n", "</book>",
    ),
    "json": (
        "en.json", "{", lambda at, text: f'"k{at}": "{text}",',
        lambda c, prose, code: (f'"a": {_json(prose, c)},', f'"{code}": 1,'), "\n", '"z": 1}',
    ),
    "yaml": ("en.yml", "", lambda at, text: f"k{at}: {text}", _yaml, "\n", ""),
    "properties": (
        "a.properties", "", lambda at, text: f"k{at} = {text}",
        lambda c, prose, code: ("a = " + _wrapped(prose, c).replace("\n", " \\\n  "), f"# {code}"),
        "\n", "",
    ),
    "fluent": (
        "a.ftl", "", lambda at, text: f"k{at} = {text}",
        lambda c, prose, code: (
            c.choice([
                f"a = {_wrapped(prose, c, '    ')}", f"a =\n    .title = {prose}",
                f"a = {{ $n ->\n    [one] One\n   *[other] {prose}\n}}",
            ]),
            f"# {code}",
        ),
        "\n", "",
    ),
    "csv": (
        "a.csv", "key,en,de,comment", lambda at, text: f"k{at},{text},Ja,",
        lambda c, prose, code: (f'a,"{prose}",Ja,', f'b,Yes,"{code}","{code}"'), "\n", "",
    ),
    "srt": (
        "a.srt", "", lambda at, text: _cue(at, text, ","),
        lambda c, prose, code: (_cue(7, prose, ","), _cue(8, f'<font a="{code}">A.</font>', ",")),
        "\n\n", "",
    ),
    "vtt": (
        "a.vtt", "WEBVTT", lambda at, text: _cue(at, text, "."),
        lambda c, prose, code: (_cue(7, prose, "."), f"NOTE {code}"), "\n\n", "",
    ),
}  # fmt: skip


def planted(format, chance, prose, code):
    """A file's name and text. The two sentences hold nothing that needs an escape."""
    name, opening, fill, plant, between, closing = FORMATS[format]
    parts = [fill(at, chance.choice(FILLERS)) for at in range(chance.randint(0, 4))]
    for part in plant(chance, prose, code):
        parts.insert(chance.randint(0, len(parts)), part)
    text = between.join(filter(None, [opening, *parts, closing])) + "\n"
    return name, text.replace("\n", chance.choice(["\n", "\r\n"]))
