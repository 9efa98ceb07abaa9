from itertools import combinations

import numpy as np
import pytest

from polycube.formats.text.palette import PALETTE, piece_colours, placement_colours, rgb
from polycube.geometry.piece import Placement
from polycube.geometry.solution import Solution
from polycube.library.loading import load_puzzle

# Machado, Oliveira and Fernandes's simulations, on linear RGB, and Ottosson's Oklab.
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@pytest.mark.parametrize("eye", EYES)
def test_every_pair_of_colours_stays_apart(eye):
    shown = np.array([rgb(colour) for colour in PALETTE.values()]) / 255
    linear = np.where(shown < 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    seen = np.cbrt((linear @ np.transpose(EYES[eye])).clip(0, 1) @ CONES.T) @ OKLAB.T
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 0.1


def test_a_pentomino_keeps_its_colour_and_hundreds_of_pieces_all_differ():
    assert piece_colours(load_puzzle("5x11", without="F")).items() < PALETTE.items()
    assert len(set(piece_colours(load_puzzle("8x8", pieces="polyominoes-8")).values())) == 369


@pytest.mark.parametrize("pieces", ["monomino:any", "monomino:any,domino:any"])
def test_copies_that_touch_differ(pieces):
    puzzle = load_puzzle("6x6", pieces=pieces)
    name = next(piece.name for piece in puzzle.pieces if len(piece.cells) == 1)
    solution = Solution(puzzle, [Placement(name, (cell,)) for cell in puzzle.board.cells])
    grid = np.reshape(placement_colours(solution), (6, 6))
    assert (grid[1:] != grid[:-1]).all() and (grid[:, 1:] != grid[:, :-1]).all()
