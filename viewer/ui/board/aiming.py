"""Which cell the pointer means, from the line of sight through it."""

from collections.abc import Collection

import numpy as np

from polycube.geometry.lattices.base import Cell, Lattice
from polycube.viewer.model.parts import cell_centres
from polycube.viewer.ui.scene import Ground

DOT_RADIUS = 0.075
FLAT_FLOOR = 0.6  # pieces on a flat board are sunk this far, so that perspective leaves them on their squares
_DOT_REACH = 0.2


def dotted(cells: Collection[Cell], filled: Collection[Cell]) -> tuple[Cell, ...]:
    """The empty cells of a solid board that have something to stand on. A dot in each can be pointed at."""
    empty = set(cells).difference(filled)
    return tuple((x, y, z) for x, y, z in sorted(empty) if (x, y, z - 1) not in empty)


def cell_on_plane(eye: np.ndarray, ray: np.ndarray, ground: Ground, reach: float = 1.0) -> Cell | None:
    """The cell of a flat board or a grid, or one past its edge. A stick's middle must be within `reach`."""
    axis = 2 if ground.normal is None else ground.normal
    sticks = ground.lattice is Lattice.STICKS
    low, high = ground.bounds
    height = 1.0 if ground.sunk else 0.0 if ground.normal is None else (1 + FLAT_FLOOR) / 2
    level = 0.0 if sticks else low[axis] + height
    if (level - eye[axis]) * ray[axis] <= 0:
        return None
    point = eye + ray * (level - eye[axis]) / ray[axis]
    margin = 0.0 if ground.endless else 1.0
    if np.delete((point < low - margin) | (point > high + margin), axis).any():
        return None
    x, y, z = (int(value) for value in np.floor(np.where(np.arange(3) == axis, low, point)))
    if not sticks:
        return (x, y, z)
    sides = [(x, y, 0), (x, y + 1, 0), (x, y, 1), (x + 1, y, 1)]
    distances = np.linalg.norm((cell_centres(sides, ground.lattice) - point)[:, :2], axis=1)
    return sides[distances.argmin()] if distances.min() < reach else None


def cell_in_box(
    eye: np.ndarray, ray: np.ndarray, cells: Collection[Cell], filled: Collection[Cell], wants_empty: bool
) -> Cell | None:
    """The empty cell whose dot is pointed at, or else the cell where sight ends, at a wall or at a piece.

    At a piece that is the piece's own cell, unless an empty one is wanted and there is one just before it.
    """
    passed: Cell | None = None
    passed_until, dots = 0.0, set(dotted(cells, filled))
    for cell, enters, leaves in _crossings(eye, ray, cells):
        if passed and enters > passed_until + 1e-6:
            break
        if cell in filled:
            return passed if passed and wants_empty else cell
        if cell in dots and np.linalg.norm(np.cross(np.add(cell, 0.5) - eye, ray)) < _DOT_REACH * np.linalg.norm(ray):
            return cell
        passed, passed_until = cell, leaves
    return passed


def cell_on_pile(eye: np.ndarray, ray: np.ndarray, filled: Collection[Cell], wants_empty: bool) -> Cell | None:
    """With no board: the first piece's cell in sight, or the empty cell against that face."""
    for cell, enters, _ in _crossings(eye, ray, filled):
        x, y, z = (int(value) for value in np.floor(eye + ray * (enters - 1e-6)))
        return (x, y, z) if wants_empty else cell
    return None


def _crossings(eye: np.ndarray, ray: np.ndarray, cells: Collection[Cell]) -> list[tuple[Cell, float, float]]:
    """The cubes on the line, nearest first, with how far along it enters and leaves each."""
    listed = list(cells)
    corners = np.array(listed, float).reshape(-1, 3) - eye
    planes = np.array([corners, corners + 1]) / np.where(ray == 0, 1e-12, ray)
    enters, leaves = planes.min(axis=0).max(axis=1), planes.max(axis=0).min(axis=1)
    crossed = np.flatnonzero((enters < leaves) & (leaves > 0))
    return [(listed[index], enters[index], leaves[index]) for index in crossed[np.argsort(enters[crossed])]]
