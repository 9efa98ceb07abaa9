"""The board as a line of positions, and the pieces as one tree of steps from a cell.

The board's bounding box is padded, so that a step from one cell to another is the same difference of positions
anywhere. Each way to lay a piece over a cell is a path of such steps, nearest first. Paths that start alike share
nodes, so one full cell rules out thousands of them at once.
"""

from itertools import compress
from math import prod
from typing import NamedTuple

import numpy as np

from polycube.clock import check_in
from polycube.geometry.lattices.base import Cell
from polycube.geometry.piece import Placement
from polycube.solving.finding.beam.kernel import BeamTables
from polycube.solving.impossibility.counting import volumes
from polycube.solving.impossibility.remainder import Remainder

_MOST_POSITIONS = 2_000_000
_MOST_PATH_STEPS = 6_000_000
_MOST_POCKET = 24


class BeamGrid(NamedTuple):
    tables: BeamTables
    positions: np.ndarray  # of each cell of the board
    span: int  # how many positions there are
    poses: list[tuple[Placement, int] | None]  # for each path, the pose and which of its cells comes first; or a hole

    def placement(self, path: int, cell: Cell) -> Placement | None:
        if (entry := self.poses[path]) is None:
            return None
        pose, anchor = entry
        dx, dy, dz = (cell[axis] - pose.cells[anchor][axis] for axis in range(3))
        return pose._replace(cells=tuple((x + dx, y + dy, z + dz) for x, y, z in pose.cells))


def beam_grid(left: Remainder) -> BeamGrid | None:
    """None if the puzzle is too large, or has rules that the beam does not know."""
    puzzle, lattice, coordinates = left.puzzle, left.puzzle.lattice, left.cells.coordinates
    if lattice.can_cross or (puzzle.board.colours and any(supply.piece.colours for supply in left.supplies)):
        return None
    sides = np.ptp(coordinates, axis=0) + 1
    supplies = [supply for supply in left.narrowed if supply.most]
    shapes, steps = [], 0
    for stock, supply in enumerate(supplies):
        check_in()
        poses = puzzle.orientations(supply.piece)
        cells = np.array([pose.cells for pose in poses])
        inside = (np.ptp(cells, axis=1) < sides).all(axis=1)
        shapes += [(stock, list(compress(poses, inside)), cells[inside])] if inside.any() else []
        if (steps := steps + inside.sum() * supply.size * max(one.size for one in supplies)) > _MOST_PATH_STEPS:
            return None
    examples = {lattice.kind(cell): cell for cell in puzzle.board.cells}
    around = [
        np.array(lattice.neighbours(cell)) - cell
        for cell in (examples.get(kind) or puzzle.board.cells[0] for kind in range(len(lattice.kinds)))
    ]
    around = [some[(np.abs(some) < sides).all(axis=1)] for some in around]
    pad = np.max([np.ptp(cells, axis=1).max(axis=0) for *_, cells in shapes] + [sides > 1], axis=0)
    if not shapes or len({len(some) for some in around}) > 1 or prod((sides + 2 * pad).tolist()) > _MOST_POSITIONS:
        return None
    # One margin serves the end of a row and the start of the next.
    strides = np.array([(sides[1] + pad[1]) * (sides[2] + pad[2]), sides[2] + pad[2], 1])
    positions = (coordinates - coordinates.min(axis=0) + pad) @ strides
    span = int(positions.max() + pad @ strides + 1)
    kinds, optional = np.zeros(span, np.uint8), np.zeros(span, np.uint8)
    kinds[positions] = [lattice.kind(cell) for cell in puzzle.board.cells]
    optional[positions] = ~left.cells.required

    neighbours = np.array([some @ strides for some in around], np.int64)
    stocks = np.array([(*supply[1:], 0) for supply in supplies] + [(1, *left.holes, neighbours.shape[1])], np.int64)
    for stock, poses, _ in shapes:
        cells = set(poses[0].cells)
        stocks[stock, 3] = sum(neighbours.shape[1] - len(cells.intersection(lattice.neighbours(one))) for one in cells)
    tree, entries = _tree(left, shapes, strides, stocks)
    sizes = volumes(((size, most) for size, _, most, _ in stocks.tolist()), _MOST_POCKET)
    fillable = [bool(sizes >> size & 1) for size in range(min(2 * int(stocks[:-1, 0].min()) + 2, _MOST_POCKET))]
    if all(fillable) or any(len(lattice.components(supply.piece.cells)) > 1 for supply in supplies):
        fillable = []
    codes = np.zeros(0, np.int64)  # each beam draws its own
    tables = BeamTables(kinds, optional, codes, neighbours, *tree, stocks, np.array(fillable, np.uint8))
    return BeamGrid(tables, positions, span, entries)


def _tree(
    left: Remainder, shapes: list[tuple[int, list[Placement], np.ndarray]], strides: np.ndarray, stocks: np.ndarray
) -> tuple[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray], list[tuple[Placement, int] | None]]:
    """The roots, nodes, paths and owners, and what each path stands for."""
    lattice, width = left.puzzle.lattice, int(stocks[:, 0].max())
    entries: list[tuple[Placement, int] | None] = []
    blocks = []  # a row for each path: the kind of its first cell, its stock, and its steps
    for stock, poses, cells in shapes:
        size = cells.shape[1]
        offsets = (cells[:, None] - cells[:, :, None]).reshape(-1, size, 3)
        steps = offsets @ strides
        block = np.zeros((len(steps), 2 + width), np.int64)
        block[:, 0], block[:, 1] = [lattice.kind(cell) for pose in poses for cell in pose.cells], stock
        block[:, 2 : 2 + size] = np.take_along_axis(steps, np.lexsort((steps, (offsets**2).sum(axis=2))), axis=1)
        blocks.append(block)
        entries += [(pose, anchor) for pose in poses for anchor in range(size)]
    for kind in range(len(lattice.kinds) if stocks[-1, 2] else 0):
        blocks.append(np.array([[kind, len(stocks) - 1] + [0] * width]))
        entries.append(None)
    rows = np.concatenate(blocks)
    kinds, owners, paths = rows[:, 0], rows[:, 1], rows[:, 2:]

    # Each path ends in a leaf of its own, which a mark that no step equals keeps apart from all the others.
    sizes = stocks[owners, 0]
    marked = np.column_stack([paths, np.zeros(len(paths), np.int64)])
    marked[np.arange(len(paths)), sizes] = (1 << 40) + np.arange(len(paths))
    order = np.lexsort((*marked.T[::-1], kinds))
    shared = np.append(0, (marked[order[1:]] != marked[order[:-1]]).argmax(axis=1) * (np.diff(kinds[order]) == 0))
    counts = sizes[order] + 1 - shared
    starts = np.append(0, np.cumsum(counts))
    path_of = np.repeat(order, counts)
    depths = np.arange(starts[-1]) - np.repeat(starts[:-1] - shared, counts)
    is_leaf = depths == sizes[path_of]
    skips = np.empty(len(depths), np.int64)
    for depth in range(width + 1):
        here, ends = np.flatnonzero(depths == depth), np.append(np.flatnonzero(depths <= depth), len(depths))
        skips[here] = ends[np.searchsorted(ends, here, side="right")]
    steps = np.where(is_leaf, path_of, marked[path_of, depths])
    nodes = np.column_stack([steps, depths, skips, np.where(is_leaf, owners[path_of], -1)]).astype(np.int32)
    roots = starts[np.searchsorted(kinds[order], np.arange(len(lattice.kinds) + 1))]
    return (roots, nodes, np.ascontiguousarray(paths, np.int32), owners.copy()), entries
