"""HTML in a record's field is no words of its document."""

import json

import pytest
from readers.harness import read_all, write


@pytest.mark.parametrize(
    ("field", "paragraphs"),
    [
        ("<p>Red\n<b>tape</b></p><script>x</script><p>R&amp;D</p>", ("Red tape", "R&D")),
        ('Red <a href="x?a=1">tape</a>.<br /><br />It&#39;s bad.', ("Red tape.", "It's bad.")),
        ("Let a = &notes;", ("Let a = &notes;",)),
        ("<div>Red</div><div>tape</div>", ("Red", "tape")),
        ("If a<b and c>d, <i>stop</i>.<br>Type <name>.", ("If a<b and c>d, stop.", "Type <name>.")),
        ("It&#39;s <i>red</i> tape.", ("It's red tape.",)),
        ('See <a href="x">this</a>.', ("See this.",)),
        ("A <b>stray</b> <script>tag</script>.", ("A <b>stray</b> <script>tag</script>.",)),
        ("Type <p> at AT&T; see ?a=1&copy=2", ("Type <p> at AT&T; see ?a=1&copy=2",)),
    ],
)
def test_tags_and_entities_go_and_other_signs_stay(tmp_path, field, paragraphs):
    record = json.dumps({"title": "Q&amp;A", "text": field})
    assert read_all(write(tmp_path / "a.jsonl", record)).texts == [("Q&A", *paragraphs)]
