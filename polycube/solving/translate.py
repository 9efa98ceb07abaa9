"""The one translation from a puzzle to exact cover, and from option numbers back to placements.

The items are the *sites* (the free cells and, for sticks, the points where two could cross), then the pieces.
The options are the placements.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from polycube.cover.problem import UNBOUNDED, ExactCover, offsets
from polycube.geometry.lattices.base import Cell, Lattice, midpoint, straight_points
from polycube.geometry.lattices.crossing import cross_legally
from polycube.geometry.piece import Placement
from polycube.geometry.placements import Fits, all_fits
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

_BLOCKED, _IGNORED = -2, -1


@dataclass(frozen=True, eq=False)
class Translation:
    """`problem` leaves out `max_holes` and the limit on a piece's `gaps`: see `formulations` and `accepts`."""

    puzzle: Puzzle
    problem: ExactCover
    sites: list[Cell]  # by their midpoints, so in doubled coordinates for sticks
    cells: list[Cell | None]  # the cell at each site, or None at a crossing point
    fits: list[Fits]
    first_options: np.ndarray  # of each entry of `fits`
    _placements: dict[int, Placement] = field(default_factory=dict)

    @property
    def item_names(self) -> list[str]:
        places = (
            f"{site[0] // 2}+{site[1] // 2}" if cell is None else ",".join(map(str, cell))
            for site, cell in zip(self.sites, self.cells, strict=True)
        )
        return [*places, *self.puzzle.by_name]

    @cached_property
    def has_gaps(self) -> bool:
        return any(piece.gaps for piece in self.puzzle.pieces)

    def placement(self, option: int) -> Placement | None:
        """None for the padding of a row, and for an option that only marks a hole."""
        if not 0 <= option < self.problem.options:
            return None
        if option not in self._placements:
            index = int(np.searchsorted(self.first_options, option, side="right")) - 1
            row = option - int(self.first_options[index])
            self._placements[option] = self.fits[index].placement(row, self.puzzle.board.cells)
        return self._placements[option]

    def placements(self, options: Iterable[int]) -> tuple[Placement, ...]:
        """The pieces placed beforehand, and then the options."""
        return (*self.puzzle.placed, *filter(None, map(self.placement, options)))

    def solution(self, options: Iterable[int], number: int | None = None) -> Solution:
        return Solution(self.puzzle, self.placements(options), number=number)

    def accepts(self, options: Iterable[int]) -> bool:
        """A piece with gaps claims no points, so that a solution is one set of options however its gaps are used."""
        return cross_legally(self.placements(options), self.puzzle.by_name)


def translate(puzzle: Puzzle) -> Translation:
    board = puzzle.board
    taken = {cell for placement in puzzle.placed for cell in placement.cells}
    free = [cell for cell in board.cells if cell not in taken]
    cell_at: dict[Cell, Cell | None] = {midpoint(cell, board.lattice): cell for cell in free}
    if board.lattice is Lattice.STICKS:
        across, up = (straight_points(cell for cell in free if cell[2] == direction) for direction in (0, 1))
        cell_at |= {(2 * x, 2 * y, 0): None for x, y in across & up}
    sites = sorted(cell_at)
    item_at = {site: item for item, site in enumerate(sites)}
    for name, cells, _ in puzzle.placed if board.lattice is Lattice.STICKS else ():
        if not puzzle.by_name[name].gaps:
            item_at |= {(2 * x, 2 * y, 0): _BLOCKED for x, y in straight_points(cells)}
    cell_items = np.array([item_at.get(midpoint(cell, board.lattice), _BLOCKED) for cell in board.cells], np.int32)

    least, most = _piece_bounds(puzzle, len(free))
    piece_items = {name: len(sites) + index for index, name in enumerate(puzzle.by_name)}
    kept, sizes, entries = [], [np.zeros(0, np.int64)], [np.zeros(0, np.int32)]
    for fits in all_fits(puzzle):
        piece = piece_items[fits.pose.name]
        piece_column = np.full((len(fits.rows), 1), piece, np.int32)
        items = np.hstack([cell_items[fits.rows], _claims(puzzle, fits, item_at), piece_column])
        usable = (items != _BLOCKED).all(axis=1)
        if most[piece - len(sites)] and usable.any():
            items = items[usable]
            kept.append(Fits(fits.pose, fits.rows[usable]))
            sizes.append((items >= 0).sum(axis=1))
            entries.append(items[items >= 0])
    problem = ExactCover(
        offsets(np.concatenate(sizes)),
        np.concatenate(entries),
        np.array([cell_at[site] in board.required for site in sites] + least, np.int32),
        np.array([1] * len(sites) + most, np.int32),
        line=len(sites),
    )
    first_options = offsets(np.array([len(fits.rows) for fits in kept], np.int64))
    return Translation(puzzle, problem, sites, [cell_at[site] for site in sites], kept, first_options)


def _piece_bounds(puzzle: Puzzle, room: int) -> tuple[list[int], list[int]]:
    """The copies still to place. An upper bound that the board cannot exceed is no bound."""
    placed = Counter(placement.name for placement in puzzle.placed)
    least = [min(max(piece.least - placed[piece.name], 0), room + 1) for piece in puzzle.pieces]
    most = []
    for piece, low in zip(puzzle.pieces, least, strict=True):
        high = UNBOUNDED if piece.most is None else piece.most - placed[piece.name]
        most.append(UNBOUNDED if high > max(low, 1) and high >= room // len(piece.cells) else high)
    return least, most


def _claims(puzzle: Puzzle, fits: Fits, item_at: dict[Cell, int]) -> np.ndarray:
    """For each row, the points that it runs straight through."""
    if puzzle.lattice is not Lattice.STICKS or puzzle.by_name[fits.pose.name].gaps:
        return np.zeros((len(fits.rows), 0), np.int32)
    (first_x, first_y, _), points = fits.pose.cells[0], sorted(straight_points(fits.pose.cells))
    anchors = (puzzle.board.cells[index] for index in fits.rows[:, 0].tolist())
    claims = [
        [item_at.get((2 * (x + i - first_x), 2 * (y + j - first_y), 0), _IGNORED) for x, y in points]
        for i, j, _ in anchors
    ]
    return np.array(claims, np.int32).reshape(len(fits.rows), len(points))
