"""What a census finds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from polycube.geometry.lattices.base import Cell
from polycube.geometry.puzzle import Puzzle


class By(StrEnum):
    PIECES = "pieces"
    HOLES = "holes"
    FAMILY = "family"


class GroupOrder(StrEnum):
    NUMBER = "number"
    FEWEST = "fewest"
    MOST = "most"
    LEVEL = "level"


class Counts(NamedTuple):
    """Of some distinct solutions. All but the first stay 0 unless they are taken apart."""

    solutions: int = 0
    buildable: int = 0
    gave_up: int = 0
    top_level: int = 0

    def plus(self, other: "Counts") -> "Counts":
        return Counts(
            self.solutions + other.solutions,
            self.buildable + other.buildable,
            self.gave_up + other.gave_up,
            max(self.top_level, other.top_level),
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class CensusGroup:
    """One row of a census. Its number does not depend on how the rows are sorted or filtered."""

    number: int
    name: str
    count: int  # of distinct solutions
    pieces: tuple[str, ...] | None = None  # a name for each copy
    holes: tuple[Cell, ...] | None = None
    same_as: tuple[str, ...] = ()  # other labels that a symmetry of the board makes of the holes' own
    solutions: tuple[int, ...] | None = None  # a family's numbers
    buildable: int | None = None
    gave_up: int | None = None
    top_level: int | None = None
    _alone: Callable[[], Puzzle] = field(repr=False, compare=False)

    def puzzle(self) -> Puzzle:
        """The group as a puzzle of its own."""
        return self._alone()

    def fields(self) -> dict[str, Any]:
        """Its row in a file."""
        names = ("name", "count", "buildable", "gave_up", "top_level", "pieces", "holes", "solutions")
        row = {"group": self.number} | {name: getattr(self, name) for name in names} | {"same_as": self.same_as or None}
        return {key: value for key, value in row.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class Census:
    """`rows` are the groups that were asked for, in the order asked for. The counts are of all of them."""

    puzzle: Puzzle = field(repr=False)
    by: str
    rows: tuple[CensusGroup, ...] = field(repr=False)
    groups: int
    unique: int  # groups with one solution
    distinct: int
    complete: bool  # if not, groups may be missing and counts too low
    reason: str | None = None  # why there is no solution, if that was proved without a search
    extras: dict[str, int] = field(default_factory=dict)  # counts that only some censuses have
    seconds: float = 0.0

    def summary(self) -> dict[str, Any]:
        """The object that `cube census --json` prints."""
        counts = {name: getattr(self, name) for name in ("by", "groups", "unique", "distinct", "complete")}
        reason = {"reason": self.reason} if self.reason else {}
        return {"puzzle": self.puzzle.name, **counts, **reason, **self.extras, "seconds": round(self.seconds, 4)}
