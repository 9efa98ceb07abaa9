"""Just a number. It imports little, since it is called in loops over tiny puzzles."""

from polycube.api.arguments import Conditions, PuzzleLike, SymmetryName, as_conditions, as_puzzle
from polycube.solving import solve


def count(puzzle: PuzzleLike, *, symmetry: SymmetryName = "all", where: Conditions = None) -> int:
    """The number of distinct solutions, or of those that meet the rules or functions in `where`."""
    if not (conditions := as_conditions(where)):
        return solve.count(as_puzzle(puzzle), symmetry=symmetry)
    from polycube.tasks.solve import SolveTask

    task = SolveTask(as_puzzle(puzzle), solve.settings_from(symmetry, "auto", None), show=0, where=conditions)
    return int(task.run().summary()["matching"])
