"""Hexiamonds and the Kanoodle pyramid beside xcover, on one thread. Name catalogue puzzles to run those instead.

xcover is given the matrix with one piece pinned, as its users break symmetry by hand.
"""

import sys

from measuring import describe_machine, in_turns, pinned_matrix
from peers import xcover

import polycube
from polycube.cover.solve import solve_cover
from polycube.library import catalogue

PUZZLES = ["hexiamonds-6x6", "hexiamonds-4x9", "hexiamonds-snowflake", "kanoodle-pyramid"]
REPEATS = 5


def main() -> None:
    print(describe_machine(), "", "| puzzle | distinct | polycube, s | xcover, s | ratio |", "|---" * 5 + "|", sep="\n")
    for name in sys.argv[1:] or PUZZLES:
        puzzle, known = polycube.load(name), catalogue.read_entry(catalogue.paths()[name]).distinct
        (ours,) = in_turns(puzzle, [("auto", 1)], REPEATS)
        matrix = pinned_matrix(puzzle)
        theirs = xcover(matrix)
        if ours.distinct != known or theirs.solutions != solve_cover(matrix, threads=1).tally.total:
            sys.exit(f"{name}: the counts disagree")
        ratio = theirs.seconds / ours.seconds
        print(f"| `{name}` | {known} | {ours.seconds:.3g} | {theirs.seconds:.3g} | {ratio:.0f}x |", flush=True)


if __name__ == "__main__":
    main()
