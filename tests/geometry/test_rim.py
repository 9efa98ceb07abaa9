import pytest

from polycube.geometry.board import Board
from polycube.geometry.lattices import CUBES, HEXAGONS, SPHERES, STICKS, TRIANGLES
from polycube.geometry.rim import corner_cells, outer_cells

TRIANGLE = [(x, y) for y in range(4) for x in range(y, 7 - y)]
PYRAMID = [(i - j, i + j + z, z) for z in range(5) for i in range(5 - z) for j in range(5 - z)]


@pytest.mark.parametrize(
    ("lattice", "cells", "inner", "corners"),
    [
        (CUBES, CUBES.box((3, 4, 5)), 6, 8),
        (CUBES, CUBES.box((6, 10)), 32, 4),
        (CUBES, [(x, 0, z) for x in range(4) for z in range(5)], 6, 4),
        (CUBES, [cell for cell in CUBES.box((6, 6)) if min(cell[:2]) < 3], 8, 5),
        (STICKS, STICKS.box((3, 3)), 4, 8),
        (HEXAGONS, [(x, y, 0) for x in range(-2, 3) for y in range(-2, 3) if abs(x + y) < 3], 7, 6),
        (HEXAGONS, HEXAGONS.box((4, 4, 3)), 4, 8),
        (TRIANGLES, [(x, y, 0) for x, y in TRIANGLE], 7, 3),
        (TRIANGLES, [(x, y, z) for x, y in TRIANGLE for z in range(3)], 7, 6),
        (SPHERES, SPHERES.box((4, 5)), 6, 4),
        (SPHERES, PYRAMID, 5, 5),
    ],
)
def test_inner_cells_and_corners(lattice, cells, inner, corners):
    board = Board(tuple(cells), lattice=lattice)
    assert (len(board.cells) - len(outer_cells(board)), len(corner_cells(board))) == (inner, corners)
