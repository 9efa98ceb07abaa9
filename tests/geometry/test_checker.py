import random
from dataclasses import replace

import pytest
from oracles.orbit_counter import BruteForce, as_set
from random_puzzles import as_solution, solved_puzzle

from polycube.formats.puzzle.reader import from_data
from polycube.geometry.checker import faults
from polycube.geometry.piece import Placement
from polycube.geometry.solution import Solution


def loosened(puzzle, rng):
    """The puzzle with one rule dropped."""
    return rng.choice(
        [
            replace(puzzle, flip=True),
            replace(puzzle, placed=()),
            replace(puzzle, max_holes=None),
            replace(puzzle, board=replace(puzzle.board, colours={})),
            replace(puzzle, board=replace(puzzle.board, optional=frozenset(puzzle.board.cells)), max_holes=None),
            replace(puzzle, pieces=[replace(piece, least=0, most=None) for piece in puzzle.pieces]),
            replace(puzzle, pieces=[replace(piece, gaps=9 * (puzzle.lattice == "sticks")) for piece in puzzle.pieces]),
        ]
    )


def test_accepts_exactly_what_brute_force_finds():
    verdicts = []
    for seed in range(60):
        puzzle, brute = solved_puzzle(seed)
        for candidate in BruteForce(loosened(puzzle, random.Random(seed)), 40).solutions:
            verdicts.append(candidate in brute.solutions)
            assert (not faults(as_solution(puzzle, candidate))) == verdicts[-1], seed
    assert 100 < sum(verdicts) < len(verdicts) - 100


@pytest.mark.parametrize(
    ("placements", "fault"),
    [
        ([("domino", [(0, 0, 0), (1, 0, 0)])] * 2, "overlap at [0, 0, 0]"),
        ([("domino", [(0, 0, 0), (1, 1, 0)]), ("domino", [(1, 0, 0), (0, 1, 0)])], "not that piece"),
        ([("domino", [(0, 0, 0), (0, 0, 0)])], "not that piece"),
        ([("domino", [(1, 0, 0), (2, 0, 0)])], "leaves the board at [2, 0, 0]"),
        ([("banana", [(0, 0, 0)])], "banana is not one of the pieces"),
        ([], "4 of the cells that must be filled are empty"),
    ],
)
def test_names_the_fault(placements, fault):
    puzzle = from_data({"board": "2x2", "pieces": "domino:2"}, "test")
    assert fault in " ".join(faults(Solution(puzzle, tuple(Placement.of(*entry) for entry in placements))))


def test_a_mirror_image_is_not_the_piece():
    puzzle = from_data({"board": "++\n++\n\n++\n++", "pieces": "A4"}, "test")
    twin = from_data({"board": "2x2", "pieces": "B4"}, "test").pieces[0]
    assert not faults(Solution(puzzle, (Placement("A4", puzzle.pieces[0].cells),)))
    assert faults(Solution(puzzle, (Placement("A4", twin.cells),)))


@pytest.mark.parametrize("gaps", [(0, 0), (1, 0), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2)])
def test_each_crossing_takes_a_gap_of_its_own(gaps):
    """Two sticks each way cross at four points."""
    across = [Placement("A", tuple((x, y, 0) for x in range(3))) for y in (1, 2)]
    up = [Placement("B", tuple((x, y, 1) for y in range(3))) for x in (1, 2)]
    pieces = [{"name": name, "shape": "+-+-+-+", "count": 2, "gaps": n} for name, n in zip("AB", gaps, strict=True)]
    board = [list(cell) for placement in across + up for cell in placement.cells]
    puzzle = from_data({"lattice": "sticks", "board": board, "piece": pieces}, "test")
    solution = Solution(puzzle, (*across, *up))
    assert (not faults(solution)) == (sum(gaps) >= 2) == (as_set(solution.placements) in BruteForce(puzzle).solutions)
