"""A result's evidence as tables, for `score --explain`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from app.cli.terminal import cell, section, table
from app.exports import Cell
from compositionality.results import (
    Evidence,
    Example,
    LinEvidence,
    ListEntry,
    NearSynonym,
    RankedListEvidence,
    Result,
)

ROWS = 10
"""Longer lists are cut to this; the JSON has them whole."""
BAR = 20


def explanation(result: Result) -> str:
    evidence = result.evidence
    if evidence is None:
        return ""
    blocks = [
        table((), _facts(result, evidence)),
        section("In the dictionaries", table((), _entries(result))),
        section("Why this score (+ is toward literal)", _contributions(result, evidence)),
        section("Examples", _examples(evidence)),
        section("Words that set its contexts apart", _context_words(evidence)),
        section("Phrases with a similar word in place", _substitutes(evidence)),
        *(_lin(evidence.lin) if evidence.lin else ()),
        *(_ranked_lists(evidence.ranked_lists) if evidence.ranked_lists else ()),
    ]
    return section(f"== {result.phrase} ==", "\n\n".join(filter(None, blocks)))


def _pairs(pairs: Iterable[tuple[str, Cell]]) -> str:
    return ", ".join(f"{name} {cell(value)}" for name, value in pairs)


def _first(words: list[str], count: int = ROWS) -> str:
    more = f" (+{len(words) - count})" if len(words) > count else ""
    return ", ".join(words[:count]) + more


def _facts(result: Result, evidence: Evidence) -> list[tuple[str, str]]:
    facts = [
        ("read as", f"{' '.join(result.tokens)} ({evidence.pattern})"),
        ("forms", _first([f"{form.form} ({form.count:,})" for form in evidence.forms])),
        ("literalness", _pairs((word.word, word.literalness) for word in result.words)),
        *((name, _pairs(m.parts.items())) for name, m in result.metrics.items() if m.parts),
    ]
    return [(name, text) for name, text in facts if text]


def _entries(result: Result) -> Iterator[tuple[str, str]]:
    for entry in result.entries:
        kind = entry.kind.replace("_", " ")
        marks = ", ".join(filter(None, [entry.part_of_speech, kind, *entry.labels]))
        marks += ", clear to most readers" * entry.clear
        yield entry.source, f"{entry.phrase} ({marks})"
        for number, meaning in enumerate(entry.meanings, 1):
            yield "", f"{number}. {meaning}"
            yield from (("", f'   "{e.text}"') for e in entry.examples if e.meaning == meaning)
        yield from (("", f'Literally: "{e.text}"') for e in entry.examples if e.meaning is None)
        if entry.plain:
            yield "", f"In plain words: {'; '.join(entry.plain)}"


def _contributions(result: Result, evidence: Evidence) -> str:
    if not evidence.contributions:
        return ""
    rows: list[tuple[Cell, ...]] = [("baseline", evidence.baseline, "", "Before any evidence.")]
    for part in sorted(evidence.contributions, key=lambda part: -abs(part.value)):
        bar = ("+" if part.value > 0 else "-") * min(round(abs(part.value) * 2 * BAR), BAR)
        rows.append((part.name, f"{part.value:+.3f}", bar, part.description))
    return table((), [*rows, ("score", result.score, "", "")])


def _examples(evidence: Evidence) -> str:
    def quoted(e: Example) -> str:
        return f"{e.text[: e.start]}[{e.text[e.start : e.end]}]{e.text[e.end :]}"

    rows = ((e.document, e.literalness, quoted(e)) for e in evidence.examples)
    return table(("document", "literalness", "sentence"), rows)


def _context_words(evidence: Evidence) -> str:
    rows = ((word.word, word.count, word.keyness) for word in evidence.context_words[:ROWS])
    return table(("word", "count", "keyness"), rows)


def _substitutes(evidence: Evidence) -> str:
    ranked = sorted(evidence.substitutes, key=lambda substitute: -substitute.count)
    text = table(
        ("phrase", "replaces", "count", "PMI"),
        ((row.phrase, row.replaces, row.count, row.pmi) for row in ranked[:ROWS]),
    )
    if len(ranked) > ROWS:
        text += (
            f"\nThe corpus has {sum(row.count > 0 for row in ranked)} of the {len(ranked)} tried."
        )
    return text


def _lin(lin: LinEvidence) -> list[str]:
    rows = (
        (c.phrase, c.count, c.mutual_information, c.lower, c.upper, c.similarity, c.overlaps)
        for c in (lin.collocation, *lin.substitutes)
    )
    header = ("collocation", "count", "MI", "lower", "upper", "similarity", "overlaps")
    thesaurus = [(word, _pairs(entry.items()) or None) for word, entry in lin.similar_words.items()]
    return [
        section(f"Lin's intervals ({lin.relation}, {100 * lin.level:g}%)", table(header, rows)),
        section("The corpus's thesaurus", table((), thesaurus)),
    ]


def _ranked_lists(lists: RankedListEvidence) -> list[str]:
    choices = ((s.word, s.substitute, s.source, _candidates(s)) for s in lists.near_synonyms)
    changed = lists.perturbations
    names = list(changed[0].metrics) if changed else []
    metrics = ([name, *(ranked.metrics[name] for ranked in changed)] for name in names)
    everyone = [lists.original, *changed]
    heads = zip_longest(*(map(_entry, ranked.head[:ROWS]) for ranked in everyone))
    kinds = {
        "shared": lists.shared,
        "only the phrase": lists.phrase_only,
        "only its perturbations": lists.perturbations_only,
    }
    terms = [(kind, ", ".join(t.term for t in found)) for kind, found in kinds.items() if found]
    return [
        section(
            "Ranked lists: near-synonyms",
            table(("word", "substitute", "source", "candidates (votes)"), choices),
        ),
        section(
            "Ranked lists: each perturbation against the phrase",
            table(["metric", *(ranked.phrase for ranked in changed)], metrics),
        ),
        section("Ranked lists: the terms that they share, and that part them", table((), terms)),
        section(
            "Ranked lists: their heads",
            table(
                ["rank", *(ranked.phrase for ranked in everyone)],
                ([rank, *row] for rank, row in enumerate(heads, 1)),
            ),
        ),
    ]


def _candidates(choice: NearSynonym) -> str:
    votes: Mapping[str, int] = choice.votes
    ranked = sorted(choice.candidates, key=lambda word: -votes.get(word, 0))
    return _first([f"{word} ({votes[word]})" if votes.get(word) else word for word in ranked])


def _entry(entry: ListEntry) -> str:
    return f"{cell(entry.weight)} {_first(entry.terms, 2)}"
