"""`--diff` and `--fix`."""

import codecs
import os
import random
import stat
import subprocess
from pathlib import Path

import pytest
from prose_samples import TEXT_FORMATS, sample

from compositionality.checking import Checker
from compositionality.errors import InputError
from compositionality.formats.prose import extract

POTATO, LAZY = "My brother is a couch potato.", "My brother is a lazy person."
MIND = "Keep this in mind."
PLANTED = {
    POTATO: LAZY,
    "The whole upgrade is a piece of cake.": "The whole upgrade is an easy task.",
    "Luckily nobody spilled the beans yesterday.": "Luckily nobody revealed the secret yesterday.",
}
FILLERS = ["The café 😀 opens at nine.", "It's a wooden chair."]
ENCODINGS = ["utf-8", "utf-8", "utf-8-sig", "utf-16"]


def sentences(prose):
    return " ".join(" ".join(passage.text for passage in prose.passages).split())


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_a_fixed_file_still_parses_and_differs_only_there(write, format):
    """Each sample has "red tape" in its code, comments, keys or translations."""
    chance, checker, fixed = random.Random(format), Checker(cache=False), 0
    for _ in range(12):
        planted, chosen = chance.choice([*PLANTED]), chance.choices(FILLERS, k=4)
        chosen.insert(chance.randrange(5), planted)
        name, text = sample(format, chosen, chance.randint(20, 70), chance.choice(["\n", "\r\n"]))
        encoding = chance.choice(ENCODINGS)
        file = write({name: text.encode(encoding)}) / name
        before = extract(file.read_bytes(), name=name)
        (finding,) = checker.check([name]).findings
        assert before.line(finding.line)[finding.column - 1 :].startswith(finding.text.split()[0])
        report = checker.fix([name])
        assert not report.errors
        if edit := finding.replacement:
            lines = text.splitlines(keepends=True)
            head = "".join(lines[: edit.line - 1]) + lines[edit.line - 1][: edit.column - 1]
            tail = lines[edit.end_line - 1][edit.end_column - 1 :] + "".join(lines[edit.end_line :])
            text, fixed = head + edit.text + tail, fixed + 1
        assert file.read_bytes() == text.encode(encoding)
        assert (report.fixed, len(report.findings)) == (bool(edit), not edit)
        reworded = sentences(before).replace(planted, PLANTED[planted] if edit else planted)
        assert sentences(extract(file.read_bytes(), name=name)) == reworded
    if format in ("gettext", "xliff"):
        assert not fixed
    elif format not in ("markdown", "rst", "html", "latex"):
        # Those four samples have emphasis within the phrases.
        assert fixed


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", "> *Look:* {} `couch potato`\r\n"),
        ("a.mdx", "<Step>\n    {}\n</Step>\n\n{{/* couch potato */}}\n"),
        ("a.rst", "*Look:* {}\n\n::\n\n   couch potato\n"),
        ("a.html", "<p>&eacute;. {}</p><code>couch potato</code>"),
        ("a.tex", "\\emph{{Look:}} {} % couch potato\n"),
        ("a.adoc", "{}\n\n----\ncouch potato\n----\n"),
        ("a.ftl", "# couch potato\nkey = {}\n"),
        ("a.resx", '<root><data name="couch potato"><value>{}</value></data></root>'),
        ("a.csv", "key,en\ncouch potato,{}\n"),
        ("a.json", '{{"couch potato": "\\u00e9.\\n{}"}}'),
        (
            "a.ipynb",
            '{{"nbformat": 4, "cells": [{{"cell_type": "markdown", "source": ["{}"]}}, '
            '{{"cell_type": "code", "source": ["a couch potato"]}}]}}',
        ),
    ],
    ids=lambda value: value if value.startswith("a.") else "",
)
def test_markup_escapes_and_code_stay(write, check, name, frame):
    file = write({name: frame.format(POTATO)}) / name
    assert (check(name, "--fix").status, file.read_bytes().decode()) == (0, frame.format(LAZY))


def test_new_words_are_escaped_and_a_legacy_encoding_is_kept(write, check):
    write({"g.csv": "phrase,meaning,plain\nblue banana,a failed build,builder's error\n"})
    old = "a: 'Café? The release was a blue banana.'\r\n"
    file = write({"en.yml": old.encode("cp1252")}) / "en.yml"
    check("en.yml", "--glossary", "g.csv", "--fix")
    assert file.read_bytes() == old.replace("blue banana", "builder''s error").encode("cp1252")


def test_only_reported_errors_and_warnings_are_fixed(write, check):
    cake = "The upgrade is a piece of cake."
    project = write({"a.md": cake})
    check("--write-baseline")
    kept = f"{cake}\n\n{POTATO} <!-- compositionality: ignore -->\n\n"
    write({"a.md": f"{kept}{MIND}\n\n{POTATO}"})
    ran = check("--fix")
    assert (ran.status, ran.json["summary"]["fixed"]) == (0, 1)
    assert (project / "a.md").read_text() == f"{kept}{MIND}\n\n{LAZY}"
    check("--fix", "--fix-suggestions")
    assert (project / "a.md").read_text() == f"{kept}Remember this.\n\n{LAZY}"


def test_the_diff_is_the_fix_and_git_applies_it(write, command):
    texts = {"a b.md": f"One.\r\n{POTATO}\r\n", "c.txt": f"\ufeff{POTATO}\x0c é"}
    project = write(texts)
    ran = command("check", "--diff")
    assert ran.status == 1
    assert {name: (project / name).read_bytes().decode() for name in texts} == texts
    subprocess.run(["git", "init"], check=True, capture_output=True)
    subprocess.run(["git", "apply"], input=ran.out.encode(), check=True, capture_output=True)
    for name, text in texts.items():
        assert (project / name).read_bytes().decode() == text.replace(POTATO, LAZY)


def test_modes_and_links_are_kept(write, check):
    project = write({"a.md": POTATO, "c.md": POTATO, "e.md": POTATO})
    (project / "a.md").chmod(0o751)
    (project / "0.md").symlink_to("a.md")
    os.link(project / "c.md", project / "d.md")
    (project / "e.md").chmod(0o444)
    ran = check("--fix")
    assert [(each["path"], each["code"]) for each in ran.json["errors"]] == [("e.md", "not_fixed")]
    assert [file.read_text() for file in sorted(project.glob("*.md"))] == [*[LAZY] * 4, POTATO]
    assert (project / "0.md").is_symlink()
    assert (project / "c.md").samefile(project / "d.md")
    assert stat.S_IMODE((project / "a.md").stat().st_mode) == 0o751


def test_a_file_is_whole_after_a_full_disk_or_a_writers_own_edit(write, monkeypatch):
    file = write({"a.md": POTATO}) / "a.md"
    checker = Checker()
    (fix,) = checker.fixes(checker.check(["a.md"]))

    def half(path, content):
        with open(path, "wb") as stream:
            stream.write(content[:5])
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half)
        with pytest.raises(InputError, match="No space"):
            fix.write()
    assert (file.read_text(), sorted(os.listdir())) == (POTATO, [".git", "a.md"])
    file.write_text("Mine.")
    with pytest.raises(InputError, match="changed during"):
        fix.write()
    assert file.read_text() == "Mine."


def test_a_file_with_bytes_that_cannot_be_written_back_is_left(write, check):
    content = codecs.BOM_UTF8 + f"{POTATO} é ".encode() + b"\xff"
    file = write({"a.md": content}) / "a.md"
    assert (check("--fix").status, file.read_bytes()) == (1, content)


@pytest.mark.parametrize("flags", [("--fix", "--diff"), ("--fix-suggestions",), ("--fix", "-")])
def test_flags_that_do_not_go_together_are_refused(write, check, flags):
    ran = check(*flags)
    assert (ran.status, "--diff" in ran.err) == (2, True)
