"""Files of every format that hold given sentences, for the tests of extraction and of `check`."""

import io
import json
import textwrap
import zipfile
from html import escape


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)


def _wrapped(text, width, first="", rest=""):
    return textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _marked(text, opening, closing):
    """With emphasis on every third word."""
    words = enumerate(text.split())
    return " ".join(f"{opening}{word}{closing}" if at % 3 == 1 else word for at, word in words)


def _markdown(at, text, width):
    first, rest = [("", ""), ("> ", "> "), ("- ", "  "), ("1. > ", "   > ")][at % 4]
    return _wrapped(_marked(text, "**", "**"), width, first, rest) + "\n\n```\nred tape\n```\n\n"


def _rst(at, text, width):
    first, rest = [("", ""), (".. note:: ", "   "), ("* ", "  "), (":1: ", "\t")][at % 4]
    return _wrapped(_marked(text, "*", "*"), width, first, rest) + "\n\n::\n\n   red tape\n\n"


def _gettext(at, text, width):
    lines = "\n".join(_quoted(line + " ") for line in _wrapped(text, width).split("\n"))
    return f'#. red tape\nmsgctxt "k{at}"\nmsgid ""\n{lines}\nmsgstr "red tape é"\n\n'


def _yaml(at, text, width):
    folded = _wrapped(text, width, "    ", "    ")
    return f"  k{at}: " + [f">-\n{folded}", _quoted(text), folded.lstrip()][at % 3] + " \n"


def _cues(at, text, width, point):
    return "".join(
        f"{9 * at + n + 1}\n00:{at:02}:{n:02}{point}000 --> 00:{at:02}:{n:02}{point}900\n"
        f"<i>{line}</i>\n\n"
        for n, line in enumerate(_wrapped(text, width).split("\n"))
    )


def _xml(text, width):
    return _wrapped(escape(text), width, "", "    ")


# A file's name, what opens it, how it writes a sentence, and what closes it.
TEXT_FORMATS = {
    "text": ("a.txt", "", lambda at, text, width: _wrapped(text, width) + "\n\n", ""),
    "markdown": ("a.md", "# 😀\n\n", _markdown, ""),
    "rst": ("a.rst", "", _rst, ""),
    "html": (
        "a.html",
        "<html><body>",
        lambda at, text, width: f"<p>{_wrapped(_marked(escape(text), '<b>', '</b>'), width)}</p>",
        "</body></html>",
    ),
    "latex": (
        "a.tex",
        "\\documentclass{book} % red tape\n\n",
        lambda at, text, width: _wrapped(_marked(text, "\\emph{", "}"), width) + "\n\n",
        "",
    ),
    "gettext": ("a.po", "", _gettext, ""),
    "xliff": (
        "a.xlf",
        '<xliff version="1.2"><file><body>\n',
        lambda at, text, width: (
            f'<trans-unit id="k{at}"><source>{_xml(text, width)}</source>'
            "<target>red tape é</target></trans-unit>\n"
        ),
        "</body></file></xliff>",
    ),
    "android": (
        "strings.xml",
        "<resources><!-- 😀 -->",
        lambda at, text, width: f'<string name="k{at}">{_xml(text, width)}</string>\n',
        "</resources>",
    ),
    "strings": ("a.strings", "", lambda at, text, width: f'"k{at}" = {_quoted(text)};\n', ""),
    "json": (
        "en.json",
        "{",
        lambda at, text, width: f'"k{at}": {json.dumps(text) if at % 2 else _quoted(text)},\n',
        '"red tape": 1}',
    ),
    "yaml": ("en.yml", "# 😀 é\nen:\n", _yaml, ""),
    "properties": (
        "a.properties",
        "",
        lambda at, text, width: f"k{at} = " + _wrapped(text, width).replace("\n", " \\\n  ") + "\n",
        "",
    ),
    "srt": ("a.srt", "", lambda at, text, width: _cues(at, text, width, ","), ""),
    "vtt": ("a.vtt", "WEBVTT\n\n", lambda at, text, width: _cues(at, text, width, "."), ""),
}


def sample(format, sentences, width=30, line_end="\n"):
    """A file's name and text."""
    name, opening, write, closing = TEXT_FORMATS[format]
    body = "".join(write(at, sentence, width) for at, sentence in enumerate(sentences))
    return name, (opening + body + closing).replace("\n", line_end)


def docx(body, **parts):
    """A Word document with this XML in its body."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {space}>{xml}</w:{name}>")
    return packed.getvalue()
