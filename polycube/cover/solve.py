"""Solving a bare exact cover problem."""

import threading
from collections.abc import Callable, Generator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from polycube.clock import search_clock
from polycube.cover.jobs import Job, Tally
from polycube.cover.planning.plan import Formulation
from polycube.cover.planning.planner import choose_plan
from polycube.cover.problem import ExactCover
from polycube.cover.running.schedule import Schedule, all_cores, local_crew
from polycube.cover.running.worker import TaskResult, Worker, default_memory
from polycube.cover.symmetry.split import Group

Cover = tuple[int, ...]  # option numbers, ascending


class CoverResult(NamedTuple):
    tally: Tally
    engine: str
    seconds: float


def solve_cover(
    problem: ExactCover,
    engine: str = "auto",
    threads: int | None = None,
    limit: int | None = None,
    time_limit: float | None = None,
    stop: threading.Event | None = None,
    show: int = 0,
    on_cover: Callable[[int, Cover], None] = lambda number, cover: None,
) -> CoverResult:
    """Count the solutions, passing the first `show` to `on_cover` as they are found."""
    start, tally, shown = search_clock(), Tally(), 0
    show = min(show, limit or show)
    worker, schedule = _prepare(problem, engine, listing=show > 0)
    with local_crew(worker, threads or all_cores()) as crew:
        for outcome in schedule.outcomes(crew):
            if outcome is not None:
                tally += outcome.tally
                for cover in _covers(outcome)[: show - shown]:
                    shown += 1
                    on_cover(shown, cover)
                schedule.listing = shown < show
            late = time_limit is not None and search_clock() - start >= time_limit
            if late or (stop is not None and stop.is_set()) or (limit is not None and tally.total >= limit):
                break
    total = min(tally.total, limit or tally.total)
    tally = Tally(total, Fraction(total), tally.nodes, schedule.finished and total == tally.total)
    return CoverResult(tally, worker.plan.recipe.engine, search_clock() - start)


def count_covers(problem: ExactCover, *, engine: str = "auto", threads: int | None = None) -> Tally:
    return solve_cover(problem, engine, threads).tally


def covers(problem: ExactCover, *, engine: str = "auto", threads: int | None = None) -> Generator[Cover, None, None]:
    """Each solution, lazily, in an order that is the same at any thread count."""
    worker, schedule = _prepare(problem, engine, listing=True)
    with local_crew(worker, threads or all_cores()) as crew:
        for outcome in schedule.outcomes(crew):
            yield from [] if outcome is None else _covers(outcome)


def _prepare(problem: ExactCover, engine: str, listing: bool) -> tuple[Worker, Schedule]:
    # With no geometry to go by, the line is the run of exact items at the front.
    line = int(np.argmin(np.append(problem.exact, False)))
    formulation = Formulation(replace(problem, line=line), Group.trivial(problem))
    plan = choose_plan([formulation], engine, counting=False).plan
    return Worker(plan, default_memory()), Schedule([(part, [Job()]) for part in range(len(plan.parts))], listing)


def _covers(outcome: TaskResult) -> list[Cover]:
    return [tuple(option for option in row if option >= 0) for row in np.sort(outcome.rows).tolist()]
