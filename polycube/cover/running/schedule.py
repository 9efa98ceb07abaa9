"""Handing jobs to workers, and taking their outcomes back in the order of the search tree."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from polycube.cover.jobs import Job
from polycube.cover.running.worker import Task, TaskResult, Worker

Pending = list[tuple[int, list[Job]]]  # jobs with their part's number, in search order

_FIRST_BUDGET, _LEAST_BUDGET = 20_000, 64
_TICK = 0.1


class Pool(NamedTuple):
    """Somewhere to run tasks: how to start one, how many run at once, and how long each should take."""

    submit: Callable[[Task], Future[TaskResult]]
    workers: Callable[[], int]
    task_seconds: float


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_crew(worker: Worker, threads: int) -> Iterator[Pool]:
    def run_here(task: Task) -> Future[TaskResult]:
        future: Future[TaskResult] = Future()
        future.set_result(worker.run(task))
        return future

    if threads == 1:
        yield Pool(run_here, lambda: 1, 0.05)
        return
    pool = ThreadPoolExecutor(threads, "polycube")
    try:
        yield Pool(lambda task: pool.submit(worker.run, task), lambda: threads, min(0.04 * max(threads / 8, 1), 0.2))
    finally:
        pool.shutdown(cancel_futures=True)


@dataclass(eq=False)
class _Batch:
    part: int
    jobs: list[Job]
    source: "_Batch | None" = None  # the entry that handed these jobs back
    started: bool = False
    outcome: TaskResult | None = None
    delivered: bool = False


class Schedule:
    """A search under way. At any time between outcomes, `pending()` is exactly what has not been delivered."""

    def __init__(self, pending: Pending, listing: bool) -> None:
        self.listing = listing  # while True, outcomes carry their solutions and come in order; may be turned off
        self._entries = [_Batch(part, jobs) for part, jobs in pending]
        self._budget = _FIRST_BUDGET

    @property
    def finished(self) -> bool:
        return not self._entries

    def pending(self) -> Pending:
        return [(entry.part, entry.jobs) for entry in self._entries if entry.source is None or entry.source.delivered]

    def outcomes(self, crew: Pool) -> Iterator[TaskResult | None]:
        """Yields None now and then while it waits, so that the caller can stop."""
        running: dict[Future[TaskResult], _Batch] = {}
        while self._entries:
            # Spare tasks in the queue keep the workers busy while outcomes are being handled.
            workers = crew.workers()
            free = (2 * workers if workers > 1 else 1) - len(running)
            for entry in [entry for entry in self._entries if not entry.started][: max(free, 0)]:
                entry.started = True
                running[crew.submit(Task(entry.part, entry.jobs, self._budget, self.listing))] = entry
            done = wait(running, _TICK, FIRST_COMPLETED).done
            if done and len(running) < workers:  # one was idle, so have tasks hand back sooner
                self._budget = max(self._budget // 8, _LEAST_BUDGET)
            for future in done:
                self._settle(running.pop(future), future.result(), crew)
            while ready := self._deliverable():
                self._entries.remove(ready)
                outcome, ready.outcome, ready.source, ready.delivered = ready.outcome, None, None, True
                yield outcome
            if self._entries:
                yield None

    def _deliverable(self) -> _Batch | None:
        candidates = self._entries[:1] if self.listing else self._entries
        return next((entry for entry in candidates if entry.outcome is not None), None)

    def _settle(self, entry: _Batch, outcome: TaskResult, crew: Pool) -> None:
        entry.outcome = outcome
        if left := outcome.left:
            # The last job is nearest the root and so the largest. The rest go in halves, so that a free worker
            # always finds something close to the front of the search.
            middle = (len(left) - 1) // 2
            groups = (
                [jobs for jobs in (left[:middle], left[middle:-1], left[-1:]) if jobs] if crew.workers() > 1 else [left]
            )
            after = self._entries.index(entry) + 1
            self._entries[after:after] = [_Batch(entry.part, jobs, entry) for jobs in groups]
            fitting = int(outcome.tally.nodes * crew.task_seconds / max(outcome.seconds, 1e-6))
            self._budget = max(min(fitting, 2 * self._budget), self._budget // 2, _LEAST_BUDGET)
