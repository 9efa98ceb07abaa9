"""Which pieces stand in each other's way. Compiled into the search.

A set of pieces can slide d cells along an axis just when no piece in it is less than d behind a piece outside it.
So the sets that can slide are those closed under "pushes". Sliding backwards is the other pieces sliding forwards.
"""

from polycube.disassembly.workspace import BITS, CACHE_SIZE, HIGH, LIFT, LOW, Workspace
from polycube.jit.compile import helper

FAR = 1 << (BITS - 1)  # the gap between pieces that never meet
MIX = 0x2545F4914F6CDD1D


@helper
def measure_gaps(work: Workspace, first_piece: int, position: int) -> None:
    """Bring `gaps` up to date for the set in hand, at the position that starts at that index."""
    low, size = work.registers[LOW], work.registers[HIGH] - work.registers[LOW]
    places, offsets = work.places, work.positions
    for rank in range(size):
        piece, here = work.order[low + rank], position + 3 * rank
        x, y, z = (
            places[piece, 0] + offsets[here],
            places[piece, 1] + offsets[here + 1],
            places[piece, 2] + offsets[here + 2],
        )
        for other_rank in range(rank):
            other, there = work.order[low + other_rank], position + 3 * other_rank
            dx = places[other, 0] + offsets[there] - x
            dy = places[other, 1] + offsets[there + 1] - y
            dz = places[other, 2] + offsets[there + 2] - z
            offset = _key(dx, dy, dz)
            if work.measured_at[piece, other] != offset:
                work.measured_at[piece, other], work.measured_at[other, piece] = offset, -offset
                slot = _cached_gaps(
                    work, work.shapes[first_piece + piece], work.shapes[first_piece + other], dx, dy, dz
                )
                for axis in range(3):
                    work.gaps[axis, piece, other] = work.cache_gaps[slot, axis]
                    work.gaps[axis, other, piece] = work.cache_gaps[slot, 3 + axis]


@helper
def _key(first: int, second: int, last: int) -> int:
    return (((first << BITS) + second) << BITS) + last


@helper
def _cached_gaps(work: Workspace, shape: int, other: int, dx: int, dy: int, dz: int) -> int:
    """The row of `cache_gaps` for two shapes, with the other moved by the offset."""
    pair, offset = (shape << 32) + other + 1, _key(dx, dy, dz)
    slot = ((pair * MIX + offset) * MIX >> 45) & (CACHE_SIZE - 1)
    if work.cache_keys[slot, 0] == pair and work.cache_keys[slot, 1] == offset:
        return slot
    work.cache_keys[slot, 0], work.cache_keys[slot, 1] = pair, offset
    runs = work.runs
    for axis in range(3):
        dx, dy, dz = dy, dz, dx
        shift = _key(dx, dy, dz)
        mine, my_end = work.first_run[3 * shape + axis], work.first_run[3 * shape + axis + 1]
        theirs, their_end = work.first_run[3 * other + axis], work.first_run[3 * other + axis + 1]
        ahead = behind = FAR
        # Merge the sorted runs. Runs in different columns have keys more than FAR apart.
        while mine < my_end and theirs < their_end:
            if runs[mine, 0] < runs[theirs, 0] + shift:
                ahead = min(ahead, runs[theirs, 0] + shift - runs[mine, 1] - 1)
                mine += 1
            else:
                behind = min(behind, runs[mine, 0] - runs[theirs, 1] - shift - 1)
                theirs += 1
        work.cache_gaps[slot, axis], work.cache_gaps[slot, 3 + axis] = ahead, behind
    return slot


@helper
def find_pushes(work: Workspace, axis: int, distance: int) -> bool:
    """Fill `pushes` for a slide forwards. False if every piece pushes all the others, so that nothing can move."""
    low, size = work.registers[LOW], work.registers[HIGH] - work.registers[LOW]
    pushes, words = work.pushes, (size + 63) >> 6
    for rank in range(size):
        piece = work.order[low + rank]
        for word in range(words):
            bits = 0
            for other in range(word << 6, min(size, (word + 1) << 6)):
                bits |= (other == rank or work.gaps[axis, piece, work.order[low + other]] < distance) << (other & 63)
            pushes[rank, word] = bits
    for middle in range(size):  # Warshall's transitive closure
        for word in range(words):
            onwards = pushes[middle, word]
            for rank in range(size):
                pushes[rank, word] |= onwards & -is_pushed(work, rank, middle)
    for rank in range(size):  # noqa: SIM110 (numba has no generators)
        if not is_pushed(work, 0, rank) & is_pushed(work, rank, 0):
            return True
    return False


@helper
def find_key(work: Workspace) -> int:
    """The rank of the only piece that can move, if all the others are held fast to each other. Otherwise -1."""
    size, key = work.registers[HIGH] - work.registers[LOW], -1
    for axis in range(3):
        if size > 2 and find_pushes(work, axis, 1):
            held = 0 if is_pushed(work, 0, 1) & is_pushed(work, 1, 0) else 2  # a piece that cannot be the key
            for rank in range(size):
                if not is_pushed(work, held, rank) & is_pushed(work, rank, held):
                    if key not in (-1, rank):
                        return -1
                    key = rank
    return key


@helper
def is_pushed(work: Workspace, by: int, rank: int) -> int:
    return work.pushes[by, rank >> 6] >> (rank & 63) & 1


@helper
def is_chosen(work: Workspace, rank: int) -> int:
    return work.chosen[rank >> 6] >> (rank & 63) & 1


@helper
def choose_nothing(work: Workspace) -> None:
    for word in range(len(work.chosen)):
        work.chosen[word] = 0


@helper
def _choose_also(work: Workspace, rank: int, size: int) -> None:
    for word in range((size + 63) >> 6):
        work.chosen[word] |= work.pushes[rank, word]


@helper
def choose_next_least(work: Workspace, start: int) -> int:
    """Choose the next set that can slide and has no part that can, by its lowest rank. Return that rank, or -1."""
    size = work.registers[HIGH] - work.registers[LOW]
    for rank in range(start, size):
        other = 0
        while other < size and not (
            is_pushed(work, rank, other) and (other < rank or not is_pushed(work, other, rank))
        ):
            other += 1
        if other == size:
            choose_nothing(work)
            _choose_also(work, rank, size)
            return rank
    return -1


@helper
def choose_next_closed(work: Workspace) -> int:
    """Choose the set that can slide and follows the chosen one (Ganter's order). Return -1 after the last."""
    size = work.registers[HIGH] - work.registers[LOW]
    for rank in range(size - 1, -1, -1):
        if is_chosen(work, rank):
            continue
        other = 0
        while other < rank and is_pushed(work, rank, other) <= is_chosen(work, other):
            other += 1
        if other == rank:
            for later in range(rank, size):
                work.chosen[later >> 6] &= ~(1 << (later & 63))
            for earlier in range(rank + 1):
                if earlier == rank or is_chosen(work, earlier):
                    _choose_also(work, earlier, size)
            return rank
    return -1


@helper
def choose_leavers(work: Workspace, first_piece: int) -> int:
    """Choose pieces that can slide right off. Return 2 * axis, plus 1 if they go forwards, or -1 if there are none.

    One piece is better than several, upwards is best and downwards worst, and the highest piece goes first.
    """
    low, size = work.registers[LOW], work.registers[HIGH] - work.registers[LOW]
    choose_nothing(work)
    for way in (5, 1, 3, 0, 2, 4):
        best, best_floor = -1, -FAR
        for rank in range(size):
            piece, other_rank = work.order[low + rank], 0
            while other_rank < size:
                other = work.order[low + other_rank]
                gap = work.gaps[way >> 1, piece, other] if way & 1 else work.gaps[way >> 1, other, piece]
                if gap < FAR and other != piece:
                    break
                other_rank += 1
            if other_rank == size and work.floors[work.shapes[first_piece + piece]] > best_floor:
                best, best_floor = rank, work.floors[work.shapes[first_piece + piece]]
        if best >= 0:
            work.chosen[best >> 6] = 1 << (best & 63)
            return way
        if way == 5 and work.registers[LIFT] and find_pushes(work, 2, FAR):
            choose_next_least(work, 0)
            return way
    for axis in range(2, -1, -1):
        if find_pushes(work, axis, FAR):
            choose_next_least(work, 0)
            return 2 * axis + 1
    return -1
