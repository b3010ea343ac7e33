"""The benchmark's tables, as Markdown."""

from collections.abc import Iterable

from benchmarks.accuracy.data import SETS


def heading(title: str) -> None:
    print(f"\n| {title} | {' | '.join(rated.name for rated in SETS)} |\n|{'---|' * 5}")


def line(name: str, cells: Iterable[float | str | None]) -> None:
    shown = (f"{cell:.3f}" if isinstance(cell, float) else cell or "none" for cell in cells)
    print(f"| {name} | {' | '.join(shown)} |", flush=True)
