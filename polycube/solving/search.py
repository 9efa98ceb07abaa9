"""One search of a puzzle, from its start or from a checkpoint, as a stream that can be paused at any step."""

import hashlib
import json
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polycube.clock import search_clock
from polycube.cover.jobs import Job, Tally
from polycube.cover.planning.plan import Plan, follow
from polycube.cover.planning.planner import choose_plan
from polycube.cover.running import checkpoint
from polycube.cover.running.schedule import Pending, Pool, Schedule, all_cores, local_crew
from polycube.cover.running.worker import TaskResult, Worker, default_memory
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.geometry.symmetry import Sameness
from polycube.solving.formulations import formulations
from polycube.solving.hinds import rules as hinds
from polycube.solving.restart_hunt import FirstSolutions
from polycube.solving.translate import translate

_BATCH = 256


@dataclass(frozen=True)
class Settings:
    symmetry: Sameness = Sameness.ALL
    engine: str = "auto"
    threads: int | None = None
    memory: int | None = None
    scheduler: str | None = None


class Search:
    """With `every`, each class is listed and counts once it is taken. Otherwise listing ends with `stop_listing`."""

    def __init__(self, puzzle: Puzzle, settings: Settings, every: bool) -> None:
        self.puzzle, self.settings = puzzle, settings
        self.translation = translate(puzzle)
        self.formulations = formulations(self.translation, settings.symmetry)
        self.categories: Counter[int] | None = Counter() if hinds.applies(puzzle) else None
        self.every = every or self.translation.has_gaps or self.categories is not None
        self.tally = Tally()
        self.reach = 0.0
        self.taken = 0
        self._hold([], [])
        self._hunt_nodes = 0.0
        self._categories_of = np.array(self._option_categories(), np.int64)
        self._earlier_seconds, self._started = 0.0, search_clock()

    @property
    def symmetries(self) -> int:
        formulation = self.formulations[0]
        return len(formulation.mirror.group if formulation.mirror else formulation.group)

    @property
    def finished(self) -> bool:
        return self.schedule.finished and not len(self._orbits)

    @property
    def seconds(self) -> float:
        """Planning and searching, in this run and those that it resumes."""
        return self._earlier_seconds + search_clock() - self._started

    def begin(self) -> None:
        choice = choose_plan(self.formulations, self.settings.engine, counting=not self.every)
        self._hunt_nodes = choice.estimate.nodes if choice.estimate.whole else float("inf")
        self._adopt(choice.plan, [(part, [Job()]) for part in range(len(choice.plan.parts))], listing=True)

    def stop_listing(self) -> None:
        if not self.every:
            self.schedule.listing = False
            self._hold([], [])

    def steps(self, hunt: bool = True) -> Generator[None, None, None]:
        """Search. After each step the caller may `take` solutions, `save`, or stop."""
        threads = self.settings.threads or all_cores()
        yield from self._while_waiting()
        if hunt and self.schedule.listing:
            for nodes, options in self._first.hunt(self._hunt_nodes, threads):
                self.tally += Tally(nodes=nodes)
                if options is not None:
                    self._hold([options], [self._first.add(options)])
                yield
                yield from self._while_waiting()
                if not self.schedule.listing:
                    break
        self._hunt_nodes = 0.0
        with self._crew(threads) as crew:
            for outcome in self.schedule.outcomes(crew):
                if outcome is not None:
                    self._absorb(outcome)
                yield
                yield from self._while_waiting()

    def waiting(self, most: int = _BATCH) -> np.ndarray:
        """The next few solutions in order, as rows of options. The first has the number `taken` + 1."""
        return self._rows[: min(most, _BATCH)]

    def take(self, count: int) -> None:
        """Be done with the first of those waiting."""
        if not count:
            return
        self.taken += count
        if self.every:
            self.tally += Tally(int(self._orbits[:count].sum()), Fraction(count))
        if self.categories is not None:
            self.categories.update(self._categories_of[self._rows[:count]].max(axis=1).tolist())
        self._hold(self._rows[count:], self._orbits[count:])

    def solution(self, options: list[int], number: int) -> Solution:
        solution = self.translation.solution(options, number)
        if self.categories is None:
            return solution
        if self.settings.symmetry is Sameness.ALL:
            return hinds.canonical(solution)
        return replace(solution, category=int(self._categories_of[options].max()))

    def save(self, path: Path, purpose: str, notes: dict[str, Any]) -> None:
        state = {
            "caller": notes,
            "waiting": [self._rows.tolist(), self._orbits.tolist()],
            "taken": self.taken,
            "every": self.every,
            "listing": self.schedule.listing,
            "categories": list((self.categories or {}).items()),
            "from_restarts": self._first.found,
            "hunt_nodes": min(self._hunt_nodes, 1e300),
            "reach": self.reach,
            "seconds": self.seconds,
        }
        pending, plan = self.schedule.pending(), self.plan
        checkpoint.save(
            path, checkpoint.Checkpoint(self._question(purpose), plan.recipe, plan.digest, pending, self.tally, state)
        )

    def resume(self, path: Path, purpose: str) -> dict[str, Any]:
        """In place of `begin`. Returns the notes that were saved."""
        saved = checkpoint.load(path, self._question(purpose))
        if self.settings.engine not in ("auto", saved.recipe.engine):
            raise checkpoint.refusal(path, f"was saved by the {saved.recipe.engine} engine, not {self.settings.engine}")
        plan, state = follow(saved.recipe, self.formulations[saved.recipe.formulation]), saved.notes
        if plan.digest != saved.plan_digest:
            raise checkpoint.refusal(path, "holds a search that this version cannot rebuild")
        if self.every and not state["every"]:
            raise checkpoint.refusal(path, "was saved by a count with no --limit")
        self.every = state["every"]
        self._adopt(plan, saved.pending, state["listing"])
        self.tally, self.reach, self.taken = saved.tally, state["reach"], state["taken"]
        self._hold(*state["waiting"])
        self._hunt_nodes, self._earlier_seconds = state["hunt_nodes"], state["seconds"]
        for options in state["from_restarts"]:
            self._first.add(options)
        if self.categories is not None:
            self.categories.update(dict(state["categories"]))
        return state["caller"]

    def _adopt(self, plan: Plan, pending: Pending, listing: bool) -> None:
        self.plan, self.schedule = plan, Schedule(pending, listing)
        self.worker = Worker(plan, self.settings.memory or default_memory())
        self._first = FirstSolutions(self.translation, self.formulations[plan.recipe.formulation], plan)

    def _hold(self, rows: ArrayLike, orbits: ArrayLike) -> None:
        """Set the solutions that wait to be taken, with the size of each one's class."""
        self._rows, self._orbits = np.asarray(rows, np.int64), np.asarray(orbits, np.int64)

    def _while_waiting(self) -> Iterator[None]:
        while len(self._orbits):
            yield

    def _absorb(self, outcome: TaskResult) -> None:
        self.reach = min(self.reach + outcome.reach, 1e300)
        self.tally += Tally(nodes=outcome.tally.nodes) if self.every else outcome.tally
        if not self.schedule.listing:
            return
        rows, orbits = outcome.rows, outcome.orbits
        if self.translation.has_gaps or self._first.found:
            kept = [self._first.is_new(options) for options in rows.tolist()]
            rows, orbits = rows[kept], orbits[kept]
        self._hold(rows, orbits)

    def _crew(self, threads: int) -> AbstractContextManager[Pool]:
        if self.settings.scheduler is None:
            return local_crew(self.worker, threads)
        from polycube.cover.running.cluster import cluster_crew

        return cluster_crew(self.plan, self.settings.memory or default_memory(), self.settings.scheduler)

    def _option_categories(self) -> list[int]:
        """Hinds's category for each option that places the I, and 0 for the rest and for a row's padding."""
        if self.categories is None:
            return []
        translation = self.translation
        categories = [0] * (translation.problem.options + 1)
        for fits, first in zip(translation.fits, translation.first_options.tolist(), strict=False):
            for row in range(len(fits.rows) if fits.pose.name == "I" else 0):
                categories[first + row] = hinds.category_of_i(
                    self.puzzle.board, fits.placement(row, self.puzzle.board.cells)
                )
        return categories

    def _question(self, purpose: str) -> dict[str, str]:
        puzzle = self.puzzle
        pieces = [(piece.name, piece.cells, piece.colours, piece.gaps, piece.groups) for piece in puzzle.pieces]
        facts = [puzzle.board.cells, sorted(puzzle.board.colours.items()), pieces, puzzle.placed, puzzle.max_holes]
        digest = hashlib.sha256(json.dumps([*facts, self.translation.problem.digest]).encode()).hexdigest()
        return {
            "puzzle": digest,
            "--symmetry": self.settings.symmetry.value,
            "choice of --output or --buildable": purpose,
        }
