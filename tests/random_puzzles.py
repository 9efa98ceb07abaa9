"""Small seeded puzzles that mix every feature. Most are cut from a solution, and so have some."""

import random
from dataclasses import replace
from functools import cache

from oracles.orbit_counter import MOVES, BruteForce, moved, slid

from polycube.errors import PuzzleError
from polycube.geometry.board import Board
from polycube.geometry.families import mirror_image
from polycube.geometry.lattices import CUBES, STICKS
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

BOXES = [(1, 6), (2, 3), (2, 4), (2, 5), (2, 6), (3, 3), (3, 4), (4, 4), (2, 2, 2), (2, 2, 3), (2, 2, 3), (2, 2, 4)]
GRIDS = [(1, 2), (1, 3), (2, 2), (2, 2), (2, 3)]
MOST_SOLUTIONS = 500


@cache
def solved_puzzle(seed):
    """A puzzle and its brute-force solver."""
    rng = random.Random(seed)
    while True:
        try:
            puzzle = _puzzle(rng)
        except PuzzleError:  # such as placed sticks that cross
            continue
        brute = BruteForce(puzzle, MOST_SOLUTIONS + 1)
        if len(brute.solutions) <= MOST_SOLUTIONS:
            return puzzle, brute


def _puzzle(rng):
    board = _board(rng)
    flip = rng.random() < 0.55
    bare = Puzzle(board, (Piece("cell", ((0, 0, 0),), lattice=board.lattice),), flip=flip)
    coloured = rng.random() < (0.85 if board.colours else 0.15)
    pieces, cut = {}, []
    for cells in _cut(rng, board):
        colours = tuple(rng.choice((0, 0, board.colours.get(cell, 1))) for cell in cells) if coloured else ()
        gaps = rng.choice((0, 0, 0, 1, 2)) if board.lattice is STICKS else 0
        piece = Piece("ABCDEFGHIJKLMNOPQ"[len(pieces)], cells, lattice=board.lattice, colours=colours, gaps=gaps)
        earlier = pieces.get(_kind(bare, piece))
        pieces[_kind(bare, piece)] = (
            replace(earlier, least=earlier.least + 1, most=earlier.most + 1) if earlier else piece
        )
        cut.append(Placement.of((earlier or piece).name, cells, colours))
    for piece in list(pieces.values()):
        twin = replace(mirror_image(piece), name=piece.name.lower(), least=rng.choice((0, 0, 0, 1)))
        if _kind(bare, twin) not in pieces:
            if rng.random() < 0.6:
                pieces[_kind(bare, twin)] = twin
        elif _kind(bare, twin) == _kind(bare, piece) and rng.random() < 0.1:  # the same shape under another name
            pieces[twin.name] = replace(twin, least=0, most=1)
    ranged = rng.random() < 0.6
    return replace(
        bare,
        pieces=tuple(_ranged(rng, piece) if ranged else piece for piece in pieces.values()),
        placed=tuple(rng.sample(cut, min(len(cut), rng.choice((0, 0, 0, 0, 0, 0, 1, 1, 2))))),
        max_holes=rng.choice((None, None, 0, 1, 2, 3)) if board.optional else None,
        colour_pairs=frozenset({(1, 1), (2, 2), *rng.sample([(1, 2), (2, 1)], rng.randint(0, 1))}),
    )


def _kind(puzzle, piece):
    return puzzle.orientations(piece)[0][1:]


def _board(rng):
    lattice = STICKS if rng.random() < 0.25 else CUBES
    cells = lattice.box(rng.choice(GRIDS if lattice is STICKS else BOXES))

    def pattern(chance):
        """A few cells, often with their images under one of the box's symmetries."""
        if rng.random() > chance:
            return set()
        chosen = set(rng.sample(cells, rng.randint(1, 2)))
        sticks = lattice is STICKS
        move = rng.choice([move for move in MOVES if move[0][2] == 2 or not sticks])
        turned = {cell: moved(cell, move, sticks) for cell in cells}
        offset = [-value for value in min(turned.values())[:2]] + [0 if sticks else -min(turned.values())[2]]
        for _ in range(3):
            chosen |= {slid(turned[cell], offset) for cell in chosen} & set(cells)
        return chosen

    gone = pattern(0.2)
    kept = set(cells) - gone if len(gone) < len(cells) - 2 else set(cells)
    optional = kept if len(kept) <= 9 and rng.random() < 0.15 else pattern(0.4) & kept
    colours = {cell: colour for colour in (1, 2) for cell in pattern(0.13) & kept}
    return Board(tuple(kept), optional=frozenset(optional), lattice=lattice, colours=colours)


def _cut(rng, board):
    free = {cell for cell in board.cells if cell not in board.optional or rng.random() < 0.6} or set(board.cells)
    sizes = (3, 4, 4, 5) if len(board.cells) > 12 else rng.choice([(1, 2, 3, 4), (2, 3), (3, 4), (4,), (2,), (3, 4, 5)])
    while free:
        part, size = [min(free)], rng.choice(sizes)
        free.remove(part[0])
        loose = rng.random() < 0.05  # a piece in several parts
        while len(part) < size:
            near = free if loose else {near for cell in part for near in board.lattice.neighbours(cell)} & free
            if not near:
                break
            part.append(rng.choice(sorted(near)))
            free.remove(part[-1])
        yield tuple(part)


def _ranged(rng, piece):
    least = rng.choice((0, 0, piece.least, max(piece.least - 1, 0)))
    spare = (0, 1, 2) if len(piece.cells) == 1 else (0, 0, 1, 2, None)
    extra = rng.choice(spare)
    return replace(piece, least=least, most=None if extra is None else piece.most + extra)


def as_solution(puzzle, found):
    """One of the brute-force solver's solutions as the package's value."""
    return Solution(puzzle, tuple(Placement.of(name, *zip(*body, strict=True)) for name, body in found))
