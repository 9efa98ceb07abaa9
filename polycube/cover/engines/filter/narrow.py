"""The bulk of the filter engine's tree, where an option is one word."""

import numpy as np

from polycube.cover.engines.base import BUDGET, LISTING, NODES, Report, open_frame, record
from polycube.cover.engines.filter.lists import ITEM, LEAST, MOST, USED, Lists, bit, room
from polycube.cover.jobs import EXTEND
from polycube.jit.bits import ALL, NONE, ONE, load, lowest_bit
from polycube.jit.compile import helper, signed
from polycube.jit.vectors import FEW, copy_clear, copy_hit, rarest, rarest_of_few, union_of_clear

START, COUNT, NEXT, END, NEED, BRANCH = range(6)  # columns of `narrow_levels`


@helper
def _name_bits(lists: Lists) -> None:
    narrow = 0
    for word in range(len(lists.reach)):
        reach = lists.reach[word]
        while reach:
            lists.wide_bits[narrow] = 64 * word + lowest_bit(reach)
            narrow, reach = narrow + 1, reach & (reach - ONE)


@helper
def _count_in(lists: Lists, counted: np.uint64, step: int) -> tuple[np.uint64, np.uint64]:
    """Add `step` to some counted items. Return those that have room left, and those that need more."""
    roomy = lacking = NONE
    while counted:
        low = lowest_bit(counted)
        counted &= counted - ONE
        bounds = lists.bounds[lists.wide_bits[low]]
        bounds[USED] += step
        roomy |= bit(low) if bounds[USED] < bounds[MOST] else NONE
        lacking |= bit(low) if bounds[USED] < bounds[LEAST] else NONE
    return roomy, lacking


@helper
def _find(stack: np.ndarray, start: int, mask: np.uint64) -> int:
    index = 0
    while load(stack, start + index) != mask:
        index += 1
    return index


@helper
def _option(stack: np.ndarray, numbers: int, options: int, mask: np.uint64) -> np.uint64:
    return load(stack, numbers + _find(stack, numbers + room(options), mask))


@helper
def search_narrow(
    lists: Lists, report: Report, numbers: int, options: int, need: np.uint64, counted: np.uint64, above: int
) -> bool:
    """Search the masks that follow their option `numbers` on the stack. False if the budget ran out."""
    stack, levels, meter = lists.stack, lists.narrow_levels, report.meter
    nodes, budget = meter[NODES], meter[BUDGET]
    if counted:
        _name_bits(lists)
    # The search strikes options out of its lists, so it works on a copy and keeps the first for naming them.
    start = numbers + 2 * room(options)
    copy_clear(stack, start - room(options), start - room(options), options, start, NONE)
    count, depth, named = options, 0, 0
    while True:
        cursor = start + room(count)
        if need:
            branch = rarest_of_few(stack, start, count, need)
            branch = (branch if branch < FEW else rarest(stack, start, count, need)) & 63
            shared = counted & bit(branch) != NONE
            end = cursor + copy_hit(stack, start, start, count, cursor, bit(branch))
        else:
            branch, shared, end = EXTEND, True, cursor + count
            for index in range(count):
                stack[cursor + index] = stack[start + index]
        level = levels[depth]
        level[START], level[COUNT], level[END], level[NEED], level[BRANCH] = start, count, end, need, branch
        while True:
            if cursor == end:
                if depth == 0:
                    meter[NODES] = nodes
                    return True
                depth -= 1
                level = levels[depth]
                start, count, cursor, end = level[START], level[COUNT], level[NEXT], level[END]
                need, branch = np.uint64(level[NEED]), level[BRANCH]
                shared = branch == EXTEND or counted & bit(branch) != NONE
                _count_in(lists, load(stack, cursor - 1) & counted, signed(-1))
                continue
            if nodes >= budget:
                level[NEXT], meter[NODES] = cursor, nodes
                _hand_back(lists, report, numbers, options, counted, depth)
                return False
            chosen = clash = met = load(stack, cursor)
            cursor, nodes, named = cursor + 1, nodes + 1, min(named, depth)
            if shared:
                stack[start + _find(stack, start, chosen)] = ALL
            if chosen & counted:
                roomy, lacking = _count_in(lists, chosen & counted, signed(1))
                clash, met = chosen ^ roomy, chosen ^ lacking
            rest = need & ~met
            reach = union_of_clear(stack, start, start, count, clash)
            if rest & ~reach == NONE:
                level[NEXT] = cursor
                if rest == NONE:
                    while meter[LISTING] and named <= depth:
                        report.path[above + named] = _option(
                            stack, numbers, options, load(stack, levels[named, NEXT] - 1)
                        )
                        named += 1
                    record(report, above + depth + 1)
                    budget = meter[BUDGET]
                if reach:
                    to = start + 2 * room(count)
                    count = copy_clear(stack, start, start, count, to, clash)
                    start, need, depth = to, rest, depth + 1
                    break
            _count_in(lists, chosen & counted, signed(-1))


@helper
def _hand_back(lists: Lists, report: Report, numbers: int, options: int, counted: np.uint64, deepest: int) -> None:
    _name_bits(lists)
    for depth in range(deepest, -1, -1):
        level = lists.narrow_levels[depth]
        branch, first = level[BRANCH], level[START] + room(level[COUNT])
        item = EXTEND if branch == EXTEND else lists.bounds[lists.wide_bits[branch], ITEM]
        shared = branch == EXTEND or counted & bit(branch) != NONE
        at = open_frame(report, item, shared, level[NEXT] < level[END], level[NEXT] - first)
        for index in range(level[NEXT] - first):
            report.frames[at + index] = _option(lists.stack, numbers, options, load(lists.stack, first + index))
