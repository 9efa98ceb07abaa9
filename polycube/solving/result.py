"""What a search found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from polycube import showing
from polycube.geometry.lattices.base import Cell
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution


@dataclass(frozen=True, kw_only=True)
class Result:
    """Unless `complete`, the counts are only lower bounds."""

    puzzle: Puzzle = field(repr=False)
    distinct: int
    total: int
    symmetries: int
    complete: bool
    categories: dict[int, int] | None = None  # how many are in each, where the puzzle has categories
    reason: str | None = None  # why there is no solution, if that was proved without a search
    weights: Mapping[Cell, int] | None = field(default=None, repr=False)  # of the cells, where the reason needs them
    items: int
    options: int
    engine: str
    nodes: int
    seconds: float
    solutions: tuple[Solution, ...] = field(default=(), repr=False)  # the first few

    def _repr_svg_(self) -> str:
        return showing.show("svg", self)

    def summary(self) -> dict[str, Any]:
        """The object that `cube solve --json` prints."""
        summary = {
            "puzzle": self.puzzle.name,
            "distinct": self.distinct,
            "total": self.total,
            "symmetries": self.symmetries,
            "complete": self.complete,
            "categories": {str(category): count for category, count in (self.categories or {}).items()} or None,
            "reason": self.reason,
            "weights": self.weights and [[*cell, weight] for cell, weight in sorted(self.weights.items())],
            "items": self.items,
            "options": self.options,
            "engine": self.engine,
            "nodes": self.nodes,
            "seconds": round(self.seconds, 4),
        }
        return {key: value for key, value in summary.items() if value is not None}
