"""The exact search of Golomb's game, compiled.

A position is the set of moves still legal, as bits. The mover wins if some move leaves the opponent lost, and
moves that leave the fewest replies are tried first, as they are the likeliest to win and the cheapest to settle.
The set shrinks fast, so whenever it fits in half as many words its moves are numbered afresh, in a *tier* of
their own with a table of which of them clash. Tier t holds up to 64 << t moves. The last tier is the caller's
numbering and has no table.
"""

from typing import NamedTuple

import numpy as np

from polycube.jit.bits import count_bits, lowest_bit
from polycube.jit.compile import helper, kernel

LOST, WON, PAUSED = 0, 1, 2
NO_ITEM = 0  # covered by no move
UNLIMITED = 0  # in `copies`

_ONE = np.uint64(1)
_WORTH_REMEMBERING = 24  # moves; smaller positions are settled faster than they are looked up
_WORTH_RENUMBERING = 12
_MOVE_BITS = 20
_TIER, _SIZE, _NEXT, _END, _SPENT = range(5)


class GameTables(NamedTuple):
    items: np.ndarray  # [move]: its piece, then its cells, with the last repeated as padding
    keys: np.ndarray  # [move]: two random words
    copies: np.ndarray  # [piece]: how many are left
    words: np.ndarray  # [tier]: the width of its bit sets
    moves: np.ndarray  # [tier, bit]: the move that the bit stands for
    covering: np.ndarray  # [tier, item * words + word]: the moves that use an item
    clashes: np.ndarray  # for each tier and bit, the moves that share a cell with it
    live: np.ndarray  # [depth, word]
    levels: np.ndarray  # [depth]: tier, number of live moves, span of `untried`, and the piece just spent
    hashes: np.ndarray  # [depth]: the slot and the check word
    untried: np.ndarray  # replies << _MOVE_BITS | bit
    memory: np.ndarray  # check word, with the result in its lowest bit
    progress: np.ndarray  # the depth to resume at, and the nodes so far


def make_tables(items: np.ndarray, most_moves: int, depth: int, memory_bits: int) -> GameTables:
    """Room to search positions of up to `most_moves` of the moves, for up to `depth` turns."""
    tiers = ((most_moves - 1) // 64).bit_length() + 1
    width, item_count = (len(items) + 63) // 64, int(items.max()) + 1
    return GameTables(
        items=items,
        keys=np.random.default_rng(0).integers(0, 1 << 64, (len(items), 2), dtype=np.uint64),
        copies=np.zeros(int(items[:, 0].max()) + 1, np.int64),
        words=np.full(tiers + 1, width, np.int64),
        moves=np.tile(np.arange(len(items), dtype=np.int32), (tiers + 1, 1)),
        covering=np.empty((tiers, item_count << (tiers - 1)), np.uint64),
        clashes=np.empty(64 * (4**tiers - 1) // 3, np.uint64),
        live=np.zeros((depth + 1, width), np.uint64),
        levels=np.zeros((depth + 1, 5), np.int64),
        hashes=np.zeros((depth + 1, 2), np.uint64),
        untried=np.empty((depth + 1) * most_moves, np.int64),
        memory=np.zeros(1 << memory_bits, np.uint64),
        progress=np.zeros(2, np.int64),
    )


def set_position(tables: GameTables, live: int, copies: list[int]) -> None:
    """Make `search` start afresh from a position that has at least one move."""
    tables.live[0] = np.frombuffer(live.to_bytes(tables.live[0].nbytes, "little"), "<u8")
    tables.copies[:] = copies
    tables.levels[0, _TIER], tables.levels[0, _SIZE] = len(tables.words) - 1, live.bit_count()
    tables.progress[0] = 0


@helper
def _clash_row(tier: int, words: int, bit: int) -> int:
    return 64 * (((1 << 2 * tier) - 1) // 3) + bit * words


@helper
def _hash(t: GameTables, depth: int) -> None:
    """Hash the live moves, so that positions which differ only in useless cells and pieces are one."""
    tier = t.levels[depth, _TIER]
    slot = check = np.uint64(0)
    for word in range(t.words[tier]):
        bits = t.live[depth, word]
        while bits:
            move = t.moves[tier, 64 * word + lowest_bit(bits)]
            bits &= bits - _ONE
            factor = np.uint64(2 * t.copies[t.items[move, 0]] + 1)
            slot += t.keys[move, 0] * factor
            check += t.keys[move, 1] * factor
    t.hashes[depth, 0] = slot & np.uint64(len(t.memory) - 1)
    t.hashes[depth, 1] = check & ~_ONE


@helper
def _renumber(t: GameTables, depth: int, tier: int) -> None:
    old, size = t.levels[depth, _TIER], t.levels[depth, _SIZE]
    words = (size + 63) >> 6
    t.levels[depth, _TIER], t.words[tier] = tier, words
    moves, covering, count = t.moves[tier], t.covering[tier], 0
    for word in range(t.words[old]):
        bits = t.live[depth, word]
        while bits:
            moves[count] = t.moves[old, 64 * word + lowest_bit(bits)]
            bits &= bits - _ONE
            count += 1
    for index in range((len(covering) >> (len(t.covering) - 1)) * words):
        covering[index] = 0
    for word in range(words):
        t.live[depth, word] = 0
    for bit in range(size):
        word, mask = bit >> 6, _ONE << np.uint64(bit & 63)
        t.live[depth, word] |= mask
        for item in t.items[moves[bit]]:
            covering[item * words + word] |= mask
    for bit in range(size):
        items, row = t.items[moves[bit]], _clash_row(tier, words, bit)
        for word in range(words):
            clashing = np.uint64(0)
            for index in range(1, len(items)):
                clashing |= covering[np.uint64(items[index] * words + word)]
            t.clashes[row + word] = clashing


@helper
def _play(t: GameTables, depth: int, tier: int, words: int, bit: int) -> int:
    """Write the position after a move to the next level, and count its moves."""
    piece = t.items[t.moves[tier, bit], 0]
    gone = np.uint64((piece if t.copies[piece] == 1 else NO_ITEM) * words)
    row, replies = np.uint64(_clash_row(tier, words, bit)), 0
    before, after, covering = t.live[depth], t.live[depth + 1], t.covering[tier]
    for word in range(np.uint64(words)):
        left = before[word] & ~(t.clashes[row + word] | covering[gone + word])
        after[word] = left
        replies += count_bits(left)
    return replies


@helper
def _enter(t: GameTables, depth: int) -> int:
    """Settle a position at once if possible. Otherwise list its moves and return PAUSED."""
    level = t.levels[depth]
    size = level[_SIZE]
    if size >= _WORTH_REMEMBERING:
        _hash(t, depth)
        known = t.memory[t.hashes[depth, 0]]
        if known & ~_ONE == t.hashes[depth, 1]:
            return int(known & _ONE)
    tier = 0
    while 64 << tier < size:
        tier += 1
    if depth == 0 or (tier < level[_TIER] and size >= _WORTH_RENUMBERING):
        _renumber(t, depth, tier)
    tier = level[_TIER]
    words = t.words[tier]
    end = level[_NEXT] = t.levels[depth - 1, _END] if depth else 0
    for word in range(words):
        bits = t.live[depth, word]
        while bits:
            bit = 64 * word + lowest_bit(bits)
            bits &= bits - _ONE
            replies = _play(t, depth, tier, 1, bit) if words == 1 else _play(t, depth, tier, words, bit)
            if replies == 0:
                return WON
            t.untried[end] = replies << _MOVE_BITS | bit
            end += 1
    level[_END] = end
    return PAUSED


@helper
def _descend(t: GameTables, depth: int) -> None:
    """Play the untried move that leaves the fewest replies."""
    level = t.levels[depth]
    first = level[_NEXT]
    best = t.untried[first]
    for index in range(np.uint64(first + 1), np.uint64(level[_END])):
        other = t.untried[index]
        t.untried[index], best = max(best, other), min(best, other)
    level[_NEXT] = first + 1
    tier, bit = level[_TIER], best & ((1 << _MOVE_BITS) - 1)
    t.levels[depth + 1, _TIER] = tier
    t.levels[depth + 1, _SIZE] = _play(t, depth, tier, t.words[tier], bit)
    piece = t.items[t.moves[tier, bit], 0]
    level[_SPENT] = NO_ITEM if t.copies[piece] == UNLIMITED else piece
    t.copies[level[_SPENT]] -= 1


@kernel
def search(t: GameTables, nodes: int) -> int:
    """Go on for at most so many nodes. Return WON or LOST for the player to move, or PAUSED."""
    depth = t.progress[0]
    for _ in range(nodes):
        t.progress[1] += 1
        result = _enter(t, depth)
        while result != PAUSED:
            if depth == 0:
                return result
            depth -= 1
            level = t.levels[depth]
            t.copies[level[_SPENT]] += 1
            if result == WON and level[_NEXT] < level[_END]:
                break
            result = WON - result
            if level[_SIZE] >= _WORTH_REMEMBERING:
                t.memory[t.hashes[depth, 0]] = t.hashes[depth, 1] | np.uint64(result)
        _descend(t, depth)
        depth += 1
    t.progress[0] = depth
    return PAUSED
