import random
from dataclasses import replace

import numpy as np
import pytest
from oracles.orbit_counter import BruteForce
from random_puzzles import solved_puzzle

import polycube
from polycube.errors import PuzzleError
from polycube.geometry.placements import placements
from polycube.solving.impossibility import discovery
from polycube.solving.impossibility.counting import by_divisibility, by_volume
from polycube.solving.impossibility.proofs import find_proof, short_proof
from polycube.solving.impossibility.remainder import Remainder
from polycube.solving.impossibility.weighting import Coverer, refutes


def discovered(puzzle):
    """With no stripes tried first."""
    left = Remainder(puzzle)
    if by_volume(left) or by_divisibility(left):
        return None
    steps = discovery.discover(left)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def with_a_cell_moved(puzzle, rng):
    """The volume stays right, so only a weighting or a search can tell whether there is a solution."""
    board = puzzle.board
    gone = rng.choice(board.cells)
    outside = sorted({near for cell in board.cells for near in board.lattice.neighbours(cell)} - set(board.cells))
    new = rng.choice([cell for cell in outside if not board.lattice.layered or board.normal is None or not cell[2]])
    smaller = board.without([gone])
    return replace(puzzle, board=replace(smaller, cells=(*smaller.cells, new)))


@pytest.mark.parametrize("seeds", [range(50), pytest.param(range(50, 450), marks=pytest.mark.slow)])
def test_no_weighting_refutes_a_puzzle_with_a_solution(seeds):
    """The puzzles have ranges, optional cells, colours, placed pieces and limits on holes."""
    weightings = 0
    for seed in seeds:
        puzzle, brute = solved_puzzle(seed)
        assert not (brute.solutions and discovered(puzzle)), seed
        rng = random.Random(seed)
        for _ in range(2):
            try:
                other = with_a_cell_moved(puzzle, rng)
            except PuzzleError:  # a placed piece lost its place
                continue
            if proof := discovered(other):
                weightings += proof.weights is not None
                assert not BruteForce(other, 1).solutions, (seed, proof.reason)
    assert weightings >= len(seeds) // 10


@pytest.mark.parametrize(
    ("board", "pieces", "copies"), [("6x6x6", "1x2x4", 27), ("10x10x10", "1x1x4", 250), ("21x22", "1x6", 77)]
)
def test_bricks_get_weights_of_zero_and_one_that_can_be_checked_by_hand(board, pieces, copies):
    puzzle = polycube.make_puzzle(board, f"{pieces}:{copies}")
    proof = discovered(puzzle)
    assert set(proof.weights.values()) == {0, 1}
    (each,) = {sum(proof.weights[cell] for cell in one.cells) for one in placements(puzzle, puzzle.pieces[0])}
    total = sum(proof.weights.values())
    assert total != each * copies
    assert f"add up to {total}." in proof.reason
    assert f"{copies} x {each} = {copies * each}." in proof.reason


@pytest.mark.parametrize(
    ("board", "pieces", "words"),
    [
        ("4x5", "tetrominoes", "piece T4 covers an odd number"),
        ("10x10", "T4:any", "each of the 25 pieces T4 covers an odd number"),
        ("6x10", "L4:15", "odd number"),
        ("15x14", "hexominoes", "other pieces covers"),
        ("7x7x7", "1x2x4:42,cube:7", "at least"),
    ],
)
def test_classic_colourings_are_found_unaided(board, pieces, words):
    assert words in discovered(polycube.make_puzzle(board, pieces)).reason


def test_weights_need_not_repeat():
    """Two rooms joined by a corridor: as many dark cells as light in all, but not in each room."""
    room = {(x, y) for x in range(8) for y in range(8)} - {(0, 0), (7, 7), (2, 4), (5, 1)}
    cells = room | {(17 - x, y) for x, y in room} | {(8, 3), (9, 3)}
    puzzle = polycube.make_puzzle(polycube.make_board(sorted(cells)), "domino:any")
    assert short_proof(puzzle) is None
    assert max(map(abs, find_proof(puzzle).weights.values())) <= 2


def test_a_piece_that_always_shuts_in_a_cell():
    pieces = [polycube.make_piece("ring", "###\n#.#\n##."), polycube.make_piece("domino", "##", count=21)]
    assert "piece ring shuts in a cell" in find_proof(polycube.make_puzzle("7x7", pieces)).reason
    assert find_proof(polycube.make_puzzle("###\n#.#\n###\n..#", [pieces[0], replace(pieces[1], least=0)])) is None


def test_other_lattices():
    assert discovered(polycube.make_puzzle("triangle-6", "polyiamonds-2-2:any")).weights


def test_the_check_believes_only_what_adds_up():
    dominoes = [Coverer("D", np.array([[0, 1], [1, 2], [2, 3]]), 2, 2)]
    weights = np.array([1, 0, 1, 0])
    assert [refutes(dominoes, weights, total) for total in (1, 2, 3)] == [True, False, True]
    assert [refutes(dominoes, weights, total, modulus=2) for total in (3, 4)] == [True, False]
    assert not refutes(dominoes, np.array([1, 0, 0, 0]), 1, modulus=2)  # the remainder varies
    assert not refutes([dominoes[0]._replace(least=1)], weights, 1, modulus=2)
    assert not refutes(dominoes, weights << 62, 1)  # sums could overflow
