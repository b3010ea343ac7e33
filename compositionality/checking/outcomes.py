"""What a file's content gives, in the form that the cache holds, and the findings made of that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from compositionality.annotation.documents import placed_span
from compositionality.checking.files import File
from compositionality.checking.findings import Edit, FileNotice, Finding, Place, Report
from compositionality.checking.marking import Marker
from compositionality.checking.settings import OFF
from compositionality.checking.silencing import Silences
from compositionality.formats.prose import Extraction, Passage
from compositionality.formats.prose.excerpts import GAP, LINE_END
from compositionality.formats.prose.passages import STAND_IN
from compositionality.results import Part, Replacement, Span

_REACH = 120
"""Characters on each side of a finding. A generated file may be one long line."""
_SENTENCE_END = re.compile(r"""(?<=[.!?])["'’”)]*+\s""")
_SHARED = (
    *("line", "column", "end_line", "end_column", "key", "phrase", "kind", "meaning", "plain"),
    *("literalness", "source", "other_meanings", "examples"),
)

Outcome = dict[str, Any]
"""It does not depend on where the file lies."""


@dataclass(frozen=True)
class Found:
    """A finding with its origin."""

    finding: Finding
    file: File
    message_id: str | None
    is_source: bool
    """Whether each language's catalogue repeats these words."""


def outcome_of(prose: Extraction, marked: Mapping[str, Sequence[Span]], marker: Marker) -> Outcome:
    silences = Silences(prose)
    uses = [
        _use(span, passage, prose, marker, silences)
        for passage in prose.passages
        for span in marked[passage.reading]
    ]
    uses.sort(key=lambda use: (use["finding"]["line"], use["finding"]["column"]))
    return {"uses": uses, "warnings": list(warnings_of(prose, silences))}


def _use(
    span: Span, passage: Passage, prose: Extraction, marker: Marker, silences: Silences
) -> dict[str, Any]:
    def place(stretch: Part | Replacement) -> list[int]:
        return [*prose.place(stretch.start), *prose.place(stretch.end)]

    placed, text = placed_span(span, passage, prose), passage.text
    before = min(placed.column - 1, _REACH)
    near = prose.source[placed.start - before : placed.start + _REACH]
    opening = _SENTENCE_END.split(text[max(span.start - _REACH, 0) : span.start])[-1]
    closing = _SENTENCE_END.split(text[span.end : span.end + _REACH], 1)[0]
    own_words = " ".join(text[part.start : part.end] for part in span.parts)
    severity, by_path = marker.severity(span, own_words)
    return {
        "finding": {
            **{name: getattr(placed, name) for name in _SHARED},
            "text": placed.words,
            "snippet": LINE_END.split(near, 1)[0],
            "snippet_column": placed.column - before,
            "sentence": " ".join(f"{opening}{placed.words}{closing}".split()),
            "rewording": span.replacement and span.replacement.text.replace(STAND_IN, GAP),
            "translations": dict(passage.translations),
        },
        "parts": list(map(place, placed.parts)),
        "replacement": (edit := placed.replacement) and [*place(edit), edit.text],
        "severity": severity,
        "by_path": by_path,
        "silenced": silences.cover(
            placed.start, placed.end, (span.phrase, placed.words, own_words)
        ),
        "message_id": passage.message_id,
        "is_source": passage.is_source,
    }


def warnings_of(prose: Extraction, silences: Silences) -> Iterator[tuple[str, str]]:
    """Each code, with the message that follows the file's name."""
    if prose.fallback:
        said = " is not UTF-8, and was read as Windows-1252. `encoding` names another."
        yield "not_unicode", said
    for line in silences.unknown:
        yield "unknown_comment", f":{line}: After `compositionality:`, write ignore, off or on."
    if prose.unread:
        said = (
            f":{prose.unread}: Much of this file looks like prose, but little was read as "
            f"{prose.format}. --show-prose shows what was, and `formats` names another format."
        )
        yield "little_read", said


def enter(report: Report, file: File, outcome: Outcome) -> list[Found]:
    """Notes the file in the report, and gives its findings."""
    name, found = file.name, []
    report.checked.append(name)
    report.warnings += (FileNotice(name, code, name + said) for code, said in outcome["warnings"])
    uses = outcome.get("uses", ())
    of_path = file.project.severity_of(file.place) if uses else None
    for use in uses:
        severity: Any = (use["by_path"] and of_path) or use["severity"]
        if severity == OFF:
            continue
        if use["silenced"]:
            report.silenced += 1
            continue
        parts, edit = [Place(*each) for each in use["parts"]], use["replacement"]
        finding = Finding(
            name, **use["finding"], severity=severity, parts=parts, replacement=edit and Edit(*edit)
        )
        found.append(Found(finding, file, use["message_id"], use["is_source"]))
    return found
