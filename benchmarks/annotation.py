"""The precision of `annotate` on real text, by the model-labelled annotation_labels.tsv.

Each source is a JSON Lines file of documents, or a folder of files that `check` can read. Its
passages are taken in the order of a hash until they have enough marks. A mark is right if its words
belong together there, and are an idiom, a phrasal verb or a compound that is not meant word for
word. The file of labels holds hashes and none of the text.
"""

import hashlib
import itertools
import lzma
from collections.abc import Iterator
from pathlib import Path

import click
import orjson
from scipy.stats import binomtest

from compositionality import Annotator
from compositionality.formats.prose import extract
from compositionality.results import Span
from training.uses.labelled import rows_of

LABELS = Path(__file__).with_name("annotation_labels.tsv")
_SUFFIXES = (".html", ".md", ".po", ".rst", ".txt")
_DOCUMENTS = 2000
_PASSAGES_A_DOCUMENT = 40
_CONTEXT = 90


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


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


def marks(annotator: Annotator, source: Path, kinds: str | None) -> Iterator[tuple[str, Span]]:
    seen: set[str] = set()
    for passages in documents(source):
        drawn = sorted(set(passages) - seen, key=digest)[:_PASSAGES_A_DOCUMENT]
        seen.update(drawn)
        for text, spans in zip(drawn, annotator.mark(drawn, kinds=kinds), strict=True):
            yield from ((text, span) for span in spans)


@click.command(help=__doc__)
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--marks", "most", default=100, help="From each source.")
@click.option("--kinds", help="As `check` has them by default: idiom,proverb.")
@click.option("--index", type=click.Path(exists=True, path_type=Path))
def main(sources: tuple[Path, ...], most: int, kinds: str | None, index: Path | None) -> None:
    annotator = Annotator.open(index, dictionaries="idioms,wordnet")
    labels = {row["mark"]: row["right"] == "yes" for row in rows_of(LABELS)}
    verdicts: dict[str, list[bool]] = {}
    for source in sources:
        for text, span in itertools.islice(marks(annotator, source, kinds), most):
            if (key := digest(f"{span.start} {span.end} {text}")) in labels:
                verdicts.setdefault(source.name, []).append(labels[key])
            else:
                left, right = text[: span.start][-_CONTEXT:], text[span.end :][:_CONTEXT]
                shown = " ".join(f"{left}[{span.text}]{right}".split())
                click.echo(f"Unlabelled\t{key}\t{span.phrase}\t{shown}")
    verdicts["All"] = [verdict for each in verdicts.values() for verdict in each]
    for name, each in verdicts.items():
        if each:
            low, high = binomtest(sum(each), len(each)).proportion_ci()
            click.echo(f"{name}: {sum(each)} of {len(each)} right ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    main()
