import random
from itertools import product

import pytest
from oracles.prism_sliding import Prisms

from polycube.disassembly.verdicts import take_apart
from polycube.errors import PuzzleError
from polycube.geometry.board import Board
from polycube.geometry.lattices import HEXAGONS, SPHERES, TRIANGLES
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution


def assembly(lattice, shapes):
    pieces = tuple(Piece(name, tuple(shape), lattice=lattice) for name, shape in zip("ABC", shapes, strict=False))
    board = Board(tuple(cell for shape in shapes for cell in shape), lattice=lattice)
    return Solution(Puzzle(board, pieces), tuple(map(Placement.of, "ABC", shapes)))


@pytest.mark.parametrize(("lattice", "columns", "filled"), [(TRIANGLES, 6, (26, 38)), (HEXAGONS, 3, (15, 23))])
@pytest.mark.parametrize("seeds", [range(50), pytest.param(range(50, 400), marks=pytest.mark.slow)])
def test_tangles_of_prisms_agree_with_sliding_in_real_space(lattice, columns, filled, seeds):
    levels = set()
    for seed in seeds:
        rng = random.Random(seed)
        cells = rng.sample(list(product(range(-1, columns - 1), range(-1, 2), range(3))), rng.randint(*filled))
        solution = assembly(lattice, [cells[start::3] for start in range(3)])
        verdict, prisms = take_apart(solution), Prisms(solution)
        if verdict.buildable:
            prisms.replay(verdict.moves)
            assert verdict.level == prisms.level((0, 1, 2))
        else:
            assert prisms.level(verdict.stuck) is None
        levels.add(verdict.level)
    assert {0, 1, 2} <= levels


def test_balls_are_refused_by_name():
    with pytest.raises(PuzzleError, match="not possible with spheres"):
        take_apart(assembly(SPHERES, [[(0, 0, 0)], [(1, 1, 0)]]))
