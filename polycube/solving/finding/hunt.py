"""Sharing effort between the ways to find one solution, or to prove that there is none."""

from collections.abc import Callable, Generator

from polycube.geometry.puzzle import Puzzle
from polycube.solving.finding.steps import HuntStep, Planned
from polycube.solving.restart_hunt import FirstSolutions

__all__ = ["HuntStep", "Planned", "hunt"]


def hunt(
    puzzle: Puzzle, planned: Callable[[], Planned], *, threads: int, listing: bool, auto: bool
) -> Generator[HuntStep, None, None]:
    """The same steps on every run and at any thread count. It ends when the ordered search should take over."""
    ordered = planned()
    if not listing:
        return
    first = FirstSolutions(ordered.translation, ordered.formulation, ordered.plan)
    for nodes, options in first.hunt(ordered.nodes, threads):
        if options is not None:
            first.add(options)
        yield HuntStep(nodes, None if options is None else ordered.translation.placements(options))
