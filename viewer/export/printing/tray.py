"""A tray or box that fits a board. It is inset like a piece, so the same clearance lies between it and them."""

import numpy as np

from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Lattice, ends
from polycube.viewer.export.settings import Sizes
from polycube.viewer.model import stick_mesh as sticks
from polycube.viewer.model.cube_mesh import block_solid, empty_blocks
from polycube.viewer.model.mesh import Mesh

_WALL = 2.4  # millimetres
_RIM = 0.7  # of a single layer, which leaves the pieces something to be lifted by


def tray_solid(board: Board, sizes: Sizes) -> Mesh:
    """In cubes, around the board where it lies."""
    inset, bevel = sizes.finish
    wall = _WALL / sizes.cube + 2 * inset
    bevel = min(bevel, 0.2 * _WALL / sizes.cube, 0.2 * (_RIM - 2 * inset))
    hollow, (xs, ys), floor, depth = _grooves(board) if board.lattice is Lattice.STICKS else _well(board)
    edges = [np.array([planes[0] - wall, *planes, planes[-1] + wall]) for planes in (xs, ys)]
    edges.append(np.array([floor - wall, floor, floor + max(depth, 2.2 * (inset + bevel))]))
    filled = ~empty_blocks(edges)
    filled[(*(hollow + 1).T, 1)] = False
    return block_solid(filled, edges, inset, max(bevel, 1e-4))


def _well(board: Board) -> tuple[np.ndarray, list[np.ndarray], float, float]:
    """The hollow blocks, the planes between blocks, and the level and depth of the hollow.

    The walls hold the bottom layer, and rise as far as the board keeps that outline.
    """
    cells = np.array(board.cells)
    floor, layers = int(cells[:, 2].min()), 1
    base = cells[cells[:, 2] == floor, :2]
    while np.array_equal(cells[cells[:, 2] == floor + layers, :2], base):
        layers += 1
    planes = [np.union1d(column, column + 1) for column in base.T]
    hollow = np.column_stack([np.searchsorted(*pair) for pair in zip(planes, base.T, strict=True)])
    return hollow, planes, floor, layers if layers > 1 else _RIM


def _grooves(board: Board) -> tuple[np.ndarray, list[np.ndarray], float, float]:
    """As `_well`, for sticks: blocks are grid lines and the spaces between them, in turn."""
    points = np.array([ends(stick) for stick in board.cells])
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    lines = (np.arange(first, last + 1) for first, last in zip(low, high, strict=True))
    planes = [np.add.outer(line, (-sticks.WIDTH / 2, sticks.WIDTH / 2)).ravel() for line in lines]
    hollow = np.concatenate([2 * (points - low).reshape(-1, 2), (points - low).sum(axis=1)])
    return hollow, planes, 0.0, sticks.HEIGHT * _RIM
