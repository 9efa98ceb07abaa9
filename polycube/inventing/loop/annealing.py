"""The loop: change a design a little, and keep the change unless it scores much worse.

The luck of each step is drawn first, as the score that it needs. So the costly parts of the score, taking the design
wholly apart and counting its solutions, are only worked out for designs that might still reach it.

A design that will not come wholly apart is never kept: there are so many that the walk would get lost among them.
One that breaks a limit scores by its faults alone, far below any other, so a walk first meets the limits and then stays
within them.
"""

from math import log
from typing import NamedTuple

import numpy as np

from polycube.inventing.loop.cutting import (
    CELL,
    NEW,
    OLD,
    WORK,
    Cut,
    CutRules,
    below,
    give,
    propose,
    size_faults,
    support_faults,
    undo,
)
from polycube.inventing.loop.fitting import PLACEMENTS, TRIALS, Fitting, count_fits, repeated_pieces
from polycube.inventing.loop.grid import CellGrid
from polycube.inventing.loop.parting import (
    PART,
    REACHED,
    Parting,
    count_all,
    find_pushes,
    first_split,
    loose_pieces,
    recount,
)
from polycube.jit.bits import count_bits
from polycube.jit.compile import helper, kernel

FOR_LEVEL, FOR_UNIQUE, FOR_INTERLOCKING = range(3)
STAGE = 1000  # an interlocking design's merit is this for each stage that a key holds, plus its level
UNSCORED, REFUSED, _FAULTY = -3e6, -2e6, -1000.0
SURE, UNSURE = range(2)  # designs known to have one solution, and those that may
SCORE, PEAK = range(2)  # the walk's `scores`
_PATIENCE = 200  # proposals, after which a design that cannot be changed counts as tried again
_LUCKS = 1 << 23
# In a score, a move is worth 1. Between levels, two things lead the walk on:
_ROOM = 0.6  # times the logarithm of the positions reached, since a design with more is nearer to one with more moves
_TIGHTNESS = 0.1  # less for each way that a piece is loose, at level 1, since all must be blocked to reach level 2


class WalkRules(NamedTuple):
    aim: int
    heat: float
    enough: int  # solutions at which to stop counting, or 0 not to count them
    designs: int  # the walk ends at either of these
    work: int


class Finds(NamedTuple):
    """The designs of the greatest merit, which is what the user asked for: the score only guides the walk."""

    scores: np.ndarray
    merits: np.ndarray  # [SURE or UNSURE]
    owners: np.ndarray  # [SURE or UNSURE, cell]


def no_finds(cells: int, score: float) -> Finds:
    return Finds(np.array([score, score]), np.zeros(2, np.int64), np.zeros((2, cells), np.uint8))


@kernel
def anneal(
    grid: CellGrid, rules: CutRules, walk: WalkRules, cut: Cut, parting: Parting, fitting: Fitting, finds: Finds
) -> int:
    """Walk on from the cut, and return how many designs were tried. If it is UNSCORED, it is itself the first."""
    count_all(grid, cut, parting)
    scores, tried = finds.scores, 0
    while tried < walk.designs and cut.counters[WORK] < walk.work:
        # Only a change at a hole can lead on from level 1, and on a large board few would fall there by chance.
        at_hole = walk.aim == FOR_LEVEL and scores[SCORE] < 2 and below(cut.counters, 2) == 0
        changes = 0 if scores[SCORE] == UNSCORED else _change(grid, rules, cut, at_hole)
        undo(cut, changes)
        for change in cut.changes[:changes]:
            recount(grid, cut, parting, change[CELL], change[NEW])
            give(cut, change[CELL], change[NEW])
        need = scores[SCORE] + walk.heat * log((1 + below(cut.counters, _LUCKS)) / _LUCKS)
        score = _score(grid, rules, walk, cut, parting, fitting, finds, need)
        tried += 1
        if score >= need:
            scores[SCORE], scores[PEAK] = score, max(score, scores[PEAK])
            continue
        for index in range(changes - 1, -1, -1):
            recount(grid, cut, parting, cut.changes[index, CELL], cut.changes[index, OLD])
            give(cut, cut.changes[index, CELL], cut.changes[index, OLD])
    return tried


@helper
def _change(grid: CellGrid, rules: CutRules, cut: Cut, at_hole: bool) -> int:
    """Change a few cells so that the sizes are no worse than they were, and return how many."""
    faults = size_faults(rules, cut)
    for _ in range(_PATIENCE):
        changes = propose(grid, rules, cut, at_hole)
        if changes and cut.sizes[rules.parts] <= rules.holes and size_faults(rules, cut) <= faults:
            return changes
        undo(cut, changes)
    return 0


@helper
def _score(
    grid: CellGrid,
    rules: CutRules,
    walk: WalkRules,
    cut: Cut,
    parting: Parting,
    fitting: Fitting,
    finds: Finds,
    need: float,
) -> float:
    """The design's score, or anything less than `need` if that is too. A design of more merit goes in the finds."""
    faults = size_faults(rules, cut)
    if rules.no_support:
        faults += support_faults(grid, rules, cut)
    if rules.different and (not faults or need < _FAULTY):
        faults += repeated_pieces(grid, rules, cut, fitting)
    if faults and need > _FAULTY:
        return REFUSED
    for piece in range(rules.parts):
        for column in range(4):
            parting.places[piece, column] = 0
    stages, score = _keyed_stages(grid, cut, parting) if walk.aim == FOR_INTERLOCKING else (0, 0.0)

    parting.waiting[0], waiting, level = (1 << rules.parts) - 1, 1, 0
    while waiting:
        waiting -= 1
        members = parting.waiting[waiting]
        moves = first_split(grid, cut, parting, members)
        if not level:
            level = moves
            if faults or not moves:
                return _FAULTY - faults / 2 if moves else REFUSED
            if walk.aim == FOR_LEVEL or stages:
                score += level + _ROOM * log(parting.notes[REACHED])
            if walk.aim == FOR_LEVEL and level == 1:
                score -= _TIGHTNESS * _looseness(parting, members)[1]
            if score < need and walk.aim != FOR_UNIQUE:
                return score
        if not moves:
            return REFUSED
        for part in (parting.notes[PART], members ^ parting.notes[PART]):
            if part & (part - 1):
                parting.waiting[waiting] = part
                waiting += 1

    merit, kind = level if walk.aim == FOR_LEVEL else STAGE * stages + level if stages else 0, UNSURE
    if walk.enough:
        found = count_fits(grid, rules, cut, fitting, walk.enough)
        trials = fitting.notes[TRIALS]
        if not found:  # pieces that fit in fewer places are quicker to count
            return score - 20 - 2 * log(fitting.notes[PLACEMENTS])
        if walk.aim == FOR_UNIQUE:
            merit, score = trials, log(trials)
        score -= 2 * log(found)
        if found == walk.enough:  # the longer it took to find so many, the fewer there probably are
            return score - 8 / log(trials + 2)
        kind = SURE if found == 1 else UNSURE
    if merit > finds.merits[kind]:
        finds.merits[kind] = merit
        for cell in range(len(grid.spots)):
            finds.owners[kind, cell] = cut.owners[cell]
    return score


@helper
def _looseness(parting: Parting, members: int) -> tuple[int, int]:
    """The pieces that can move against the rest, and their number if each is counted once for each axis."""
    loose = ways = 0
    for axis in range(3):
        along = loose_pieces(parting, members, axis)
        loose, ways = loose | along, ways + count_bits(along)
    return loose, ways


@helper
def _keyed_stages(grid: CellGrid, cut: Cut, parting: Parting) -> tuple[int, float]:
    """How many times in turn one key holds the rest, and a score that also says how near the next stage is to that."""
    parts = len(parting.weights)
    members = (1 << parts) - 1
    for stage in range(parts - 2):
        cut.counters[WORK] += 12 * parts * parts
        find_pushes(grid, parting, parting.places, members)
        loose, ways = _looseness(parting, members)
        if count_bits(loose) != 1:
            slack = 0.6 * count_bits(loose) + 0.2 * ways if loose else 1.2 * parts
            return stage, 1.5 * parts * stage - slack
        members ^= loose
    return parts - 2, 1.5 * parts * (parts - 2)
