"""The compiled breadth-first search that takes assemblies apart.

Slides can be undone, and taking pieces away never blocks one, so whichever split is found first, the two parts come
apart just when the whole does: the search never goes back on a split. Pieces that cannot be parted stay near each
other, so there are finitely many positions, and having seen them all proves a set locked.

Any slide is a series of one-cell slides of least sets, and those are few. A first pass uses only them, and settles
whether the assembly comes apart. Only if it does, and not at once, does a second pass try every set by every distance,
which finds the fewest moves.
"""

from polycube.disassembly.blocking import (
    MIX,
    choose_leavers,
    choose_next_closed,
    choose_next_least,
    choose_nothing,
    find_key,
    find_pushes,
    is_chosen,
    measure_gaps,
)
from polycube.disassembly.workspace import (
    APART,
    ASSEMBLY,
    COUNT,
    GAVE_UP,
    HEAD,
    HIGH,
    KEY,
    LEVEL,
    LOCKED,
    LOW,
    OUTCOME,
    RECORD_END,
    SEARCHING,
    SHIFTED,
    SHORTEST,
    SLOTS,
    TRIED,
    UNDECIDED,
    UNGROUPED,
    WAITING,
    WRITTEN,
    Workspace,
)
from polycube.jit.compile import helper, kernel

MOVES_PER_POSITION = 200  # loose pieces give a position very many moves, so these have a limit too
FARTHEST = 32_000  # offsets have 16 bits
NEVER_MEASURED = 1 << 62


@kernel
def advance(work: Workspace, budget: int) -> bool:
    """Search for about `budget` steps, and return whether every assembly is decided."""
    registers = work.registers
    while registers[ASSEMBLY] < len(work.results) and budget > 0:
        assembly = registers[ASSEMBLY]
        first_piece = work.starts[assembly]
        if not registers[SEARCHING]:
            if not registers[WAITING]:
                _start_assembly(work)
            _start_set(work)
        size, tried = registers[HIGH] - registers[LOW], registers[TRIED]
        outcome = _visit(work, first_piece) if size > 1 else APART
        budget -= size * (size + registers[TRIED] - tried) + 1
        if outcome == UNDECIDED:
            continue
        registers[SEARCHING] = 0
        if outcome == APART and registers[WAITING]:
            continue
        registers[WAITING] = 0
        if outcome == APART and registers[SHIFTED] and not registers[SHORTEST]:
            registers[SHORTEST] = 1
            continue
        if outcome == LOCKED:
            _write_entry(work, _record_start(work), 0, 0, 0)
            registers[WRITTEN] = _record_start(work) + size + 4
        work.results[assembly, OUTCOME] = outcome
        work.results[assembly, RECORD_END] = registers[WRITTEN] if outcome != GAVE_UP else _record_start(work)
        registers[ASSEMBLY], registers[SHORTEST] = assembly + 1, 0
    return registers[ASSEMBLY] == len(work.results)


@helper
def _record_start(work: Workspace) -> int:
    assembly = work.registers[ASSEMBLY]
    return work.results[assembly - 1, RECORD_END] if assembly else 0


@helper
def _count_pieces(work: Workspace) -> int:
    return work.starts[work.registers[ASSEMBLY] + 1] - work.starts[work.registers[ASSEMBLY]]


@helper
def _start_assembly(work: Workspace) -> None:
    count = _count_pieces(work)
    for piece in range(count):
        work.order[piece] = piece
        for axis in range(3):
            work.places[piece, axis] = 0
        for other in range(count):
            work.measured_at[piece, other] = NEVER_MEASURED
    work.waiting[0, 0], work.waiting[0, 1] = 0, count
    work.registers[WAITING], work.registers[SHIFTED], work.registers[WRITTEN] = 1, 0, _record_start(work)


@helper
def _start_set(work: Workspace) -> None:
    registers = work.registers
    registers[WAITING] -= 1
    registers[LOW], registers[HIGH] = work.waiting[registers[WAITING], 0], work.waiting[registers[WAITING], 1]
    for index in range(3 * (registers[HIGH] - registers[LOW])):
        work.positions[index] = 0
    work.parents[0] = -1
    registers[SEARCHING], registers[HEAD], registers[COUNT], registers[SLOTS], registers[TRIED] = 1, 0, 1, 0, 0


@helper
def _visit(work: Workspace, first_piece: int) -> int:
    """Split the set in hand at the next position, or queue the positions one move from it."""
    registers = work.registers
    size = registers[HIGH] - registers[LOW]
    if registers[HEAD] == registers[COUNT]:
        return _leave_together(work, first_piece)
    measure_gaps(work, first_piece, 3 * size * registers[HEAD])
    if registers[HEAD] == 0 and size == _count_pieces(work):
        work.results[registers[ASSEMBLY], KEY] = find_key(work)
    way = choose_leavers(work, first_piece)
    if way >= 0:
        return _split(work, first_piece, way)
    for axis in range(3):
        distance = 1
        while (distance == 1 or registers[SHORTEST]) and find_pushes(work, axis, distance):
            choose_nothing(work)
            rank = -1
            while True:
                rank = choose_next_closed(work) if registers[SHORTEST] else choose_next_least(work, rank + 1)
                if rank < 0:
                    break
                if not _queue(work, axis, distance):
                    return GAVE_UP
            distance += 1
    registers[HEAD] += 1
    return UNDECIDED


@helper
def _queue(work: Workspace, axis: int, distance: int) -> bool:
    """Queue the position in which the chosen set has slid, unless it has been seen. False at a limit."""
    registers, positions = work.registers, work.positions
    size, count = registers[HIGH] - registers[LOW], registers[COUNT]
    stride = 3 * size
    old, new = stride * registers[HEAD], stride * count
    registers[TRIED] += 1
    if new + stride > len(positions) or registers[TRIED] > MOVES_PER_POSITION * len(work.parents):
        return False
    for index in range(stride):
        positions[new + index] = positions[old + index]
    for rank in range(size):
        offset = positions[old + 3 * rank + axis] + distance * (is_chosen(work, rank) - is_chosen(work, 0))
        if abs(offset) > FARTHEST:
            return False
        positions[new + 3 * rank + axis] = offset
    filed = count
    if 2 * count > registers[SLOTS]:  # the table starts small, so that clearing it is cheap
        registers[SLOTS], filed = max(64, 2 * registers[SLOTS]), 0
        for slot in range(registers[SLOTS]):
            work.table[slot] = -1
    for position in range(filed, count + 1):
        if not _file(work, position, stride):
            return True
    if count == len(work.parents):
        return False
    work.parents[count], registers[COUNT] = registers[HEAD], count + 1
    return True


@helper
def _file(work: Workspace, position: int, stride: int) -> bool:
    """Enter a position in the hash table. False if an equal one is there."""
    positions, start, mask = work.positions, position * stride, work.registers[SLOTS] - 1
    mixed = 0
    for index in range(start, start + stride, 3):
        mixed = (mixed + (positions[index] << 20) + (positions[index + 1] << 10) + positions[index + 2]) * MIX
    slot = mixed >> 32 & mask
    while work.table[slot] >= 0:
        rival, index = work.table[slot] * stride, 0
        while index < stride and positions[rival + index] == positions[start + index]:
            index += 1
        if index == stride:
            return False
        slot = (slot + 1) & mask
    work.table[slot] = position
    return True


@helper
def _split(work: Workspace, first_piece: int, way: int) -> int:
    """Record the moves to the position in hand and the one that parts the chosen set, and queue both parts."""
    registers, positions, order = work.registers, work.positions, work.order
    low, high = registers[LOW], registers[HIGH]
    size = high - low
    moves, position = 0, registers[HEAD]
    while position >= 0:
        moves, position = moves + 1, work.parents[position]
    registers[WRITTEN] += moves * (size + 4)
    if registers[WRITTEN] > len(work.record):
        return GAVE_UP
    registers[SHIFTED] |= moves > 1
    if size == _count_pieces(work):
        work.results[registers[ASSEMBLY], LEVEL] = moves

    last = at = registers[WRITTEN] - size - 4
    _write_entry(work, at, way >> 1, 2 * (way & 1) - 1, 1)
    position = registers[HEAD]
    while position:
        at -= size + 4
        _write_entry(work, at, 0, 0, 0)
        for index in range(3 * size):
            change = positions[3 * size * position + index] - positions[3 * size * work.parents[position] + index]
            if change:
                work.record[at], work.record[at + 1] = index % 3, change
                work.record[at + 4 + index // 3] = ~order[low + index // 3]
        position = work.parents[position]

    middle, end = low, high
    for rank in range(size):
        piece = work.record[last + 4 + rank]
        for axis in range(3):
            work.places[piece, axis] += positions[3 * (size * registers[HEAD] + rank) + axis]
        if is_chosen(work, rank):
            end -= 1
            order[end], work.record[last + 4 + rank] = piece, ~piece
        else:
            order[middle] = piece
            middle += 1
    for start, stop in ((low, middle), (middle, high)):
        if stop - start > 1 and not _one_group(work, first_piece, start, stop):
            work.waiting[registers[WAITING], 0], work.waiting[registers[WAITING], 1] = start, stop
            registers[WAITING] += 1
    return APART


@helper
def _one_group(work: Workspace, first_piece: int, start: int, stop: int) -> bool:
    group = work.groups[first_piece + work.order[start]]
    while start < stop and work.groups[first_piece + work.order[start]] == group:
        start += 1
    return start == stop and group > UNGROUPED


@helper
def _leave_together(work: Workspace, first_piece: int) -> int:
    """The set in hand is locked. Record it if groups may excuse that; they never excuse the whole assembly."""
    registers = work.registers
    size = registers[HIGH] - registers[LOW]
    for index in range(registers[LOW], registers[HIGH]):
        if size == _count_pieces(work) or work.groups[first_piece + work.order[index]] == UNGROUPED:
            return LOCKED
    if registers[WRITTEN] + size + 4 > len(work.record):
        return GAVE_UP
    _write_entry(work, registers[WRITTEN], 0, 0, 0)
    registers[WRITTEN] += size + 4
    return APART


@helper
def _write_entry(work: Workspace, at: int, axis: int, distance: int, parts: int) -> None:
    """An entry as `read_record` reads it, with no piece yet marked as moving."""
    low, size = work.registers[LOW], work.registers[HIGH] - work.registers[LOW]
    work.record[at], work.record[at + 1], work.record[at + 2], work.record[at + 3] = axis, distance, parts, size
    for rank in range(size):
        work.record[at + 4 + rank] = work.order[low + rank]
