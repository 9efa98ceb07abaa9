"""The top of the filter engine's tree, where an option takes several words."""

import numpy as np

from polycube.cover.engines.base import BUDGET, NODES, PEEK, WORK, Report, open_frame, record
from polycube.cover.engines.filter.lists import ITEM, LEAST, MOST, USED, Lists, bit, room
from polycube.cover.engines.filter.narrow import search_narrow
from polycube.cover.jobs import CHOOSE, EXTEND
from polycube.cover.problem import UNBOUNDED
from polycube.jit.bits import ALL, NONE, ONE, count_bits, gather_bits, load, lowest_bit
from polycube.jit.compile import helper, kernel, signed
from polycube.jit.vectors import (
    FEW,
    add_clashes,
    copy_clear,
    copy_hit,
    copy_two,
    rarest,
    rarest_of_few,
    union_of_clear,
    unions_of_two,
)

START, STRIDE, COUNT, BRANCH, WAYS, TRIED = range(6)  # columns of `levels`


@helper
def _use(lists: Lists, at: int, stride: int, depth: int, step: int) -> None:
    """Add the option at `at` to the clash, and take it from the needs of `depth`; with step -1, only uncount it."""
    for word in range(len(lists.clash)):
        mask = load(lists.stack, at + word * stride)
        counted = mask & lists.counted[word]
        full = met = mask ^ counted
        while counted:
            low = lowest_bit(counted)
            counted &= counted - ONE
            bounds = lists.bounds[64 * word + low]
            bounds[USED] += step
            full |= bit(low) if bounds[USED] == bounds[MOST] else NONE
            met |= bit(low) if bounds[USED] >= bounds[LEAST] else NONE
        if step > 0:
            lists.clash[word] |= full
            lists.needs[depth, word] &= ~met


@helper
def _strike(lists: Lists, at: int, stride: int) -> None:
    """Make an option clash with everything."""
    for word in range(len(lists.clash)):
        lists.stack[at + word * stride] = ALL


@helper
def _start_child(lists: Lists, depth: int) -> None:
    for word in range(len(lists.clash)):
        lists.clash[word], lists.needs[depth + 1, word] = NONE, lists.needs[depth, word]


@helper
def _set_up(lists: Lists, report: Report, forced: np.ndarray, excluded: np.ndarray) -> None:
    """Make level 0 the whole problem, with the job as its one child."""
    stride = room(lists.options)
    level = lists.levels[0]
    level[START], level[STRIDE], level[COUNT] = 3 * stride, stride, lists.options
    clashes = lists.stack[2 * stride :]
    for index in range(stride):
        clashes[index] = lists.barred[index]
    for index in range(len(lists.bounds)):
        lists.bounds[index, USED] = 0
    _start_child(lists, signed(0))
    for index, option in enumerate(forced):
        report.path[index] = option
        _use(lists, 3 * stride + option, stride, signed(1), signed(1))
    for options in (forced, excluded):
        for option in options:
            lists.stack[2 * stride + option] = ALL


@helper
def _filter(lists: Lists, depth: int) -> int:
    """Make the next level from the options that avoid the clash. Return how many, or -1 at a dead end."""
    stack, words, zeros = lists.stack, len(lists.clash), room(lists.options)
    start, stride, count = lists.levels[depth, START], lists.levels[depth, STRIDE], lists.levels[depth, COUNT]
    child = lists.levels[depth + 1]
    child[START] = to = start + (words + 2) * stride
    if words == 2 and depth:  # the common case, in a third of the passes
        low, high = unions_of_two(stack, start, stride, count, lists.clash[0], lists.clash[1])
        if lists.needs[depth + 1, 0] & ~low | lists.needs[depth + 1, 1] & ~high:
            return -1
        lists.reach[0], lists.reach[1], child[STRIDE] = low, high, stride
        child[COUNT] = kept = copy_two(stack, start, stride, count, lists.clash[0], lists.clash[1])
        return kept
    clashes = 2 * zeros
    tests = zeros if depth else clashes
    for word in range(words):
        if lists.clash[word]:
            add_clashes(stack, start + word * stride, tests, count, clashes, lists.clash[word])
            tests = clashes
    for word in range(words):
        lists.reach[word] = union_of_clear(stack, start + word * stride, clashes, count, ALL)
        if lists.needs[depth + 1, word] & ~lists.reach[word]:
            return -1
    child[COUNT] = kept = copy_clear(stack, start, clashes, count, to, ALL)
    child[STRIDE] = child_stride = room(kept)
    for word in range(1, words + 1):
        copy_clear(stack, start + word * stride, clashes, count, to + word * child_stride, ALL)
    return kept


@helper
def _tightest(lists: Lists, depth: int) -> int:
    level = lists.levels[depth]
    for thorough in (False, True):
        best, fewest = EXTEND, UNBOUNDED
        for word in range(len(lists.clash)):
            need, plane = lists.needs[depth, word], level[START] + word * level[STRIDE]
            if need:
                if thorough:
                    key = rarest(lists.stack, plane, level[COUNT], need)
                else:
                    key = rarest_of_few(lists.stack, plane, level[COUNT], need)
                if key & -64 < fewest:
                    best, fewest = 64 * word + (key & 63), key & -64
        if fewest < FEW:
            break
    return best


@helper
def _list_branches(lists: Lists, depth: int, branch: int) -> None:
    """Branches are positions in the level's list."""
    level = lists.levels[depth]
    to = level[START] + (len(lists.clash) + 1) * level[STRIDE]
    level[BRANCH], level[TRIED] = branch, 0
    if branch == EXTEND:
        level[WAYS] = level[COUNT]
        for index in range(level[COUNT]):
            lists.stack[to + index] = index
    else:
        plane = level[START] + (branch >> 6) * level[STRIDE]
        level[WAYS] = copy_hit(lists.stack, 0, plane, level[COUNT], to, bit(branch))


@helper
def _branch_at(lists: Lists, depth: int, index: int) -> int:
    """Where on the stack the first word of a branch is."""
    start, stride = lists.levels[depth, START], lists.levels[depth, STRIDE]
    return start + signed(load(lists.stack, start + (len(lists.clash) + 1) * stride + index))


@helper
def _is_shared(lists: Lists, branch: int) -> bool:
    return branch == EXTEND or lists.bounds[branch, MOST] > 1


@helper
def _squeeze(lists: Lists, depth: int, to: int) -> tuple[np.uint64, np.uint64]:
    """Renumber the items within reach 0, 1, 2, ... Write the level's masks so; return the needed and counted ones."""
    level, stack = lists.levels[depth], lists.stack
    need = counted = NONE
    shift = 0
    for index in range(room(level[COUNT])):
        stack[to + index] = NONE if index < level[COUNT] else ALL
    for word in range(len(lists.clash)):
        reach = lists.reach[word]
        if reach:
            source, target = stack[level[START] + word * level[STRIDE] :], stack[to:]
            for index in range(level[COUNT]):
                target[index] |= gather_bits(source[index], reach) << np.uint64(shift)
            need |= gather_bits(lists.needs[depth, word], reach) << np.uint64(shift)
            counted |= gather_bits(lists.counted[word], reach) << np.uint64(shift)
            shift += count_bits(reach)
    return need, counted


@helper
def _hand_back(lists: Lists, report: Report, deepest: int) -> None:
    for depth in range(deepest, 0, -1):
        level = lists.levels[depth]
        item = EXTEND if level[BRANCH] == EXTEND else lists.bounds[level[BRANCH], ITEM]
        at = open_frame(report, item, _is_shared(lists, level[BRANCH]), level[TRIED] < level[WAYS], level[TRIED])
        for index in range(level[TRIED]):
            report.frames[at + index] = lists.stack[_branch_at(lists, depth, index) + len(lists.clash) * level[STRIDE]]


@kernel
def search_wide(lists: Lists, report: Report, forced: np.ndarray, excluded: np.ndarray, first_bit: int) -> None:
    meter, words = report.meter, len(lists.clash)
    _set_up(lists, report, forced, excluded)
    depth = signed(0)
    while True:
        kept = _filter(lists, depth)
        if kept >= 0:
            resumed = depth == 0 and first_bit != CHOOSE
            needed, width = NONE, 0
            for word in range(words):
                needed, width = needed | lists.needs[depth + 1, word], width + count_bits(lists.reach[word])
            if not needed and not resumed:
                record(report, len(forced) + depth)
            child = lists.levels[depth + 1]
            if kept and width <= 64 and lists.can_narrow and not resumed and meter[BUDGET] != PEEK:
                numbers = child[START] + words * child[STRIDE]
                need, counted = _squeeze(lists, depth + 1, numbers + room(kept))
                if not search_narrow(lists, report, numbers, kept, need, counted, len(forced) + depth):
                    break
            elif kept:
                depth += 1
                _list_branches(lists, depth, first_bit if resumed else _tightest(lists, depth))
                if meter[BUDGET] == PEEK:
                    child[TRIED], meter[WORK] = child[WAYS], kept * (1 if width <= 64 else words + 1)
                    break
        while depth:
            level = lists.levels[depth]
            if level[TRIED]:
                at = _branch_at(lists, depth, level[TRIED] - 1)
                _use(lists, at, level[STRIDE], depth + 1, signed(-1))
                _strike(lists, at, level[STRIDE])
            if level[TRIED] < level[WAYS]:
                break
            depth -= 1
        if depth == 0 or meter[NODES] >= meter[BUDGET]:
            break
        level = lists.levels[depth]
        at = _branch_at(lists, depth, level[TRIED])
        level[TRIED] += 1
        meter[NODES] += 1
        report.path[len(forced) + depth - 1] = load(lists.stack, at + words * level[STRIDE])
        _start_child(lists, depth)
        _use(lists, at, level[STRIDE], depth + 1, signed(1))
    _hand_back(lists, report, depth)
