"""The marks, meanings and replacements in real text, by labels that hold hashes and no text.

Each source is a JSON Lines file of documents, or a folder of files that `check` can read. Its
passages are taken in the order of a hash until they have enough marks. A mark is right if its words
belong together there, and are an idiom, a phrasal verb or a compound that is not meant word for
word. A replacement is right if the sentence keeps its grammar and its sense.
"""

import itertools
import lzma
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import orjson

from benchmarks.uses.figure import LABELS, Figure
from compositionality import Annotator
from compositionality.formats.prose import extract
from compositionality.results import Span
from training.uses.labelled import digest, rows_of

_SUFFIXES = (".html", ".md", ".po", ".rst", ".txt")
_DOCUMENTS = 2000
_PASSAGES_A_DOCUMENT = 20
_CONTEXT = 110
_MARKS, _MEANINGS, _REPLACEMENTS = 300, 480, 300
_MOST_OF_A_PHRASE = 6
"""Among the meanings of one source, so that a few frequent verbs do not decide the figure."""

Mark = tuple[str, Span]
Ask = Callable[[str, str, str], None]
"""Is given what has no label yet: the file of labels, the key, and what to look at."""


def documents(source: Path) -> Iterator[list[str]]:
    """The passages of each."""
    if source.is_dir():
        paths = (path for path in source.rglob("*") if path.suffix in _SUFFIXES)
        for path in sorted(paths, key=lambda path: digest(str(path.relative_to(source)))):
            passages = extract(path.read_bytes(), name=str(path)).passages
            yield [line for passage in passages for line in _cut(passage.text)]
    else:
        with (lzma.open if source.suffix == ".xz" else open)(source, "rb") as lines:
            for record in map(orjson.loads, itertools.islice(lines, _DOCUMENTS)):
                yield (record.get("contents") or record["text"]).splitlines()


def _cut(passage: str) -> list[str]:
    """A file with a sentence on each line is one long passage."""
    return passage.splitlines() if len(passage) > 2000 else [passage]


def marks(annotator: Annotator, source: Path, **options: object) -> Iterator[Mark]:
    seen: set[str] = set()
    for passages in documents(source):
        drawn = sorted(set(passages) - seen, key=digest)[:_PASSAGES_A_DOCUMENT]
        seen.update(drawn)
        for text, spans in zip(drawn, annotator.mark(drawn, **options), strict=True):
            yield from ((text, span) for span in spans)


def _shown(text: str, start: int, end: int, new: str = "") -> str:
    own = f"[{text[start:end]}{new and ' => '}{new}]"
    return " ".join(f"{text[:start][-_CONTEXT:]}{own}{text[end:][:_CONTEXT]}".split())


def _labels(name: str, asked: dict[str, str], ask: Ask) -> dict[str, str]:
    known = {row["key"]: row["label"] for row in rows_of(LABELS / f"{name}.tsv")}
    for key in (key for key in asked if key not in known):
        ask(name, key, asked[key])
    return {key: known[key] for key in asked if key in known}


def _key(text: str, span: Span, *more: object) -> str:
    return digest(" ".join(map(str, (span.start, span.end, *more, text))))


def figures(annotator: Annotator, sources: Sequence[Path], ask: Ask) -> Iterator[Figure]:
    every, several, findings = [], [], []
    for source in sources:
        one, other = itertools.tee(marks(annotator, source))
        every += itertools.islice(one, _MARKS // len(sources))
        several += itertools.islice(_with_several(annotator, other), _MEANINGS // len(sources))
        reported = marks(annotator, source, kinds="idiom,proverb")
        findings += _until_replaced(reported, _REPLACEMENTS // len(sources))
    asked = {_key(t, s): f"{s.phrase}\t{_shown(t, s.start, s.end)}" for t, s in every}
    right = [label == "yes" for label in _labels("marks", asked, ask).values()]
    yield Figure.share("Real text: marks that are right", right, 0.94)

    given = {_key(text, span, span.phrase): span.meaning for text, span, _ in several}
    asked = {
        _key(t, s, s.phrase): f"{s.phrase}\t{' | '.join(meanings)}\t{_shown(t, s.start, s.end)}"
        for t, s, meanings in several
    }
    labels = _labels("meanings", asked, ask).items()
    right = [label == given[key] for key, label in labels if label not in ("literal", "apart")]
    yield Figure.share("Real text: the right one of several meanings", right, 0.90)

    has_one = [span.replacement is not None for _, span in findings]
    yield Figure.share("Real text: idioms and proverbs with a replacement", has_one, 0.70)
    asked = {
        _key(text, span, edit): _shown(text, edit.start, edit.end, edit.text)
        for text, span in findings
        if (edit := span.replacement)
    }
    right = [label == "yes" for label in _labels("replacements", asked, ask).values()]
    yield Figure.share("Real text: replacements that keep grammar and sense", right, 0.92)


def _with_several(
    annotator: Annotator, found: Iterator[Mark]
) -> Iterator[tuple[str, Span, list[str]]]:
    taken: dict[str, int] = {}
    for text, span in found:
        entry = next(
            e for e in annotator.phrasebook.look_up(span.phrase) if e.source == span.source
        )
        taken[span.phrase] = taken.get(span.phrase, 0) + 1
        if len(entry.meanings) > 1 and taken[span.phrase] <= _MOST_OF_A_PHRASE:
            yield text, span, entry.meanings


def _until_replaced(found: Iterator[Mark], count: int) -> Iterator[Mark]:
    for mark in found:
        yield mark
        if not (count := count - (mark[1].replacement is not None)):
            return
