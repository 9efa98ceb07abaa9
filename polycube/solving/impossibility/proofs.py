"""Short proofs that a puzzle has no solution. Each only relaxes the rules, so none can refute a solvable puzzle."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import gcd
from typing import NamedTuple

import numpy as np

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Lattice, components
from polycube.geometry.piece import Piece
from polycube.geometry.placements import all_fits
from polycube.geometry.puzzle import Puzzle
from polycube.solving.impossibility.proof import Proof

_MOST_BIT_STEPS = 50_000_000  # a colouring that needs more is not tried
_MOST_COLOURED_CELLS = 5_000_000  # summed over all placements


class _Supply(NamedTuple):
    """How many more copies of a piece are to be placed."""

    piece: Piece
    least: int
    most: int | None

    @property
    def size(self) -> int:
        return len(self.piece.cells)


class _Task:
    """What is left to do once the placed pieces are down: cover from `need` to `room` of the open cells."""

    def __init__(self, puzzle: Puzzle) -> None:
        taken = {cell for placement in puzzle.placed for cell in placement.cells}
        used = Counter(placement.name for placement in puzzle.placed)
        self.puzzle = puzzle
        self.open = np.array([cell not in taken for cell in puzzle.board.cells])
        self.required = self.open & np.array([cell in puzzle.board.required for cell in puzzle.board.cells])
        self.room = int(self.open.sum())
        self.need = max(int(self.required.sum()), 0 if puzzle.max_holes is None else self.room - puzzle.max_holes)
        self.supplies = [
            _Supply(piece, max(piece.least - used[piece.name], 0), piece.most and piece.most - used[piece.name])
            for piece in puzzle.pieces
            if piece.most != used[piece.name]
        ]
        self.least = sum(supply.least * supply.size for supply in self.supplies)
        self.most = sum(self.copies(supply) * supply.size for supply in self.supplies)
        self.unit = "stick" if puzzle.lattice is Lattice.STICKS else "cell"

    def copies(self, supply: _Supply) -> int:
        """The most copies, or more than there is room for."""
        return self.room + supply.least if supply.most is None else supply.most

    def amount(self, number: int) -> str:
        return f"{number:,} {self.unit}{'s' * (number != 1)}"


def why_impossible(puzzle: Puzzle) -> str | None:
    """A sentence that proves there is no solution, or None if no short proof was found."""
    task = _Task(puzzle)
    return _by_volume(task) or _by_divisibility(task) or _by_parts(task) or _by_placements(task)


def short_proof(puzzle: Puzzle) -> Proof | None:
    reason = why_impossible(puzzle)
    return None if reason is None else Proof(reason)


def find_proof(puzzle: Puzzle) -> Proof | None:
    return short_proof(puzzle)


def likely_cure(puzzle: Puzzle) -> str | None:
    """For a puzzle with no solution, a sentence naming the looser rule that would probably give it one."""
    task = _Task(puzzle)
    flipping = replace(puzzle, flip=True)
    gains = (len(flipping.orientations(piece)) > len(puzzle.orientations(piece)) for piece in puzzle.pieces)
    if not puzzle.flip and any(gains) and _may_be_possible(flipping):
        return "Pieces may not be turned over here. Allowing that (flip = true, and no --no-flip) may give solutions."
    if task.least > task.room:
        optional = replace(puzzle, pieces=tuple(replace(piece, least=0) for piece in puzzle.pieces))
        if _may_be_possible(optional):
            return "To let pieces be left over, give them a range of counts, as in --pieces pentominoes:0-1."
    elif _by_volume(task) or _by_divisibility(task):
        board = replace(puzzle.board, optional=frozenset(puzzle.board.cells))
        if _may_be_possible(replace(puzzle, board=board, max_holes=None)):
            return f"To let {task.unit}s stay empty, add --allow-holes."
    return None


def _may_be_possible(puzzle: Puzzle) -> bool:
    try:
        return why_impossible(puzzle) is None
    except PuzzleError:  # past a limit
        return False


def _by_volume(task: _Task) -> str | None:
    pieces, left = ("The pieces left", " left") if task.puzzle.placed else ("The pieces", "")
    at_least, at_most = ("", "only ") if task.least == task.most else ("at least ", "at most ")
    if task.least > task.room:
        return f"{pieces} have {at_least}{task.amount(task.least)}, but the board has only {task.room:,}{left}."
    if task.most < task.need:
        return f"{pieces} have {at_most}{task.amount(task.most)}, but the board has {task.need:,}{left} to fill."
    return None


def _volumes(supplies: Iterable[tuple[int, int]], limit: int) -> int:
    """Bit n is set if some of the pieces, given as (size, copies), have n cells in all."""
    by_size: Counter[int] = Counter()
    for size, copies in supplies:
        by_size[size] += copies
    reachable, mask = 1, (2 << limit) - 1
    for size, copies in by_size.items():
        copies, batch = min(copies, limit // size), 1
        while copies:
            batch = min(batch, copies)
            reachable = (reachable | reachable << size * batch) & mask
            copies, batch = copies - batch, 2 * batch
    return reachable


def _any_between(bits: int, low: int, high: int) -> bool:
    low = max(low, 0)
    return high >= low and bool(bits >> low & (2 << high - low) - 1)


def _by_divisibility(task: _Task) -> str | None:
    spare = _volumes(((supply.size, task.copies(supply) - supply.least) for supply in task.supplies), task.room)
    if _any_between(spare, task.need - task.least, task.room - task.least):
        return None
    wanted = task.amount(task.room) if task.need == task.room else f"{task.need:,} to {task.amount(task.room)}"
    unit = gcd(*(supply.size for supply in task.supplies))
    if task.room // unit * unit < task.need:
        return f"The board has {wanted} to fill, but the pieces can only make a multiple of {unit}."
    return f"The board has {wanted} to fill, and no choice of the pieces has that many."


def _by_parts(task: _Task) -> str | None:
    board = task.puzzle.board
    parts = components((cell for cell, is_open in zip(board.cells, task.open, strict=True) if is_open), board.lattice)
    if len(parts) < 2 or any(len(components(supply.piece.cells, board.lattice)) > 1 for supply in task.supplies):
        return None
    volumes = _volumes(((supply.size, task.copies(supply)) for supply in task.supplies), task.room)
    for part in parts:
        if not _any_between(volumes, len(board.required.intersection(part)), len(part)):
            return (
                f"A part of the board at {list(part[0])} is cut off from the rest with {task.amount(len(part))}, "
                "and no choice of the pieces fills it."
            )
    return None


def _by_placements(task: _Task) -> str | None:
    found = defaultdict(list)
    for fits in all_fits(task.puzzle):
        found[fits.pose.name].append(fits.rows)
    places = {}
    reached = np.zeros_like(task.open)
    for supply in task.supplies:
        rows = np.concatenate(found[supply.piece.name] or [np.zeros((0, supply.size), np.int32)])
        rows = rows[task.open[rows].all(axis=1)]
        if len(rows):
            places[supply.piece.name] = rows
            reached[rows] = True
        elif supply.least:
            return f"Piece {supply.piece.name} fits nowhere on the board."
    if (missed := task.required & ~reached).any():
        return f"No piece can reach the {task.unit} at {list(task.puzzle.board.cells[missed.argmax()])}."
    return _by_colouring(task, places) if sum(rows.size for rows in places.values()) <= _MOST_COLOURED_CELLS else None


def _colourings(puzzle: Puzzle) -> Iterator[tuple[np.ndarray, str, str, str]]:
    """Weights of 1, -1 or 0 for the cells, the way to colour them so, and the names of the two colours."""
    x, y, z = np.array(puzzle.board.cells).T
    if puzzle.lattice is Lattice.STICKS:
        yield 1 - 2 * z, "Count the sticks each way", "horizontal", "vertical"
        return
    yield 1 - (x + y + z) % 2 * 2, "Colour the board like a checkerboard", "dark", "light"
    for name, along in zip("xyz", (x, y, z), strict=True):
        yield 1 - along % 2 * 2, f"Colour the board in stripes, dark where {name} is even", "dark", "light"
    for name, along in (("x + y + z", x + y + z), ("x - y + z", x - y + z)):
        for dark in (0, 1):
            how = f"Colour the diagonals dark where ({name}) mod 3 is {dark} and light where it is {dark + 1}"
            yield np.array([1, -1, 0])[(along - dark) % 3], how, "dark", "light"


def _by_colouring(task: _Task, places: dict[str, np.ndarray]) -> str | None:
    """The excess of one colour over another that the pieces can cover must be one that the board has."""
    counts = {}
    for supply in task.supplies:
        if supply.piece.name in places:
            # The other pieces' volumes narrow this one's range.
            least = max(supply.least, task.copies(supply) - (task.most - task.need) // supply.size)
            most = min(task.copies(supply), supply.least + (task.room - task.least) // supply.size)
            counts[supply.piece.name] = least, most
    colourings = list(_colourings(task.puzzle))
    table = np.array([weights for weights, *_ in colourings], np.int8)
    sums = {name: table[:, rows].sum(axis=2, dtype=np.int32) for name, rows in places.items()}
    for index, (weights, how, dark, light) in enumerate(colourings):
        excesses = {name: set(values[index].tolist()) for name, values in sums.items()}
        uneven = [(excesses[name], *counts[name]) for name in places if excesses[name] != {0}]
        if sum(len(values) * most for values, _, most in uneven) * task.room > _MOST_BIT_STEPS:
            continue
        sure, spare = weights[task.required], weights[task.open & ~task.required]
        low, high = int(sure.sum() - (spare < 0).sum()), int(sure.sum() + (spare > 0).sum())
        if not _any_between(_excesses(uneven, task.room), task.room + low, task.room + high):
            sides = f"{(sure > 0).sum():,} {dark} and {(sure < 0).sum():,} {light} {task.unit}s to fill"
            sides += ", with no optional ones that help" if spare.any() else ""
            if uneven:
                return f"{how}: there are {sides}, but wherever the pieces lie they cover other numbers."
            return f"{how}: there are {sides}, but each piece covers as many of one kind as of the other."
    return None


def _excesses(pieces: Iterable[tuple[set[int], int, int]], room: int) -> int:
    """Bit room + n is set if the pieces, given as (excesses, least, most), can have an excess of n in all."""
    reachable, mask = 1 << room, (2 << 2 * room) - 1
    for values, least, most in pieces:
        for copy in range(most):
            before, reachable = reachable, 0 if copy < least else reachable
            for value in values:
                reachable |= (before << value if value > 0 else before >> -value) & mask
    return reachable
