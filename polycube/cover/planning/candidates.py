"""The ways in which a problem could be searched, and a race between them by probes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from polycube.clock import starting_up
from polycube.cover.engines.base import Engine
from polycube.cover.engines.registry import engine_class
from polycube.cover.jobs import Job
from polycube.cover.plan import Formulation, Plan, Recipe
from polycube.cover.planning.estimate import Estimate, affordable_population, estimate
from polycube.cover.problem import ExactCover
from polycube.cover.symmetry.split import pinned
from polycube.cover.worker import Worker
from polycube.errors import PuzzleError

_FIRST_POPULATION = {"dlx": 16, "filter": 16, "sweep": 48}  # a sweep's subtrees vary more
_NARROW, _NARROW_SHARE = 16, 0.22  # how far an option reaches ahead on average: in items, and of the whole line
_FLAT = 64  # options that start at an item, on average
_DOUBT = 4.0  # probes of a wide sweep miss its rare, huge subtrees
_SECONDS_PER_SAMPLE = 1e-4
_CONTENDS = 3.0  # times the leader's time
_SHARE_FOR_PROBES, _MOST_PROBE_SECONDS = 0.1, 0.6


class Prospect(IntEnum):
    """A sweep usually wins across a narrow flat board, and the filter engine elsewhere."""

    NARROW_SWEEP = 0
    GENERAL = 1
    WIDE_SWEEP = 2


@dataclass
class Candidate:
    """`size` is the mean of all the probes so far, each weighted by its population."""

    recipe: Recipe
    problem: ExactCover
    engine_of: Callable[[int], Engine]
    parts: int = 1
    scale: float = 1.0
    doubt: float = 1.0
    size: Estimate = Estimate(0, 0, 0, True)  # noqa: RUF009 (a tuple)
    samples: int = 0

    @classmethod
    def unsplit(cls, recipe: Recipe, formulation: Formulation) -> "Candidate":
        """One pinned problem is cheaper to prepare than all the parts of a plan, and about as large."""
        problem, scale = pinned(formulation.arranged(recipe.order, recipe.dropped))
        engine = engine_class(recipe.engine)(problem)
        with starting_up():  # the first call loads the kernel
            engine.peek(Job())
        return cls(
            recipe,
            problem,
            lambda _: engine,
            scale=scale,
            doubt=_DOUBT if promise(recipe, formulation) is Prospect.WIDE_SWEEP else 1.0,
        ).probe()

    @classmethod
    def planned(cls, plan: Plan, problem: ExactCover) -> "Candidate":
        return cls(plan.recipe, problem, Worker(plan, 0).engine, plan.listed).probe()

    @property
    def seconds(self) -> float:
        return self.size.seconds * self.doubt

    def probe(self) -> "Candidate":
        """Double the samples."""
        population = self.samples or _FIRST_POPULATION[self.recipe.engine]
        roots = [(part, Job()) for part in range(self.parts)]
        *figures, whole = estimate(self.engine_of, roots, affordable_population(self.problem, population), self.samples)
        share = 0.5 if self.samples else 1.0
        nodes, solutions, seconds = (
            (1 - share) * old + share * self.scale * new for old, new in zip(self.size, figures, strict=False)
        )
        self.size = Estimate(nodes, solutions, seconds, whole and self.size.whole)
        self.samples += population
        return self


def race(field: list[Candidate]) -> list[Candidate]:
    """Fastest first. The close ones get more probes, for as long as those cost little beside the search."""
    spent = 0.0
    while True:
        field = sorted(field, key=lambda candidate: candidate.seconds)
        best = field[0].seconds
        close = [candidate for candidate in field if candidate.seconds < _CONTENDS * best]
        spent += sum(_SECONDS_PER_SAMPLE * one.samples * max(one.problem.depth / 12, 1) for one in close)
        if len(close) < 2 or spent > min(_SHARE_FOR_PROBES * best, _MOST_PROBE_SECONDS):
            return field
        for candidate in close:
            candidate.probe()


def recipes(formulations: Sequence[Formulation], engine: str) -> list[Recipe]:
    """Each engine and fill order that can take the problem, the most promising first. Sweeps stand for memos."""
    found, objection = [], None
    general = [index for index, formulation in enumerate(formulations) if not formulation.for_sweeps]
    for index, formulation in enumerate(formulations):
        if engine in ("auto", "sweep", "memo"):
            orders, objection = _sweep_orders(formulation, engine != "auto")
            found += [Recipe("sweep", index, order) for order in orders]
        if engine in ("auto", "filter") and index in general:
            objection = engine_class("filter").objection(formulation.problem)
            found += [] if objection else [Recipe("filter", index)]
    if found:
        return sorted(found, key=lambda recipe: promise(recipe, formulations[recipe.formulation]))
    if engine in ("auto", "dlx"):
        return [Recipe("dlx", index) for index in general]
    raise PuzzleError(f"The {engine} engine cannot take this problem: {objection}. Use --engine auto or dlx.")


def promise(recipe: Recipe, formulation: Formulation) -> Prospect:
    if recipe.engine != "sweep":
        return Prospect.GENERAL
    problem = formulation.problem
    span = problem.spans(formulation.orders[recipe.order] if recipe.order >= 0 else None)[1]
    narrow = span.sum() <= min(_NARROW, _NARROW_SHARE * problem.line) * problem.options
    return Prospect.NARROW_SWEEP if narrow and len(span) <= _FLAT * problem.line else Prospect.WIDE_SWEEP


def _sweep_orders(formulation: Formulation, insist: bool) -> tuple[list[int], str | None]:
    """The fill orders that keep the options about as short as they can be, or why there are none."""
    problem = formulation.problem
    orders = dict(enumerate(formulation.orders)) or {-1: np.arange(problem.items)}
    spans = {index: int(problem.spans(order)[1].sum()) for index, order in orders.items()}
    ranked = sorted(spans, key=spans.__getitem__)
    # In a compact solid the frontier is most of the board, and a sweep always loses.
    if not insist and 3 * spans[ranked[0]] > problem.line * problem.options:
        return [], None
    usable: list[int] = []
    objection = None
    for index in ranked:
        if usable and (len(usable) == 4 or spans[index] > 1.15 * spans[usable[0]]):
            break
        if not (objection := engine_class("sweep").objection(problem.with_items(orders[index]))):
            usable.append(index)
    return usable, objection
