"""Lin's method on one or more indexes: against ratings, against his examples and his thesaurus.

Two indexes of the same text, one built with --parse, are also held against each other.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path, PurePosixPath
from statistics import fmean

import numpy as np

from compositionality import Scorer
from compositionality.array_types import Floats, Ints
from compositionality.errors import CompositionalityError
from compositionality.evaluation.gold import Gold, read_gold
from compositionality.evaluation.ratings import agreement
from compositionality.methods.lin import LOW_COUNT, judge_many
from compositionality.resources import cache, conda, corpora
from compositionality.store.collocations import NOUN_PREPOSITION, RELATIONS, pack
from compositionality.store.index import Index
from compositionality.store.thesaurus import SIMILAR_WORDS
from compositionality.text.tags import Tag

EXAMPLES = ("red tape", "economic impact", "make difference")
FILES = {Tag.NOUN: "simN.lsp", Tag.VERB: "simV.lsp", Tag.ADJECTIVE: "simA.lsp"}
_ENTRY = re.compile(r'\("?(.+?)"? \(desc [\d.]+\) \(sims')

Entries = dict[str, list[str]]
"""Each word's similar words, the closest first."""


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lin", description=__doc__)
    parser.add_argument("indexes", nargs="+", type=Path, metavar="INDEX")
    parser.add_argument("--gold", nargs="+", type=Path, default=[], help="files of ratings")
    parser.add_argument(
        "--thesaurus",
        type=Path,
        metavar="DIR",
        help="NLTK's lin_thesaurus. If DIR does not exist, it is made from a download of 500 MB.",
    )
    asked = parser.parse_args(arguments)
    golds = {path.name: read_gold(path) for path in asked.gold}
    scorers = {str(path): Scorer.open(path) for path in asked.indexes}
    theirs = read_thesaurus(asked.thesaurus) if asked.thesaurus else {}
    for name, scorer in scorers.items():
        info, triples = scorer.info, len(scorer.index.collocations.triples)
        print(f"\n# {name}: {info.tokens:,} words, {info.triples}, {triples:,} collocations")
        print(*against_ratings(scorer, golds), *examples(scorer), sep="\n")
        print(*against_thesaurus(scorer.index, theirs), sep="\n")
    for (first, one), (second, other) in combinations(scorers.items(), 2):
        if np.array_equal(one.index.corpus.offsets, other.index.corpus.offsets):
            print(f"\n# {first} against {second}, collocations seen over {LOW_COUNT} times")
            print(*against_each_other(one.index, other.index), sep="\n")


def against_ratings(scorer: Scorer, golds: dict[str, Gold]) -> Iterator[str]:
    for name, gold in golds.items():
        results = scorer.score_many(gold.phrases, metrics=("lin",))
        values = [None if result.error else result.metrics["lin"].value for result in results]
        found = agreement(values, 1, gold)
        figure = "undefined"
        if found.spearman is not None and found.interval:
            figure = "{:.3f} [{:.2f}, {:.2f}]".format(found.spearman, *found.interval)
        yield f"{name}: Spearman {figure}, {found.scored} of {len(values)} rows scored"


def examples(scorer: Scorer) -> Iterator[str]:
    for result in scorer.score_many(EXAMPLES, metrics=("lin",), explain=True):
        metric = result.metrics["lin"]
        yield f"\n{result.phrase}: lin {metric.reason.code if metric.reason else metric.value}"
        if table := result.evidence and result.evidence.lin:
            for word, similar in table.similar_words.items():
                yield f"  {word}: {', '.join(similar)}"
            for row in (table.collocation, *table.substitutes):
                lower = "" if row.lower is None else f"{row.lower:.2f}"
                yield (
                    f"  {row.phrase:<26}{row.count:>6}{row.mutual_information:>7.2f}"
                    f"{lower:>7}{row.upper:>7.2f}{'  overlaps' if row.overlaps else ''}"
                )


def read_thesaurus(folder: Path) -> dict[Tag, Entries]:
    """Lin's entries for single lower-case words: ours has no phrases, and folds the case."""
    if not folder.exists():
        _fetch_thesaurus(folder)
    found: dict[Tag, Entries] = {}
    for tag, name in FILES.items():
        entries = found[tag] = {}
        similar: list[str] = []
        with (folder / name).open(encoding="latin-1") as lines:
            for line in lines:
                if "\t" in line:
                    if _is_plain(word := line.partition("\t")[0]):
                        similar.append(sys.intern(word))
                elif entry := _ENTRY.match(line):
                    similar = []
                    if _is_plain(entry[1]):
                        entries[entry[1]] = similar
    return found


def _is_plain(word: str) -> bool:
    return word.isalpha() and word.islower()


def _fetch_thesaurus(folder: Path) -> None:
    missing = set(FILES.values())
    with cache.staged(folder) as stage, conda.unpack(corpora.NLTK_DATA) as members:
        for path, content in members:
            if (name := PurePosixPath(path).name) in missing:
                cache.save(content, stage, name)
                missing.remove(name)
                if not missing:
                    break


def against_thesaurus(index: Index, theirs: dict[Tag, Entries]) -> Iterator[str]:
    for tag, entries in theirs.items():
        terms = index.thesaurus.words(tag)
        ours = {
            index.vocabulary[term]: [index.vocabulary[other] for other in row if other >= 0]
            for term, row in zip(terms, index.thesaurus.entries(tag, terms)[0], strict=True)
        }
        both = [word for word in ours if entries.get(word)]
        yield f"\n{tag.name.lower()}s: {len(ours):,} entries, {len(both):,} in Lin's too"
        if both:
            pairs = [(ours[word], entries[word]) for word in both]
            # Each word against another word's entry: what the overlap would be by chance.
            shuffled = np.random.default_rng(0).permutation(both).tolist()
            chance = [(ours[a], entries[b]) for a, b in zip(both, shuffled, strict=True)]
            yield f"  of our ten, in his first ten: {_overlap(pairs, SIMILAR_WORDS):.1%}"
            yield f"  the same by chance: {_overlap(chance, SIMILAR_WORDS):.1%}"
            yield f"  of our ten, anywhere in his entry: {_overlap(pairs, None):.1%}"


def _overlap(pairs: list[tuple[list[str], list[str]]], depth: int | None) -> float:
    return fmean(len(set(own) & set(his[:depth])) / len(own) for own, his in pairs)


def against_each_other(one: Index, other: Index) -> Iterator[str]:
    """For each relation: how many of one's collocations the other has at all, and the verdicts."""
    groups = {RELATIONS[at].name: [at] for at in range(NOUN_PREPOSITION)}
    groups["prepositions"] = list(range(NOUN_PREPOSITION, len(RELATIONS)))
    for name, relations in groups.items():
        (keys, verdicts), (others, theirs) = (_verdicts(index, relations) for index in (one, other))
        _, here, there = np.intersect1d(keys, others, return_indices=True)
        judged = ~np.isnan(verdicts[here] + theirs[there])
        if judged.any():
            yield (
                f"{name}: the first has {len(keys):,}, "
                f"{np.mean(other.collocations.triples[keys] > 0):.0%} in the second's database; "
                f"the second has {len(others):,}, "
                f"{np.mean(one.collocations.triples[others] > 0):.0%} in the first's; "
                f"the same verdict on {np.mean((verdicts[here] == theirs[there])[judged]):.0%} "
                f"of {judged.sum():,}"
            )


def _verdicts(index: Index, relations: list[int]) -> tuple[Ints, Floats]:
    keys, verdicts = [np.zeros(0, np.int64)], [np.zeros(0)]
    for table in judge_many(index, LOW_COUNT + 1, relations=relations):
        keys.append(pack(table.heads, table.relation, table.modifiers))
        verdicts.append(table.verdicts)
    return np.concatenate(keys), np.concatenate(verdicts)


if __name__ == "__main__":
    try:
        main()
    except (CompositionalityError, OSError) as error:
        sys.exit(str(error))
