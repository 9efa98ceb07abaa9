"""Driving a search to its end or to a limit, with its checkpoints, its progress and whatever takes its solutions."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from polycube import notices
from polycube.cover.running.progress import Gauge
from polycube.files import check_writable
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.solving.impossibility.proofs import why_impossible
from polycube.solving.result import Result
from polycube.solving.search import Search, Settings

_SAVE_SECONDS = 2.0
_REPORT_SECONDS = 1.0


class Limits(NamedTuple):
    solutions: int | None = None
    seconds: float | None = None
    stop: threading.Event | None = None


class Sink(Protocol):
    """Takes every solution. Its state is saved with the search's, so that a resumed one loses and repeats none."""

    purpose: str

    def open(self, state: dict[str, Any] | None) -> None: ...

    def take(self, solutions: list[Solution]) -> int:
        """Returns how many it dealt with: all, unless it was stopped."""

    def state(self) -> dict[str, Any]: ...


class Watchers(NamedTuple):
    on_solution: Callable[[Solution], None] | None = None  # each of those shown, as soon as it is found
    on_progress: Callable[[float | None, int], None] | None = None  # the share done, and the distinct solutions so far


def run(
    puzzle: Puzzle,
    settings: Settings,
    limits: Limits,
    show: int,
    sink: Sink | None = None,
    checkpoint: Path | None = None,
    watchers: Watchers | None = None,
) -> Result:
    if checkpoint is not None:
        check_writable(checkpoint)
    reason = why_impossible(puzzle)
    search = Search(puzzle, settings, every=sink is not None or limits.solutions is not None)
    if reason:
        if sink is not None:
            sink.open(None)
        return _result(search, [], reason)
    return _Run(search, limits, show, sink, checkpoint, watchers or Watchers()).finish()


class _Run:
    def __init__(
        self, search: Search, limits: Limits, show: int, sink: Sink | None, checkpoint: Path | None, watchers: Watchers
    ) -> None:
        self.search, self.limits, self.show, self.sink = search, limits, show, sink
        self.checkpoint, self.watchers = checkpoint, watchers
        self.purpose = sink.purpose if sink else ""
        self.first: list[list[int]] = []
        notes: dict[str, Any] = {"first": [], "sink": None}
        if checkpoint is not None and checkpoint.exists():
            notes = search.resume(checkpoint, self.purpose)
            notices.tell(f"Resuming from {checkpoint}.")
            self.seconds_before = search.seconds
        else:
            search.begin()
            self.seconds_before = 0.0
        if sink is not None:
            sink.open(notes["sink"])
        self.shown: list[Solution] = []
        for options in notes["first"]:
            self._keep(options)
        if len(self.first) < show and (
            (search.tally.total > 0 and not search.schedule.listing) or search.taken > len(self.first)
        ):
            notices.tell(
                f"The checkpoint kept only {len(self.first)} solutions to show. For more, use --limit {show} alone."
            )

    def finish(self) -> Result:
        search, gauge = self.search, Gauge(self.search.worker)
        next_save, next_report = time.monotonic(), search.seconds + _REPORT_SECONDS
        self._deliver()
        with closing(search.steps()) as steps:
            for _ in steps:
                self._deliver()
                if self._must_stop():
                    break
                if self.checkpoint is not None and time.monotonic() >= next_save:
                    self._save(self.checkpoint)
                    next_save = time.monotonic() + _SAVE_SECONDS
                if self.watchers.on_progress is not None and search.seconds >= next_report:
                    before = search.seconds
                    self.watchers.on_progress(
                        gauge.fraction(search.reach, search.schedule.pending()), _distinct(search)
                    )
                    next_report = search.seconds + max(_REPORT_SECONDS, 30 * (search.seconds - before))
            result = _result(search, self.shown)
            if self.checkpoint is not None:
                self._save(self.checkpoint)
        return result

    def _deliver(self) -> None:
        search, limit = self.search, self.limits.solutions
        batch = search.waiting() if limit is None else search.waiting(max(limit - search.taken, 0))
        if self.sink is not None and len(batch):
            numbered = enumerate(batch.tolist(), search.taken + 1)
            batch = batch[: self.sink.take([search.solution(options, number) for number, options in numbered])]
        if len(self.first) == search.taken:
            for options in batch[: max(self.show - len(self.first), 0)].tolist():
                self._keep(options)
        search.take(len(batch))
        if len(self.first) >= self.show:
            search.stop_listing()

    def _keep(self, options: list[int]) -> None:
        self.first.append(options)
        if len(self.first) <= self.show:
            self.shown.append(self.search.solution(options, len(self.first)))
            if self.watchers.on_solution is not None:
                self.watchers.on_solution(self.shown[-1])

    def _must_stop(self) -> bool:
        solutions, seconds, stop = self.limits
        return (
            (solutions is not None and self.search.taken >= solutions)
            or (seconds is not None and self.search.seconds - self.seconds_before >= seconds)
            or (stop is not None and stop.is_set())
        )

    def _save(self, path: Path) -> None:
        self.search.save(path, self.purpose, {"first": self.first, "sink": self.sink and self.sink.state()})


def _distinct(search: Search) -> int:
    """Until the search ends, a lower bound."""
    tally = search.tally
    if search.finished:
        if tally.distinct.denominator != 1:
            raise AssertionError("Burnside's sum is not a whole number")
        return int(tally.distinct)
    so_far = -(-tally.total // search.symmetries) if search.plan.recipe.burnside else math.floor(tally.distinct)
    return max(so_far, search.taken)


def _result(search: Search, shown: list[Solution], reason: str | None = None) -> Result:
    problem, categories = search.translation.problem, search.categories
    distinct = 0 if reason else _distinct(search)
    return Result(
        puzzle=search.puzzle,
        distinct=distinct,
        total=max(search.tally.total, distinct),
        symmetries=search.symmetries,
        complete=bool(reason) or search.finished,
        categories=None if categories is None else {category: categories[category] for category in (1, 2, 3, 4)},
        reason=reason,
        items=problem.items,
        options=problem.options,
        engine="none" if reason else search.plan.recipe.engine,
        nodes=search.tally.nodes,
        seconds=search.seconds,
        solutions=tuple(shown),
    )
