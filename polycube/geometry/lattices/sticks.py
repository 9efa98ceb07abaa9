"""The edges of a grid of squares. Stick (x, y, d) runs from point (x, y) to the right (d = 0) or upwards (d = 1)."""

from collections.abc import Iterable, Sequence

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import QUARTER_TURN, SIGNED_PERMUTATIONS, Cell, Lattice, Point, in_plane


class Sticks(Lattice):
    unit = "stick"
    cell_shape = "rod"
    layered = False
    can_cross = True
    kinds = ("horizontal", "vertical")
    transforms = in_plane(SIGNED_PERMUTATIONS)
    motions = transforms  # sticks never leave their plane, so turning one over is a reflection in it
    period = 2
    spin = QUARTER_TURN
    mirror = ((-1, 0, 0), (0, 1, 0), (0, 0, 1))
    axes = ((0.5, 0, 0), (0, 0.5, 0), (0, 0, 1))

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The sticks that share an end with this one."""
        around = [stick for x, y in self.ends(cell) for stick in ((x, y, 0), (x, y, 1), (x - 1, y, 0), (x, y - 1, 1))]
        return [stick for stick in around if stick != cell]

    def kind(self, cell: Cell) -> int:
        return cell[2]

    def cell_fault(self, cell: Cell) -> str | None:
        return None if cell[2] in (0, 1) else f"in stick {list(cell)} the last number must be 0 (right) or 1 (up)."

    def box_size(self, sides: Sequence[int]) -> int:
        x, y, _ = self._box_sides(sides)
        return 2 * x * y + x + y

    def _box_sides(self, sides: Sequence[int]) -> Cell:
        x, y, z = sorted([*sides, 1], reverse=True)[:3]
        if z > 1:
            text = "x".join(map(str, sides))
            raise PuzzleError(f"Sticks lie in a plane, so {text} cannot hold them: give two sides, such as 5x5.")
        return (x, y, z)

    def _box(self, x: int, y: int, z: int) -> Iterable[Cell]:
        """Every edge of a grid of squares."""
        return ((i, j, d) for d in (0, 1) for i in range(x + d) for j in range(y + 1 - d))

    def straight_points(self, cells: Iterable[Cell]) -> set[Point]:
        present = set(cells)
        return {(x, y) for x, y, d in present if (x - 1 + d, y - d, d) in present}

    def midpoint(self, cell: Cell) -> Cell:
        """In half squares."""
        x, y, d = cell
        return (2 * x + 1 - d, 2 * y + d, 0)

    def cell_of(self, midpoint: Cell) -> Cell:
        x, y, _ = midpoint
        return (x // 2, y // 2, y % 2)

    def corner(self, cells: Iterable[Cell]) -> Cell:
        x, y, _ = super().corner(cells)
        return (x, y, 0)

    def extent(self, cells: Iterable[Cell]) -> Cell:
        """In squares, with a height of 1."""
        x, y, _ = super().extent((x, y, 0) for stick in cells for x, y in self.ends(stick))
        return (x - 1, y - 1, 1)

    def array_shape(self, cells: Sequence[Cell]) -> Cell:
        x, y, _ = self.extent(cells)
        return (x + 1, y + 1, 2)

    def ends(self, cell: Cell) -> tuple[Point, Point]:
        x, y, d = cell
        return (x, y), (x + 1 - d, y + d)

    def to_picture(self, cell: Cell) -> Cell:
        return self.midpoint(cell)

    def from_picture(self, column: int, row: int, layer: int) -> Cell | None:
        return self.cell_of((column, row, 0)) if (column + row) % 2 and not layer else None


STICKS = Sticks("sticks")
