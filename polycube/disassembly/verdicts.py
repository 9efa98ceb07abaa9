"""Verdicts on one solution, or on a stream of them using every core."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import combinations
from threading import Event

from polycube.cover.running.schedule import all_cores
from polycube.disassembly import workspace
from polycube.disassembly.groups import group_marks, groups_excuse
from polycube.disassembly.moves import DEFAULT_POSITIONS, MOST_PIECES, MOST_POSITIONS, Outcome, Verdict, read_record
from polycube.disassembly.search import advance
from polycube.disassembly.workspace import UNGROUPED, PieceCells
from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Lattice
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

_FIRST_TRY = 20_000  # positions, before looking for a small knot that locks the whole
_BUDGET = 2_000_000  # steps between looks at the stop signal: some hundredths of a second
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 1024
_GAVE_UP = Verdict(Outcome.GAVE_UP)

StopCheck = Callable[[], bool]


def require_solid(puzzle: Puzzle) -> None:
    if puzzle.lattice is not Lattice.CUBES:
        raise PuzzleError("Sticks are simply laid on their grid: only pieces made of cubes are slid together.")


def take_apart(
    solution: Solution, stop: Event | None = None, *, positions: int = DEFAULT_POSITIONS, from_above: bool = False
) -> Verdict:
    """Search up to that many positions of each set of pieces. Once `stop` is set, the verdict is that it gave up.

    With `from_above`, pieces are lifted straight up, as out of an open-topped box: singly where they can be.
    """
    return _judge([solution], positions, (stop or Event()).is_set, from_above)[0]


def verdicts(
    solutions: Iterable[Solution],
    threads: int | None = None,
    stop: Event | None = None,
    *,
    positions: int = DEFAULT_POSITIONS,
) -> Generator[tuple[Solution, Verdict], None, None]:
    """Each solution with its verdict, lazily and in order. Setting `stop` ends the stream early."""
    threads = threads or all_cores()
    source, closed = iter(solutions), Event()
    pending: deque[tuple[list[Solution], Future[list[Verdict]]]] = deque()
    size = 1

    def stopped() -> bool:
        return closed.is_set() or (stop is not None and stop.is_set())

    def judge(batch: list[Solution]) -> list[Verdict]:
        nonlocal size
        started = time.perf_counter()
        found = _judge(batch, positions, stopped)
        suits = len(batch) * _BATCH_SECONDS / (time.perf_counter() - started + 1e-6)
        size = max(1, min(int(suits), 2 * len(batch), _LARGEST_BATCH))
        return found

    # Compile here, where Ctrl-C can interrupt it.
    _search([[]], [[]], 1, stopped)
    with ThreadPoolExecutor(threads, "assembly") as pool:
        try:
            while not stopped():
                batch, slow = _take(source, size)
                if batch:
                    pending.append((batch, pool.submit(judge, batch)))
                elif not pending:
                    return
                while pending and not stopped():
                    must_wait = not batch or len(pending) > 16 * threads
                    # The next solution may be long in coming, so hand over first what is nearly ready.
                    if wait([pending[0][1]], _BATCH_SECONDS if must_wait or slow else 0).done:
                        done, future = pending.popleft()
                        for pair in zip(done, future.result(), strict=True):
                            if stopped():
                                return
                            yield pair
                    elif not must_wait:
                        break
        finally:
            closed.set()


def _take(source: Iterator[Solution], size: int) -> tuple[list[Solution], bool]:
    """Up to `size` solutions, and whether they were slow to come."""
    batch, deadline = [], time.perf_counter() + _BATCH_SECONDS
    for solution in source:
        batch.append(solution)
        if len(batch) >= size or time.perf_counter() > deadline:
            break
    return batch, time.perf_counter() > deadline


def _judge(solutions: Sequence[Solution], limit: int, stopped: StopCheck, lift: bool = False) -> list[Verdict]:
    if not 1 <= limit <= MOST_POSITIONS:
        raise PuzzleError(f"The position limit cannot be {limit:,}. Give from 1 to {MOST_POSITIONS:,}.")
    for solution in solutions:
        require_solid(solution.puzzle)
        if (count := len(solution.placements)) > MOST_PIECES:
            raise PuzzleError(f"A solution has {count:,} pieces, and at most {MOST_PIECES:,} can be taken apart.")
    assemblies = [[placement.cells for placement in solution.placements] for solution in solutions]
    marks = [group_marks(solution) for solution in solutions]
    found = _search(assemblies, marks, min(limit, _FIRST_TRY), stopped, lift)
    for index, solution in enumerate(solutions):
        if found[index] is _GAVE_UP and not stopped():
            if knot := _small_knot(assemblies[index], marks[index], min(limit, _FIRST_TRY), stopped):
                found[index] = Verdict(Outcome.LOCKED, stuck=knot)
            elif limit > _FIRST_TRY:
                [found[index]] = _search([assemblies[index]], [marks[index]], limit, stopped, lift)
        if any(marks[index]):
            knots = [move.still for move in read_record(found[index]._record) if not move.moving]
            names = [[solution.placements[piece].name for piece in knot] for knot in knots]
            if not groups_excuse(names, solution.puzzle.by_name):
                found[index] = Verdict(Outcome.LOCKED, stuck=tuple(sorted(sum(knots, ()))))
        found[index] = replace(found[index], names=[placement.name for placement in solution.placements])
    return found


def _small_knot(shapes: Sequence[PieceCells], marks: Sequence[int], limit: int, stopped: StopCheck) -> tuple[int, ...]:
    """Two or three pieces that are locked even alone. Loose pieces multiply positions, and this leaves them out."""
    sizes = [size for size, most in ((2, 200), (3, 40)) if size < len(shapes) <= most]
    subsets = [
        subset
        for size in sizes
        for subset in combinations(range(len(shapes)), size)
        if any(marks[piece] == UNGROUPED for piece in subset)
    ]
    assemblies = [[shapes[piece] for piece in subset] for subset in subsets]
    their_marks = [[marks[piece] for piece in subset] for subset in subsets]
    found = _search(assemblies, their_marks, limit, stopped) if subsets else []
    return next((subset for subset, verdict in zip(subsets, found, strict=True) if verdict.stuck), ())


def _search(
    assemblies: Sequence[Sequence[PieceCells]],
    marks: Sequence[Sequence[int]],
    limit: int,
    stopped: StopCheck,
    lift: bool = False,
) -> list[Verdict]:
    work = workspace.prepare(assemblies, marks, limit)
    work.registers[workspace.LIFT] = lift
    while not stopped() and not advance(work, _BUDGET):
        pass
    found, start = [], 0
    for shapes, (outcome, level, end, key) in zip(assemblies, work.results.tolist(), strict=True):
        record = work.record[start:end].tolist()
        if outcome == workspace.APART:
            key = key if key >= 0 and level else None
            found.append(Verdict(Outcome.BUILDABLE, level, key, (), (), lift, record, list(map(len, shapes))))
        elif outcome == workspace.LOCKED:
            found.append(Verdict(Outcome.LOCKED, stuck=tuple(sorted(record[4:]))))
        else:
            found.append(_GAVE_UP)
        start = end
    return found
