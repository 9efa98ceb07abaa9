"""What `cube solve` prints."""

from typing import TYPE_CHECKING

from rich.text import Text

from polycube.cli import wording
from polycube.cli.console import out
from polycube.formats.text.drawing import styled
from polycube.geometry.solution import Solution
from polycube.solving.hinds.rules import I_STARTS

if TYPE_CHECKING:
    from polycube.solving.result import Result


def print_solution(solution: Solution, remark: str = "") -> None:
    facts = [f"Solution {solution.number}", solution.category and f"category {solution.category}", remark]
    out.print(Text(", ".join(fact for fact in facts if fact), "bold"))
    out.print(styled(solution))
    out.print()


def print_counts(result: "Result", stopped_by: str) -> None:
    name = result.puzzle.name
    if result.reason:
        out.print(Text(f"{name}: no solution.", "bold"), result.reason)
    elif not result.complete:
        found = f"{wording.count(result.distinct, 'distinct solution')}, {wording.count(result.total)} in all"
        out.print(Text(f"{name}: {stopped_by}, so the count is not complete.", "bold"))
        out.print(f"So far: {found}.")
    elif not result.total:
        out.print(Text(f"{name}: no solution.", "bold"), "The search was exhaustive.")
    else:
        symmetries = f"{result.symmetries} symmetries" if result.symmetries > 1 else "no symmetry"
        headline = Text(f"{name}: {wording.count(result.distinct, 'distinct solution')}", "bold")
        out.print(headline + f", {wording.count(result.total)} in all ({symmetries}).")
    if result.categories and result.total:
        out.print("\nHinds's category   I starts at   Solutions")
        for category, count in result.categories.items():
            start = "({},{},{})".format(*I_STARTS[category])
            out.print(f"{category:>16}   {start:>11}   {wording.count(count):>9}")
        out.print()


def print_effort(engine: str, nodes: int, seconds: float) -> None:
    out.print(
        f"Searched {wording.count(nodes, 'node')} in {wording.duration(seconds)} with the {engine} engine.", style="dim"
    )
