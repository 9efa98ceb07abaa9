"""The arrays that the compiled search reads and writes, for a batch of assemblies."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Cell

PieceCells = tuple[Cell, ...]

# A cell's key, for one axis, is its two other coordinates and then that one, packed so that keys add like vectors.
BITS = 21
CACHE_SIZE = 1 << 14
UNGROUPED, SHARED = 0, -1  # otherwise a piece's group is the one that holds every copy of it

# The registers, which let the search stop and go on.
ASSEMBLY, SHORTEST, SEARCHING, WAITING, LOW, HIGH, HEAD, COUNT, SLOTS, TRIED, WRITTEN, SHIFTED, LIFT = range(13)
# The columns of `results`, and the outcomes.
OUTCOME, LEVEL, RECORD_END, KEY = range(4)
UNDECIDED, APART, LOCKED, GAVE_UP = range(4)


class Workspace(NamedTuple):
    # The question. Assembly a has the pieces from starts[a] to starts[a + 1].
    starts: np.ndarray
    shapes: np.ndarray
    groups: np.ndarray
    runs: np.ndarray  # the first and last key of each straight run of cells, sorted within a shape and axis
    first_run: np.ndarray  # [3 * shape + axis]
    floors: np.ndarray  # each shape's least z
    # The answer.
    results: np.ndarray
    record: np.ndarray
    # The assembly in hand. A set of pieces is a stretch of `order`, and a piece's rank is its place in the stretch.
    registers: np.ndarray
    order: np.ndarray
    waiting: np.ndarray  # stretches still to split
    places: np.ndarray  # [piece, axis]: how far it had moved when its set was split off
    # The position in hand.
    gaps: np.ndarray  # [axis, piece, other]: how far the piece can slide forwards before it meets the other
    measured_at: np.ndarray  # [piece, other]: the offset between them that `gaps` holds for
    pushes: np.ndarray  # [rank]: the set that must go along with a piece, as bits
    chosen: np.ndarray  # the set that moves, as bits
    cache_keys: np.ndarray
    cache_gaps: np.ndarray
    # The positions seen: three offsets for each rank, with rank 0 standing still.
    positions: np.ndarray
    parents: np.ndarray
    table: np.ndarray


def prepare(assemblies: Sequence[Sequence[PieceCells]], groups: Sequence[Sequence[int]], limit: int) -> Workspace:
    """Room for `limit` positions. The system gives memory only to the part that is used."""
    numbers: dict[PieceCells, int] = {}
    # Solutions share their placements, and hashing a burr's cells takes longer than finding it locked.
    objects = {id(shape): shape for assembly in assemblies for shape in assembly}
    by_object = {key: numbers.setdefault(shape, len(numbers)) for key, shape in objects.items()}
    shapes = [by_object[id(shape)] for assembly in assemblies for shape in assembly]
    outlines = [_outline(shape) for shape in numbers]
    sizes = [len(assembly) for assembly in assemblies]
    most = max(*sizes, 1)
    words = (most + 63) // 64
    try:
        return Workspace(
            starts=np.cumsum([0, *sizes]),
            shapes=np.array(shapes, np.int64),
            groups=np.array([group for these in groups for group in these], np.int64),
            runs=np.concatenate([np.empty((0, 2), np.int64), *(runs for runs, _, _ in outlines)]),
            first_run=np.cumsum([0, *(count for _, counts, _ in outlines for count in counts)]),
            floors=np.array([floor for _, _, floor in outlines], np.int64),
            results=np.zeros((len(sizes), 4), np.int64),
            record=np.empty(2**22 + sum(size * (size + 4) for size in sizes), np.int32),
            registers=np.zeros(13, np.int64),
            order=np.empty(most, np.int64),
            waiting=np.empty((most, 2), np.int64),
            places=np.empty((most, 3), np.int64),
            gaps=np.empty((3, most, most), np.int32),
            measured_at=np.empty((most, most), np.int64),
            pushes=np.empty((most, words), np.int64),
            chosen=np.empty(words, np.int64),
            cache_keys=np.zeros((CACHE_SIZE, 2), np.int64),
            cache_gaps=np.empty((CACHE_SIZE, 6), np.int32),
            positions=np.empty(3 * (limit * min(most, 64) + 2 * most), np.int16),
            parents=np.empty(limit, np.int32),
            table=np.empty(max(64, 4 * limit), np.int32),
        )
    except MemoryError as error:
        raise PuzzleError(f"There is no memory for {limit:,} positions. Lower --position-limit.") from error


@lru_cache(maxsize=1 << 14)
def _outline(shape: PieceCells) -> tuple[np.ndarray, list[int], int]:
    """The shape's runs along each axis in turn, how many each axis has, and its least z."""
    runs: list[tuple[int, int]] = []
    counts = []
    for axis in range(3):
        keys = {(((cell[axis - 2] << BITS) + cell[axis - 1]) << BITS) + cell[axis] for cell in shape}
        firsts = sorted(key for key in keys if key - 1 not in keys)
        runs += zip(firsts, sorted(key for key in keys if key + 1 not in keys), strict=True)
        counts.append(len(firsts))
    return np.array(runs, np.int64), counts, min(z for _, _, z in shape)
