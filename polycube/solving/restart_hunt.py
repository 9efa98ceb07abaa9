"""The first solutions of a puzzle that is too large for the ordered search to reach any.

Restarts find them, the same ones on every run. The ordered search then skips their classes, so the numbering
stays whole.
"""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import count

import numpy as np

from polycube.cover.jobs import Job
from polycube.cover.planning.plan import Formulation, Plan
from polycube.cover.running import restarts
from polycube.cover.running.worker import Task, Worker
from polycube.solving.translate import Translation

_HOPELESS_NODES = 1e11
_STEPS, _TRIES = 100, 50  # of the ordered search and of restarts in the first round, each about a second
_STEP_NODES = {"dlx": 2_000, "filter": 20_000, "sweep": 500_000, "memo": 200_000}
_ENOUGH_IN_ORDER = 3
_SHARE_FOR_RESTARTS = 0.01
_ROUNDS_IN_DOUBT = 2
_MOST_BY_RESTARTS = 1000


class FirstSolutions:
    def __init__(self, translation: Translation, formulation: Formulation, plan: Plan) -> None:
        self.translation, self.formulation, self.plan = translation, formulation, plan
        self.found: list[list[int]] = []
        self._images: set[frozenset[int]] = set()

    def is_new(self, options: list[int]) -> bool:
        """Is this a solution under the whole of the rules, and of a class that has not been added?"""
        return self._is_legal(options) and frozenset(self._placed(options)) not in self._images

    def add(self, options: list[int]) -> int:
        """Note a solution of a new class, and return the size of that class."""
        group, mirror = self.formulation.group, self.formulation.mirror
        if mirror is not None and mirror.has_image(np.array([options], np.int32))[0]:
            group = mirror.group
        images = set(map(frozenset, group.options[:, self._placed(options)].tolist()))
        self.found.append(options)
        self._images |= images
        return len(images)

    def hunt(self, tree: float, threads: int) -> Iterator[tuple[int, list[int] | None]]:
        """The nodes of each short step, with any solution of a new class, which the caller must `add`.

        A trial of the ordered search and restarts take turns, in rounds of doubling length. It ends when the trial
        gets somewhere, when restarts that were finding solutions dry up, or when it has had its share of the time.
        """
        if tree < _HOPELESS_NODES:
            return
        # A memo, or a tree too deep to measure, may well be searched to the end.
        in_doubt = self.plan.recipe.engine == "memo" or math.isinf(tree)
        whole = self.formulation.arranged(self.plan.recipe.order, self.plan.recipe.dropped)
        trial, found, spent = self._trial(), 0, 0
        with closing(restarts.tries(whole.problem, threads)) as tries:
            for doubling in range(_ROUNDS_IN_DOUBT) if in_doubt else count():
                for _ in range(_STEPS << doubling):
                    if (nodes := next(trial, None)) is None:
                        return
                    spent += nodes
                    yield nodes, None
                dry = 0
                while dry < _TRIES << doubling and found < _MOST_BY_RESTARTS:
                    nodes, row = next(tries)
                    options = None if row is None else whole.options[row].tolist()
                    # Those that a resumed search holds already count too, so that it retraces the same steps.
                    known = found < len(self.found) and options == self.found[found]
                    new = options is not None and self.is_new(options)
                    found, dry, spent = found + (known or new), 0 if known or new else dry + 1, spent + nodes
                    yield nodes, options if new else None
                if found or spent > _SHARE_FOR_RESTARTS * tree:
                    return

    def _trial(self) -> Iterator[int]:
        """The nodes of each step of the ordered search, until it ends or has met a few solutions."""
        worker, met = Worker(self.plan, 1 << 26), 0
        pending = [(part, [Job()]) for part in reversed(range(self.plan.listed))]
        while pending and met < _ENOUGH_IN_ORDER:
            part, jobs = pending.pop()
            outcome = worker.run(Task(part, jobs, _STEP_NODES[self.plan.recipe.engine], listing=True))
            met += sum(map(self._is_legal, outcome.rows.tolist()))
            pending += [(part, outcome.left)] if outcome.left else []
            yield outcome.tally.nodes

    def _is_legal(self, options: list[int]) -> bool:
        return not self.translation.has_gaps or self.translation.accepts(options)

    def _placed(self, options: list[int]) -> list[int]:
        """Without padding, or the options that only mark holes."""
        return [option for option in options if 0 <= option < self.translation.problem.options]
