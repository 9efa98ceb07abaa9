"""Checks the planner's cost model against this machine.

First it fits each engine's nanoseconds for a node and for a unit of work, beside the model's. Then it halves and
doubles each figure of `planning/costs.py`, and times every plan that this changes beside the plan that is chosen now.
"""

import statistics
import time
from collections.abc import Iterator

import numpy as np
from measuring import describe_machine, pinned_matrix

import polycube
from polycube.cover.engines.registry import AUTO, DLX, FILTER, SWEEP, engine_class
from polycube.cover.jobs import Job
from polycube.cover.plan import Formulation, Recipe
from polycube.cover.planning import costs
from polycube.cover.planning.estimate import estimate
from polycube.cover.planning.planner import choose_plan
from polycube.cover.problem import ExactCover
from polycube.geometry.symmetry import Sameness
from polycube.solving.prepared import Prepared

PUZZLES = ["scott", "6x10", "one-sided-3x30", "2x5x6", "3x4x5", "n-5x5x5", "chessboard", "tetrasticks-without-h"]
SAMPLE_NODES = {DLX: 100_000, FILTER: 1_000_000, SWEEP: 5_000_000}
REPEATS = 3


def node_samples(name: str, problems: list[ExactCover]) -> Iterator[tuple[float, float]]:
    """For each problem that the engine takes, the mean work of a node, and its measured nanoseconds."""
    kind = engine_class(name)
    for problem in (problem for problem in problems if kind.objection(problem) is None):
        engine = kind(problem)
        size = estimate(lambda _: engine, [(0, Job())], 200)  # noqa: B023 (called at once)
        work = (1e9 * size.seconds / size.nodes - kind.node_cost) / kind.work_cost if kind.work_cost else 0.0
        start = time.perf_counter()
        nodes = engine.run([Job()], SAMPLE_NODES[name], listing=False).nodes
        yield work, 1e9 * (time.perf_counter() - start) / nodes


def fit_engines() -> None:
    problems = [pinned_matrix(polycube.load(name)) for name in PUZZLES]
    print("\n| engine | ns a node, model | fitted | ns a unit of work, model | fitted |\n|---|---|---|---|---|")
    for name in SAMPLE_NODES:
        work, nanoseconds = np.array(list(node_samples(name, problems))).T
        # Rows are scaled so that the fit makes relative errors small.
        terms = np.stack([np.ones_like(work), work], axis=1) / nanoseconds[:, None]
        node, unit = np.linalg.lstsq(terms, np.ones_like(work))[0]
        kind = engine_class(name)
        print(f"| `{name}` | {kind.node_cost:g} | {node:.0f} | {kind.work_cost:g} | {unit:.2f} |")


def recipe_for(formulations: list[Formulation]) -> Recipe:
    return choose_plan(formulations, AUTO, counting=True).plan.recipe


def seconds(name: str) -> float:
    return statistics.median(polycube.solve(name, show=0, threads=1).seconds for _ in range(REPEATS))


def vary_thresholds() -> None:
    formulations = {name: Prepared(polycube.load(name), Sameness.ALL).formulations for name in PUZZLES}
    chosen = {name: recipe_for(ways) for name, ways in formulations.items()}
    print("\n| figure | set to | puzzle whose plan changes | time, against the plan now |\n|---|---|---|---|")
    for figure, value in [(figure, value) for figure, value in vars(costs).items() if figure.isupper()]:
        for changed in (type(value)(value / 2), value * 2):
            for name, ways in formulations.items():
                setattr(costs, figure, changed)
                other = seconds(name) if recipe_for(ways) != chosen[name] else None
                setattr(costs, figure, value)
                if other is not None:
                    print(f"| {figure} | {changed:g} | `{name}` | {other / seconds(name):.2f} |")


if __name__ == "__main__":
    print(describe_machine())
    fit_engines()
    vary_thresholds()
