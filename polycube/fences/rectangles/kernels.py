"""The compiled search that covers a frame's required cells.

Each node keeps its own list of the placements still possible, and branches on the cell or piece with the fewest.
Required cells have weights, and each is covered just once, so the pieces must bring the weight that is still
needed. What their heaviest placements could bring beyond that is the *slack*: a placement that falls further than
the slack below its piece's heaviest is dropped, and a node with negative slack is dead.
"""

from typing import NamedTuple

import numpy as np

from polycube.jit.compile import helper, kernel

EXHAUSTED, FOUND, PAUSED = range(3)
NO_CELL, OPEN_COUNTRY = -1, -2  # in `neighbours`
START, END, NEXT, ITEM, CHOSEN, NEEDED, SLACK = range(7)  # columns of `levels`
DEPTH, ENTERING, STAMP, REQUIRED, USE_ALL = range(5)  # entries of `state`
_BIG = 1 << 30


class FrameTables(NamedTuple):
    cells: np.ndarray  # [option]: its cells, padded with a spare cell that is never taken; required cells come first
    kinds: np.ndarray  # [option]
    weights: np.ndarray  # [option]
    neighbours: np.ndarray  # [cell]
    fillable: np.ndarray  # [size]: may an empty pocket be this large? Larger ones all may.
    copies: np.ndarray  # [kind]: how many are left
    taken: np.ndarray  # [cell]
    lists: np.ndarray  # each level's live options, after all of the options in the order to try them
    levels: np.ndarray  # [depth]; level 0 holds only that first list
    heaviest: np.ndarray  # [depth, kind]
    counts: np.ndarray  # [cell, then kind]
    stamps: np.ndarray  # [cell]: the last flood to reach it
    queue: np.ndarray
    state: np.ndarray


@helper
def _set(t: FrameTables, option: int, value: int) -> None:
    for cell in t.cells[option]:
        t.taken[cell] = value
    t.taken[len(t.taken) - 1] = 0
    t.copies[t.kinds[option]] += 1 - 2 * value


@helper
def _flood(t: FrameTables, start: int, first_stamp: int) -> int:
    """The size of the empty region at a cell, or _BIG. One that an earlier flood gave up on is big."""
    t.state[STAMP] += 1
    stamp, head, size = t.state[STAMP], 0, 1
    t.stamps[start], t.queue[0] = stamp, start
    while head < size:
        if size >= len(t.fillable):
            return _BIG
        for cell in t.neighbours[t.queue[head]]:
            if cell == OPEN_COUNTRY:
                return _BIG
            if cell != NO_CELL and not t.taken[cell] and t.stamps[cell] != stamp:
                if t.stamps[cell] >= first_stamp:
                    return _BIG
                t.stamps[cell], t.queue[size] = stamp, cell
                size += 1
        head += 1
    return size


@helper
def _leaves_pocket(t: FrameTables, option: int) -> bool:
    first_stamp = t.state[STAMP] + 1
    for own in t.cells[option]:
        for cell in t.neighbours[own]:
            if cell >= 0 and not t.taken[cell] and t.stamps[cell] < first_stamp:
                size = _flood(t, cell, first_stamp)
                if size != _BIG and not t.fillable[size]:
                    return True
    return False


@kernel
def mark_pocketless(t: FrameTables, keep: np.ndarray) -> None:
    """Note which options, alone in the frame, cut off no pocket that cannot be filled."""
    for option in range(len(t.kinds)):
        _set(t, option, 1)
        keep[option] = not _leaves_pocket(t, option)
        _set(t, option, 0)


@helper
def _narrow(t: FrameTables, depth: int) -> None:
    """List the options that are still possible, and count them by cell and by kind."""
    above, here, cell_count = t.levels[depth - 1], t.levels[depth], len(t.taken)
    for item in range(len(t.counts)):
        t.counts[item] = 0
    for kind in range(len(t.copies)):
        t.heaviest[depth, kind] = -_BIG if t.state[USE_ALL] else 0
    end = here[START] = here[NEXT] = above[END]
    for option in t.lists[above[START] : above[END]]:
        kind, weight, clash = t.kinds[option], t.weights[option], 0
        if t.copies[kind] == 0 or t.heaviest[depth - 1, kind] - weight > above[SLACK]:
            continue
        for cell in t.cells[option]:
            clash |= t.taken[cell]
        if not clash:
            t.lists[end] = option
            end += 1
            t.heaviest[depth, kind] = max(t.heaviest[depth, kind], weight)
            t.counts[cell_count + kind] += 1
            for cell in t.cells[option]:
                t.counts[cell] += 1
    here[END], here[SLACK] = end, -here[NEEDED]
    for kind in range(len(t.copies)):
        here[SLACK] += t.copies[kind] * t.heaviest[depth, kind]


@helper
def _tightest(t: FrameTables) -> int:
    """The open cell or piece with the fewest options, or -1 if the frame is finished."""
    best, fewest = -1, _BIG
    for cell in range(t.state[REQUIRED]):
        if not t.taken[cell] and t.counts[cell] < fewest:
            best, fewest = cell, t.counts[cell]
    for kind in range(len(t.copies) if t.state[USE_ALL] else 0):
        item = len(t.taken) + kind
        # Branching on a piece with several copies would find each fence once for every order of them.
        if (t.copies[kind] == 1 and t.counts[item] < fewest) or (t.copies[kind] and best < 0):
            best, fewest = item, t.counts[item]
    return best


@helper
def _covers(t: FrameTables, option: int, item: int) -> bool:
    found = item == len(t.taken) + t.kinds[option]
    for cell in t.cells[option]:
        found |= cell == item
    return found


@kernel
def next_cover(t: FrameTables, work: int) -> int:
    """Go on to the next cover, reading about `work` options at most. On FOUND it is in `levels[1:depth, CHOSEN]`."""
    depth = t.state[DEPTH]
    while work > 0:
        here = t.levels[depth]
        if t.state[ENTERING]:
            t.state[ENTERING] = 0
            work -= len(t.counts) + t.levels[depth - 1, END] - t.levels[depth - 1, START]
            _narrow(t, depth)
            here[ITEM] = _tightest(t)
            if here[ITEM] < 0 or here[SLACK] < 0 or t.counts[here[ITEM]] == 0:
                here[NEXT] = here[END]
            if here[ITEM] < 0:
                t.state[DEPTH] = depth
                return FOUND
        while here[NEXT] < here[END] and not t.state[ENTERING]:
            option = t.lists[here[NEXT]]
            here[NEXT] += 1
            if _covers(t, option, here[ITEM]) and t.heaviest[depth, t.kinds[option]] - t.weights[option] <= here[SLACK]:
                _set(t, option, 1)
                if _leaves_pocket(t, option):
                    _set(t, option, 0)
                else:
                    here[CHOSEN], t.state[ENTERING] = option, 1
                    t.levels[depth + 1, NEEDED] = here[NEEDED] - t.weights[option]
        depth += 1 if t.state[ENTERING] else -1
        if depth == 0:
            return EXHAUSTED
        if not t.state[ENTERING]:
            _set(t, t.levels[depth, CHOSEN], 0)
    t.state[DEPTH] = depth
    return PAUSED
