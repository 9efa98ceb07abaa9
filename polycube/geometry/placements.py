"""Every place where a piece fits on the board."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Cell, Lattice
from polycube.geometry.limits import MAX_PLACED_CELLS, MAX_PLACEMENTS
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle

# Packs a cell into one integer that sorts as the cell does, with room for any coordinate within the limit.
_PACKING = np.array([1 << 42, 1 << 21, 1])


@dataclass(frozen=True)
class Fits:
    """Where one orientation of a piece fits: a row of ascending indices into `board.cells` for each place."""

    pose: Placement
    rows: np.ndarray

    def placement(self, row: int, cells: tuple[Cell, ...]) -> Placement:
        return Placement(self.pose.name, tuple(cells[index] for index in self.rows[row].tolist()), self.pose.colours)


def all_fits(puzzle: Puzzle) -> Iterator[Fits]:
    """The places of every orientation of every piece, on the board as if nothing were placed yet."""
    finder = _Finder(puzzle)
    count = volume = 0
    for piece in puzzle.pieces:
        for fits in finder.fits(piece):
            count, volume = count + len(fits.rows), volume + fits.rows.size
            if count > MAX_PLACEMENTS or volume > MAX_PLACED_CELLS:
                raise _too_many()
            yield fits


def placements(puzzle: Puzzle, piece: Piece) -> list[Placement]:
    """Every place of one piece, on the board as if nothing were placed yet."""
    cells = puzzle.board.cells
    return [fits.placement(row, cells) for fits in _Finder(puzzle).fits(piece) for row in range(len(fits.rows))]


class _Finder:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.cells = np.array(puzzle.board.cells)
        self.keys = self.cells @ _PACKING
        self.colours = np.array([puzzle.board.colours.get(cell, 0) for cell in puzzle.board.cells])

    def fits(self, piece: Piece) -> Iterator[Fits]:
        if piece.most == 0 or len(piece.cells) > len(self.keys):
            return
        for pose in self.puzzle.orientations(piece):
            if len(rows := self._rows(pose)):
                yield Fits(pose, rows)

    def _rows(self, pose: Placement) -> np.ndarray:
        offsets = (np.array(pose.cells) - pose.cells[0]) @ _PACKING
        anchors = self.keys
        if self.puzzle.lattice is Lattice.STICKS:
            anchors = anchors[self.cells[:, 2] == pose.cells[0][2]]
        for offset in offsets[:0:-1]:  # the far end first, as it rules out most
            if len(anchors) * len(offsets) < 10_000:
                break
            anchors = anchors[self._index(anchors + offset) >= 0]
        if len(anchors) * len(offsets) > MAX_PLACED_CELLS:
            raise _too_many()
        rows = self._index(anchors[:, None] + offsets)
        rows = rows[(rows >= 0).all(axis=1)]
        for colour in set(pose.colours) - {0}:
            barred = [
                beneath for beneath in set(self.colours.tolist()) if not self.puzzle.colours_agree(colour, beneath)
            ]
            rows = rows[~np.isin(self.colours[rows[:, np.array(pose.colours) == colour]], barred).any(axis=1)]
        return rows.astype(np.int32)

    def _index(self, keys: np.ndarray) -> np.ndarray:
        """Each key's index on the board, or -1."""
        index = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[index] == keys, index, -1)


def _too_many() -> PuzzleError:
    return PuzzleError(
        f"The pieces fit in too many places: the limit is {MAX_PLACEMENTS:,} placements, "
        f"of {MAX_PLACED_CELLS:,} cells in all. Use a smaller board or fewer kinds of piece."
    )
