"""The ways to finish a puzzle of cubes, by the plainest search. It shares no code with the solver or the cards."""

from collections import Counter
from functools import cache
from itertools import islice, permutations, product

import numpy as np

MATRICES = [
    np.eye(3, dtype=int)[list(axes)] * signs for axes in permutations(range(3)) for signs in product((1, -1), repeat=3)
]
TURNS = [matrix for matrix in MATRICES if np.linalg.det(matrix) > 0]


@cache
def places(shape, board):
    """Every set of the board's cells that the shape can cover."""
    cells, found = set(board), set()
    for pose in {tuple(sorted(map(tuple, (shape @ turn).tolist()))) for turn in TURNS}:
        (a, b, c) = pose[0]
        for i, j, k in board:
            found.add(frozenset((x - a + i, y - b + j, z - c + k) for x, y, z in pose))
    return [place for place in found if place <= cells]


def completions(puzzle, placed, most=2):
    """Up to `most` ways to fill every cell that the (name, cells) pairs leave, each as a set of such pairs."""
    free = sorted(set(puzzle.board.cells).difference(cell for _, cells in placed for cell in cells))
    bits = {cell: 1 << index for index, cell in enumerate(free)}
    left = Counter({piece.name: piece.most for piece in puzzle.pieces}) - Counter(name for name, _ in placed)
    starting_at = {bit: {name: [] for name in left} for bit in bits.values()}
    for name in left:
        for place in places(puzzle.by_name[name].cells, puzzle.board.cells):
            if place <= bits.keys():
                starting_at[bits[min(place)]][name].append((sum(bits[cell] for cell in place), place))

    def fill(empty):
        if not empty:
            yield frozenset()
            return
        for name, choices in starting_at[empty & -empty].items():
            for mask, place in choices if left[name] else ():
                if mask & empty == mask:
                    left[name] -= 1
                    yield from (rest | {(name, place)} for rest in fill(empty ^ mask))
                    left[name] += 1

    return list(islice(fill((1 << len(free)) - 1), most))


def check_deck(puzzle, cards):
    """Check the `cards` that `cube cards --json` lists."""
    difficulties = [card["difficulty"] for card in cards]
    assert difficulties == sorted(difficulties) and cards[-1]["minimal"]
    starts = set()
    for card in cards:
        placed, answer = (
            frozenset((one["name"], frozenset(map(tuple, one["cells"]))) for one in card[key])
            for key in ("placed", "answer")
        )
        assert placed < answer and completions(puzzle, placed) == [answer - placed]
        for piece in placed if card["minimal"] else ():
            assert len(completions(puzzle, placed - {piece})) == 2
        starts.add(placed)
    assert len(starts) == len(cards)
