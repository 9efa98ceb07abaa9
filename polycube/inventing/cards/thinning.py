"""From one solution to a run of ever harder cards, by taking pieces out while the way to finish stays unique.

Fewer pieces never allow fewer solutions. So a piece that could not be taken out once never can be, and one pass over
the pieces ends at a position from which none can be spared.
"""

import random
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from polycube.geometry.lattices.base import Cell
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution


def thinned(answer: Solution, is_unique: Callable[[Puzzle], bool], rng: random.Random) -> Iterator[Puzzle]:
    """Positions that only `answer` finishes, each with one piece fewer than the last."""
    puzzle, kept = answer.puzzle, list(answer.placements)
    untried = [placement for placement in kept if placement not in puzzle.placed]
    rng.shuffle(untried)
    while untried:
        # In a solid, first take what nothing rests on, so that the rest can be set up by hand.
        loose = (one for one in untried if stands(puzzle, [other for other in kept if other != one]))
        untried.remove(piece := next(loose, untried[0]))
        start = replace(puzzle, placed=tuple(other for other in kept if other != piece))
        if is_unique(start):
            kept.remove(piece)
            yield start


def stands(puzzle: Puzzle, placements: Collection[Placement]) -> bool:
    """Does every piece rest on the floor, or on a piece that does? On a flat board they all do."""
    if puzzle.board.normal is not None:
        return True
    empty = set(puzzle.board.cells)  # those that hold nothing up
    waiting = {placement: _beneath(puzzle, placement) for placement in placements}
    while resting := [placement for placement, beneath in waiting.items() if not beneath <= empty]:
        for placement in resting:
            empty.difference_update(placement.cells)
            del waiting[placement]
    return not waiting


def _beneath(puzzle: Puzzle, placement: Placement) -> set[Cell]:
    return {near for cell in placement.cells for near in puzzle.lattice.neighbours(cell) if near[2] < cell[2]}
