"""Every polyomino, polycube or polystick of an order, grown a cell at a time."""

from functools import cache
from typing import NamedTuple

import numpy as np

from polycube.errors import PuzzleError
from polycube.geometry.families import Family
from polycube.geometry.lattices.base import Cell, Matrix, midpoint, neighbours

Polyform = tuple[Cell, ...]


MAX_ORDER = {Family.POLYOMINOES: 12, Family.POLYCUBES: 9, Family.POLYSTICKS: 9}


class PolyformCounts(NamedTuple):
    free: int  # mirror images merged
    one_sided: int  # mirror images apart
    fixed: int  # every orientation apart


def census(family: Family, order: int) -> PolyformCounts:
    points = _one_sided(family, order)
    free = np.minimum(*np.unique(_both_hands(points, family), return_inverse=True)[1].reshape(2, -1))
    fixed = np.concatenate([_keys(points, matrix, family) for matrix in family.turns])
    return PolyformCounts(len(np.unique(free)), len(points), len(np.unique(fixed)))


def free_shapes(family: Family, order: int) -> list[Polyform]:
    """One of each shape and its mirror image, in a fixed order."""
    points = _one_sided(family, order)
    own, mirrored = _both_hands(points, family).reshape(2, -1)
    shapes = points[own <= mirrored].tolist()
    if family is Family.POLYSTICKS:
        return [tuple((x // 2, y // 2, y % 2) for x, y, _ in shape) for shape in shapes]
    return [tuple((x, y, z) for x, y, z in shape) for shape in shapes]


@cache
def _one_sided(family: Family, order: int) -> np.ndarray:
    """The midpoints of the cells of each shape, indexed [shape, cell, axis]."""
    if not 1 <= order <= MAX_ORDER[family]:
        raise PuzzleError(
            f"There are {family} of orders 1 to {MAX_ORDER[family]} here, not {order}. Choose one of those."
        )
    if order == 1:
        return np.array([[midpoint((0, 0, 0), family.lattice)]], np.int16)
    smaller = _one_sided(family, order - 1)
    steps = np.array([_steps(family, direction) for direction in (0, 1)], np.int16)
    added = (smaller[:, :, None] + steps[smaller[:, :, 1] % 2]).reshape(len(smaller), -1, 3)
    parent, choice = np.nonzero((added[:, :, None] != smaller[:, None]).any(axis=3).all(axis=2))
    grown = np.concatenate([smaller[parent], added[parent, choice][:, None]], axis=1)
    codes = np.unique(_least_keys(grown, family)).view(">u2").reshape(-1, order)
    return np.stack([codes >> 10, codes >> 5 & 31, codes & 31], axis=2).astype(np.int16)


def _steps(family: Family, direction: int) -> list[np.ndarray]:
    """From a cell's midpoint to its neighbours'. Only for sticks does the direction matter."""
    cell, lattice = (0, 0, direction), family.lattice
    steps = [np.subtract(midpoint(near, lattice), midpoint(cell, lattice)) for near in neighbours(cell, lattice)]
    return [step for step in steps if family is Family.POLYCUBES or not step[2]]


def _keys(points: np.ndarray, matrix: Matrix, family: Family) -> np.ndarray:
    """Each shape, turned and slid to the origin, as a string of bytes."""
    codes = np.zeros(points.shape[:2], np.int16)
    for row in matrix:
        axis = int(np.flatnonzero(row)[0])
        values = points[:, :, axis] * row[axis]
        least = values.min(axis=1, keepdims=True)
        # Sticks slide by whole squares, which are two units.
        codes = codes << 5 | values - (least & ~1 if family is Family.POLYSTICKS else least)
    return np.ascontiguousarray(np.sort(codes), ">u2").view(f"S{2 * points.shape[1]}").ravel()


def _least_keys(points: np.ndarray, family: Family) -> np.ndarray:
    least = _keys(points, family.turns[0], family)
    for matrix in family.turns[1:]:
        keys = _keys(points, matrix, family)
        least = np.where(keys < least, keys, least)
    return least


def _both_hands(points: np.ndarray, family: Family) -> np.ndarray:
    """The keys of the shapes, then those of their mirror images."""
    return _least_keys(np.concatenate([points, points * np.array([-1, 1, 1], np.int16)]), family)
