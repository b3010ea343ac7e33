"""The score on phrases of every shape that stay out of every fit, with the starter index."""

from collections.abc import Sequence

from benchmarks.accuracy.data import ALL, CHOICES, GRADED, MAGPIE, NONE, Row
from benchmarks.accuracy.refit import fit_case
from benchmarks.accuracy.tables import line
from benchmarks.accuracy.trials import Trial, judged
from compositionality.methods.declarations import NEEDS

_MOST_LITERAL = 0.1
_FLOORS = {("idiomatic", ALL): 0.92, ("idiomatic", NONE): 0.70, ("literal", ALL): 0.92}


def trials(rows: Sequence[Row]) -> dict[str, Trial]:
    with_idioms = fit_case(rows, NEEDS)
    without = fit_case(rows, [need for need in NEEDS if need != "idioms"])
    tested = [row for row in rows if row.rated.held_out]
    return {c: judged(with_idioms if c == ALL else without, tested, c) for c in CHOICES}


def report(by_choice: dict[str, Trial]) -> bool:
    """Print the table, and say whether the floors hold."""
    print(f"\n| Held out, by dictionaries | {' | '.join(CHOICES)} |\n{'|---' * 4}|")
    holds = True
    for name, label, wanted in (
        ("MAGPIE `dev` idioms that are 90% figurative", "idiomatic", _is_figurative),
        ("Plain phrases", "literal", lambda row: (row.rated.set, row.rated.value) == (GRADED, 1)),
    ):
        parts = {choice: trial.where(wanted) for choice, trial in by_choice.items()}
        shares = {choice: part.labelled(label) for choice, part in parts.items()}
        holds &= all(share >= _FLOORS.get((label, c), 0) for c, share in shares.items())
        line(f"{name}, labelled `{label}` ({len(parts[ALL].rows)})", shares.values())
    graded = [trial.where(lambda row: row.rated.set == GRADED) for trial in by_choice.values()]
    line(f"Graded phrases, Spearman ({len(graded[0].rows)})", (part.spearman for part in graded))
    for shape in sorted({row.rated.shape for row in graded[0].rows}):
        alike = [part.where(lambda row, s=shape: row.rated.shape == s) for part in graded]
        line(f"… {shape} ({len(alike[0].rows)})", (part.spearman for part in alike))
    for level in ("high", "medium", "low"):
        sure = [part.at_confidence(level) for part in graded]
        name = f"Right labels at `{level}` confidence ({len(sure[0].rows)})"
        line(name, (part.right if part.rows else None for part in sure))
    return holds


def _is_figurative(row: Row) -> bool:
    return row.rated.set == MAGPIE and row.rated.value <= _MOST_LITERAL
