"""The caption that every kind of picture shares."""

from polycube.geometry.solution import Solution


def title_of(solution: Solution, count: str = "") -> str:
    """Such as "Solution 17 of 3940, category 1"."""
    if solution.number is None:
        return solution.puzzle.name
    category = f", category {solution.category}" if solution.category else ""
    return f"Solution {solution.number} {count}".strip() + category
