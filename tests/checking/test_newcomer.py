"""Prose in a site's less usual places, and words that something else hangs on."""

import pytest

from compositionality import Checker
from compositionality.formats.prose import extract

CAKE = "The upgrade is a piece of cake."
XLIFF = (
    '<xliff version="1.2"><file source-language="en"{}><body><trans-unit id="u">'
    f"<source>{CAKE}</source>{{}}</trans-unit></body></file></xliff>"
)


def places(name, frame):
    file = extract(frame.replace("@", CAKE), name=name)
    return [each.span(at)[0] for each in file.passages if (at := each.text.find(CAKE)) >= 0]


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", "---\nsidebar_label: @\n---\n"),
        ("a.md", "---\nhero:\n  tagline: @\n---\n"),
        ("a.md", "---\nfeatures:\n  - details: @\n---\n"),
        ("a.md", 'See [it](a.html "@").'),
        ("a.md", "![A chart](a.png '@')"),
        ("a.md", "$$\nx\n$$\n@"),
        ("a.md", "Write {{ to open.\n\n@\n\nWrite }} to close."),
        ("a.md", '{% include note.html content="@" %}'),
        ("a.mdx", '<Callout title={"@"} />'),
        ("a.mdx", '<Table rows={[{name: "a", description: "@"}]} />'),
        ("a.mdx", "{isNew && <p>@</p>}"),
        ("a.rst", ".. code-block:: python\n   :caption: @\n\n   pass\n"),
        ("a.rst", ".. raw:: html\n\n   <p>\n     @\n   </p>\n"),
        ("a.html", '<input type="submit" value="@">'),
    ],
)
def test_what_a_page_shows_is_read_once_at_its_place(name, frame):
    assert places(name, frame) == [frame.index("@")]


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", "---\nslug: @\n---\n"),
        ("a.md", "$$\n@\n$$\nSo it is."),
        ("a.mdx", "{isNew && <code>@</code>}"),
        ("a.mdx", "{`<p>@</p>`}"),
        ("a.rst", ".. raw:: latex\n\n   @\n"),
        ("a.rst", ".. code-block:: yaml\n\n   :caption: @\n"),
        ("a.html", '<input type="hidden" value="@">'),
    ],
)
def test_the_code_beside_it_is_not(name, frame):
    assert places(name, frame) == []


def test_fix_leaves_a_heading_that_another_page_may_link_to(write, check):
    frames = {"a.md": "# @\n", "a.mdx": "@\n---\n", "a.adoc": "== @\n", "a.rst": f"@\n{'=' * 40}\n"}
    headings = {name: frame.replace("@", CAKE) for name, frame in frames.items()}
    project = write({name: f"{heading}\n{CAKE}\n" for name, heading in headings.items()})
    assert sorted(check("--fix").column("path", "line")) == [(name, 1) for name in sorted(frames)]
    for name, heading in headings.items():
        assert (project / name).read_text().startswith(heading)


def test_fix_leaves_an_xliff_source_that_a_sibling_translates(write, check):
    source = XLIFF.format("", "")
    german = XLIFF.format(' target-language="de"', "<target>Ein Stück Kuchen</target>")
    project = write({"messages.xlf": source, "messages.de.xlf": german})
    left = check("--fix").column("path", "replacement", "translations")
    assert left == [("messages.xlf", None, {"de": "Ein Stück Kuchen"})]
    assert (project / "messages.xlf").read_text() == source


def test_an_unchanged_paragraph_is_read_anew_when_its_link_gains_a_definition(write):
    checker, text = Checker(), "The upgrade is a [piece of cake][a]."
    for version in (text, f"{text}\n\n[a]: a.html", f"Intro.\n\n{text}"):
        fresh = Checker().check_text(version, "a.md").findings
        assert fresh
        assert checker.check_text(version, "a.md").findings == fresh


def test_a_name_for_standard_input_that_is_not_read_is_remarked(write, check):
    write({"a.md": "Plain words."})
    assert "give - as a path" in check("--stdin-filename", "b.md", "a.md").err


def test_the_settings_are_not_counted_as_a_document_of_no_known_format(write, check):
    write({"a.md": "Plain words.", "compositionality.toml": ""})
    assert [each["code"] for each in check().json["skipped"]] == ["settings"]
