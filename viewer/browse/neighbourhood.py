"""Stepping round the neighbours of a solution: those that differ from it in just two pieces."""

from dataclasses import dataclass, replace

from polycube.geometry.solution import Solution


@dataclass(frozen=True)
class Neighbourhood:
    """`solutions` are the centre and then its neighbours, which all lie as it does."""

    solutions: tuple[Solution, ...]
    index: int = 0

    @property
    def shown(self) -> Solution:
        return self.solutions[self.index]

    @property
    def moved(self) -> frozenset[int]:
        """The pieces of the one shown that lie otherwise in the centre."""
        before = set(self.solutions[0].placements)
        return frozenset(at for at, placement in enumerate(self.shown.placements) if placement not in before)

    def next(self) -> "Neighbourhood":
        """After the last neighbour comes the centre again."""
        return replace(self, index=(self.index + 1) % len(self.solutions))

    def describe(self) -> str:
        number, count = self.solutions[0].number, len(self.solutions) - 1
        centre = f"solution {number}" if number else "the solution"
        if not count:
            return "This solution has no neighbour: no two of its pieces can be put back another way."
        if not self.index:
            return f"Back at {centre}."
        names = " and ".join(self.shown.placements[at].name for at in sorted(self.moved))
        return (
            f"Neighbour {self.index} of {count} of {centre}: {names} moved. "
            f"J shows {'the next' if self.index < count else centre}, and Shift J this one's own neighbours."
        )
