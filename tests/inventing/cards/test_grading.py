from dataclasses import replace

import pytest

from polycube import make_puzzle
from polycube.geometry.board import Board
from polycube.geometry.piece import Piece
from polycube.geometry.puzzle import Puzzle
from polycube.inventing.cards import grading
from polycube.inventing.cards.grading import expected_tries, grade_of


def row(length):
    return tuple((x, 0, 0) for x in range(length))


def test_forced_moves_cost_a_try_each():
    assert expected_tries(Puzzle(Board(row(8)), (Piece("D", row(2), 4, 4),)), 4) == 4


def test_the_tree_has_every_try_at_the_tightest_spot():
    # Either bar can cover the first cell, and the other is then forced.
    assert grading._tree_size(Puzzle(Board(row(5)), (Piece("A", row(2)), Piece("B", row(3))))) == 4


def test_a_sample_stands_well_for_a_wide_level(monkeypatch):
    puzzle = make_puzzle("4x5", "pentominoes:0-1")
    monkeypatch.setattr(grading, "_WIDEST_LEVEL", 10**9)
    exact = grading._tree_size(puzzle)
    monkeypatch.setattr(grading, "_WIDEST_LEVEL", 200)
    assert exact != grading._tree_size(puzzle) == pytest.approx(exact, rel=0.15)


def test_optional_cells_that_the_pieces_must_fill_count_as_required():
    puzzle = make_puzzle("3x5", "U,P,F")
    loose = replace(puzzle, board=replace(puzzle.board, optional=frozenset(puzzle.board.cells)))
    assert grading._tree_size(loose) == grading._tree_size(puzzle)


def test_a_hole_is_a_way_but_not_a_try():
    assert grading._tree_size(Puzzle(Board(row(3), optional=frozenset(row(3))), (Piece("A", row(2)),))) == 2


def test_grades():
    assert [grade_of(tries) for tries in (1, 7, 8, 25, 26, 150, 151, 1500, 1501)] == [1, 1, 2, 2, 3, 3, 4, 4, 5]
