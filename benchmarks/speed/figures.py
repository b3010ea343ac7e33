"""The figures of a run, each held against its target."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Target:
    required: float | None
    goal: float | None
    higher_is_better: bool = False

    def verdict(self, value: float, lower_bound: bool) -> str:
        """
        >>> [Target(2, 4, higher_is_better=True).verdict(value, False) for value in (1, 3, 5)]
        ['MISSED', 'holds', 'goal met']
        """

        def meets(limit: float) -> bool:
            return value >= limit if self.higher_is_better else value <= limit

        if self.goal is not None and meets(self.goal):
            return "goal met"
        if self.required is None:
            return "short of goal"
        if meets(self.required):
            return "holds"
        return "undecided" if lower_bound else "MISSED"

    def __str__(self) -> str:
        sign = ">=" if self.higher_is_better else "<="
        limits = (("required", self.required), ("goal", self.goal))
        return ", ".join(f"{name} {sign} {limit:g}" for name, limit in limits if limit is not None)


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    lower_bound: bool
    """Whether the baseline was stopped before its end."""
    target: str
    verdict: str
    detail: str

    @property
    def shown(self) -> str:
        number = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{'> ' * self.lower_bound}{number} {self.unit}"


@dataclass
class Report:
    file: Path | None
    machine: str
    figures: list[Figure] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    def add(
        self,
        name: str,
        value: float,
        unit: str,
        target: Target | None = None,
        detail: str = "",
        *,
        lower_bound: bool = False,
    ) -> None:
        verdict = target.verdict(value, lower_bound) if target else ""
        figure = Figure(name, value, unit, lower_bound, str(target or ""), verdict, detail)
        self.figures.append(figure)
        judged = f"  [{verdict}: {target}]" if target else ""
        print(f"{name}: {figure.shown}{judged}  {detail}".rstrip(), flush=True)
        self._save()

    def fail(self, step: str, error: Exception) -> None:
        self.failures[step] = str(error)
        self._save()

    def faults(self) -> list[str]:
        """The steps that failed, and the figures that miss what is required."""
        return [*self.failures, *(f.name for f in self.figures if f.verdict == "MISSED")]

    def table(self) -> str:
        rows = [["What", "Measured", "Target", "Verdict", "Detail"], ["---"] * 5]
        rows += [[f.name, f.shown, f.target, f.verdict, f.detail] for f in self.figures]
        rows += [[step, "", "", "FAILED", ""] for step in self.failures]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _save(self) -> None:
        if self.file:
            figures = [asdict(figure) for figure in self.figures]
            saved = {"machine": self.machine, "figures": figures, "failures": self.failures}
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_text(json.dumps(saved, indent=1), "utf-8")
