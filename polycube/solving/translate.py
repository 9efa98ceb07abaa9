"""The one translation from a puzzle to exact cover, and from option numbers back to placements.

The items are the *sites* (the free cells and, for sticks, the points where two could cross), then the pieces.
The options are the placements.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from polycube.clock import check_in
from polycube.cover.problem import UNBOUNDED, ExactCover, offsets
from polycube.geometry.crossing import cross_legally
from polycube.geometry.lattices.base import Cell
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.placements import Fits, PieceFits, fits_by_piece
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

_BLOCKED, _IGNORED = -2, -1


@dataclass(frozen=True, eq=False)
class Translation:
    """`problem` leaves out `max_holes` and the limit on a piece's `gaps`: see `formulations` and `accepts`."""

    puzzle: Puzzle
    problem: ExactCover
    sites: list[Cell]  # by their midpoints, in the lattice's own coordinates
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
        known = self._placements.get
        found = [known(option) or self.placement(option) for option in options]
        return (*self.puzzle.placed, *filter(None, found))

    def solution(self, options: Iterable[int], number: int | None = None) -> Solution:
        return Solution(self.puzzle, self.placements(options), number=number)

    def accepts(self, options: Iterable[int]) -> bool:
        """A piece with gaps claims no points, so that a solution is one set of options however its gaps are used."""
        return cross_legally(self.placements(options), self.puzzle.by_name)


def translate(puzzle: Puzzle) -> Translation:
    board = puzzle.board
    cell_at, item_at = _sites(puzzle)
    sites, cells = list(cell_at), list(cell_at.values())
    cell_items = np.array([item_at.get(board.lattice.midpoint(cell), _BLOCKED) for cell in board.cells], np.int32)
    least, most = _piece_bounds(puzzle, len(cells) - cells.count(None))
    kept: list[Fits] = []
    sizes, entries = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)]
    for index, found in enumerate(fits_by_piece(puzzle)):
        check_in()
        if not most[index] or not found.fits:
            continue
        items = _items(puzzle, found, cell_items, item_at, len(sites) + index)
        if puzzle.placed:
            usable = (items != _BLOCKED).all(axis=1)
            items = items[usable]
            parts = zip(found.fits, np.split(usable, np.cumsum(found.counts)), strict=False)
            kept += [Fits(fits.pose, fits.rows[part]) for fits, part in parts if part.any()]
        else:
            kept += found.fits
        if _claims_points(found.piece):
            sizes.append((items != _IGNORED).sum(axis=1))
            entries.append(items[items != _IGNORED])
        else:
            sizes.append(np.full(len(items), items.shape[1]))
            entries.append(items.ravel())
    problem = ExactCover(
        offsets(np.concatenate(sizes)),
        np.concatenate(entries),
        np.array([cell in board.required for cell in cells] + least, np.int32),
        np.array([1] * len(sites) + most, np.int32),
        line=len(sites),
    )
    first_options = offsets(np.array([len(fits.rows) for fits in kept], np.int64))
    return Translation(puzzle, problem, sites, cells, kept, first_options)


def _sites(puzzle: Puzzle) -> tuple[dict[Cell, Cell | None], dict[Cell, int]]:
    """The cell at each site, in the sites' order; and each site's item, with the points that placed pieces block."""
    lattice = puzzle.lattice
    taken = {cell for placement in puzzle.placed for cell in placement.cells}
    free = [cell for cell in puzzle.board.cells if cell not in taken]
    cell_at: dict[Cell, Cell | None] = {lattice.midpoint(cell): cell for cell in free}
    if lattice.can_cross:
        across, up = (lattice.straight_points(cell for cell in free if lattice.kind(cell) == kind) for kind in (0, 1))
        cell_at |= {(2 * x, 2 * y, 0): None for x, y in across & up}
    cell_at = {site: cell_at[site] for site in sorted(cell_at)}
    item_at = {site: item for item, site in enumerate(cell_at)}
    for name, cells, _ in puzzle.placed:
        if _claims_points(puzzle.by_name[name]):
            item_at |= {(2 * x, 2 * y, 0): _BLOCKED for x, y in lattice.straight_points(cells)}
    return cell_at, item_at


def _items(puzzle: Puzzle, found: PieceFits, cell_items: np.ndarray, item_at: dict[Cell, int], own: int) -> np.ndarray:
    """A row for each place of a piece: its cells, any points that it claims, and the piece's `own` item."""
    columns = [cell_items.take(found.rows), np.full((len(found.rows), 1), own, np.int32)]
    if _claims_points(found.piece):
        columns.insert(1, np.concatenate([_claims(puzzle, fits, item_at) for fits in found.fits]))
    return np.concatenate(columns, axis=1)


def _claims_points(piece: Piece) -> bool:
    return piece.lattice.can_cross and not piece.gaps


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
    (first_x, first_y, _), points = fits.pose.cells[0], sorted(puzzle.lattice.straight_points(fits.pose.cells))
    anchors = (puzzle.board.cells[index] for index in fits.rows[:, 0].tolist())
    claims = [
        [item_at.get((2 * (x + i - first_x), 2 * (y + j - first_y), 0), _IGNORED) for x, y in points]
        for i, j, _ in anchors
    ]
    return np.array(claims, np.int32).reshape(len(fits.rows), len(points))
