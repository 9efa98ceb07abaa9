"""Pieces in their places."""

from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from polycube import showing
from polycube.geometry.drawable import Drawable
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Solution(Drawable):
    """The placements, pre-placed ones included, sorted by name and then by cells."""

    puzzle: Puzzle = field(repr=False, hash=False)
    placements: tuple[Placement, ...]
    _: KW_ONLY
    number: int | None = field(default=None, compare=False)  # counted from 1
    category: int | None = field(default=None, compare=False)  # Hinds's, for the pentominoes in 3x4x5

    def __post_init__(self) -> None:
        object.__setattr__(self, "placements", tuple(sorted(self.placements)))

    def to_array(self) -> "np.ndarray":
        """Indexed [x, y, z] from the board's corner: each cell's index in `placements`, or -1 where nothing lies."""
        import numpy as np

        board = self.puzzle.board
        origin = np.array(board.lattice.corner(board.cells))
        array = np.full(board.lattice.array_shape(board.cells), -1)
        for index, placement in enumerate(self.placements):
            array[tuple((np.array(placement.cells) - origin).T)] = index
        return array

    def plot(self, **options: Any) -> Any:
        """Show the solution in a window, or in the notebook."""
        return showing.show("window", self, **options)

    def to_pyvista(self) -> Any:
        """A `pyvista.MultiBlock` with one named mesh for each piece."""
        return showing.show("meshes", self)
