"""Fences and Golomb's game from Python."""

import pytest

import polycube
from polycube import Placement, PuzzleError


def test_a_fence_is_found_and_shown():
    seen = []
    fence = polycube.find_fence("domino:4", inside="rectangle", outside="rectangle", on_better=seen.append)
    assert (fence.area, fence.proved, len(fence.field), seen[-1].area) == (1, True, 1, 1)
    assert str(fence).count("+") == 1
    assert not polycube.faults(fence.solution())


def test_no_fence():
    fence = polycube.find_fence(polycube.piece_set("domino:2"), inside="rectangle", outside="rectangle")
    assert (fence.area, fence.field, str(fence)) == (0, [], "No fence.")
    with pytest.raises(PuzzleError, match="No fence"):
        fence.solution()


def test_a_game_is_analysed_after_its_moves():
    row = polycube.make_puzzle("1x4", "domino:any")
    start = polycube.analyse_game(row)
    assert (start.to_move, start.winner, start.legal_moves, start.distinct_moves, len(start.line)) == (1, 1, 3, 2, 1)
    later = polycube.analyse_game(row, [Placement("domino", [(1, 0), (0, 0)])])
    assert (later.to_move, later.winner) == (2, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: polycube.find_fence("hexiamonds"), "not possible with triangles"),
        (lambda: polycube.find_fence(inside="round"), "inside='round'"),
        (lambda: polycube.find_fence(time_limit=-1), "time_limit"),
        (lambda: polycube.analyse_game("kanoodle-pyramid"), "not possible with spheres"),
        (lambda: polycube.analyse_game("small", ["X"]), "not a move"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(PuzzleError, match=message):
        call()
