"""One frame's search: seeded, limited in work, and exhaustive if the limit is not reached."""

import numpy as np

from polycube.fences.problem import STEPS, Record
from polycube.fences.rectangles import kernels
from polycube.fences.rectangles.frame import Frame, FrameCells
from polycube.fences.spares import offer_with_spares

WORK_PER_CALL = 1_000_000  # options read: a few milliseconds
_CHECKS_PER_CALL = 10  # covers that the checker can judge in as long
_MANY_OPTIONS = 20_000


class Filling:
    def __init__(self, record: Record, frame: Frame) -> None:
        problem = record.problem
        self._record, self._frame, self._area = record, frame, frame.area(problem.volume)
        self._layout = layout = FrameCells.of(problem, frame)
        self._neighbours, self._fillable = self._find_neighbours(), self._find_fillable()
        pocketless = np.zeros(len(layout.kinds), bool)
        kernels.mark_pocketless(self._tables(np.zeros(0, np.int64), 0), pocketless)
        layout.keep(pocketless)

        def slack(weighing: tuple[np.ndarray, int]) -> int:
            return int(layout.heaviest(weighing[0], len(problem.pieces)) @ problem.copies) - weighing[1]

        weights, self._needed = tightest = min(layout.weighings(), key=slack)
        shortfalls = layout.heaviest(weights, len(problem.pieces))[layout.kinds] - weights
        wanted = shortfalls <= slack(tightest)
        # In a large frame, placements adrift in the field would swamp the search. Without them it proves nothing.
        self._thinned = bool(wanted.sum() > _MANY_OPTIONS and not layout.touching()[wanted].all())
        if self._thinned:
            wanted &= layout.touching()
        layout.keep(wanted)
        self._weights, self._shortfalls = weights[wanted], shortfalls[wanted]

    def search(self, work: int) -> bool:
        """Is the frame settled, by a fence or by exhaustion? Short fresh starts go first, as luck matters."""
        if not len(self._weights):
            return True
        calls = work // WORK_PER_CALL
        return any(self._run(1) for _ in range(calls // 2)) or self._run(calls)

    def _run(self, calls: float) -> bool:
        record, layout = self._record, self._layout
        rng = np.random.default_rng(record.rng.getrandbits(64))
        # Pieces with few places are awkward, and go first while there is room for them.
        ease = np.log(np.bincount(layout.kinds)[layout.kinds])
        tables = self._tables(self._weights, len(self._weights))
        tables.lists[: len(ease)] = np.argsort(self._shortfalls + ease + rng.random(len(ease)))
        tables.levels[1, kernels.NEEDED] = self._needed
        while calls > 0:
            record.check_time()
            status = kernels.next_cover(tables, WORK_PER_CALL)
            if status == kernels.EXHAUSTED:
                record.doubt = max(record.doubt, self._area if self._thinned else 0)
                return True
            if status == kernels.FOUND:
                self._offer(tables.levels[1 : tables.state[kernels.DEPTH], kernels.CHOSEN])
                if record.area >= self._area:
                    return True
            calls -= 1 / _CHECKS_PER_CALL if status == kernels.FOUND else 1
        return False

    def _offer(self, options: np.ndarray) -> None:
        layout, problem = self._layout, self._record.problem
        placements = [
            problem.placement(kind, layout.squares[cells[cells < len(layout.squares)]].tolist())
            for kind, cells in zip(layout.kinds[options], layout.cells[options], strict=True)
        ]
        if self._frame.outline:
            self._record.offer(placements, self._area)
        else:
            offer_with_spares(self._record, placements)

    def _find_neighbours(self) -> np.ndarray:
        """Inside an outline a pocket is cut off from the field by edges; outside, a corner lets it leak."""
        steps = list(STEPS)
        beyond = kernels.NO_CELL
        if not self._frame.outline:
            steps, beyond = [*steps, (1, 1), (1, -1), (-1, 1), (-1, -1)], kernels.OPEN_COUNTRY
        around = self._layout.squares[:, None] + np.array(steps) + 1
        neighbours = np.pad(self._layout.numbers, 1, constant_values=beyond)[around[..., 0], around[..., 1]]
        return np.vstack([neighbours, np.full(len(steps), kernels.NO_CELL)]).astype(np.int16, order="C")

    def _find_fillable(self) -> np.ndarray:
        """A pocket that is too small to hold the field must be filled, so its size is a sum of pieces' sizes."""
        sizes = [len(piece.cells) for piece in self._record.problem.pieces for _ in range(piece.least)]
        sums = 1
        for size in sizes:
            sums |= sums << size
        limit = 5 * max(sizes) if self._frame.field else min(5 * max(sizes), self._area)
        return np.array([sums >> size & 1 for size in range(limit)], bool)

    def _tables(self, weights: np.ndarray, options: int) -> kernels.FrameTables:
        layout, copies = self._layout, self._record.problem.copies
        cells, depth = len(self._neighbours), sum(copies) + 2
        levels = np.zeros((depth, 7), np.int64)
        levels[0, [kernels.END, kernels.SLACK]] = options, 1 << 20
        return kernels.FrameTables(
            cells=layout.cells,
            kinds=layout.kinds,
            weights=weights,
            neighbours=self._neighbours,
            fillable=self._fillable,
            copies=np.array(copies),
            taken=np.zeros(cells, np.uint8),
            lists=np.empty(options * depth, np.uint32),
            levels=levels,
            heaviest=np.zeros((depth, len(copies)), np.int64),
            counts=np.zeros(cells + len(copies), np.int32),
            stamps=np.zeros(cells, np.int64),
            queue=np.zeros(len(self._fillable) + 9, np.int16),
            state=np.array([1, 1, 0, layout.required, self._frame.outline is not None]),
        )
