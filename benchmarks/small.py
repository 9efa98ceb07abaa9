"""Many tiny puzzles from a Python loop: every choice of five pentominoes in 5x5."""

import statistics
import time
from itertools import combinations

import polycube

REPEATS = 5


def every_choice() -> tuple[int, float]:
    """The distinct solutions in all, and the seconds."""
    pentominoes, start = polycube.piece_set("pentominoes"), time.perf_counter()
    found = sum(polycube.count(polycube.make_puzzle("5x5", five)) for five in combinations(pentominoes, 5))
    return found, time.perf_counter() - start


if __name__ == "__main__":
    polycube.count("soma")  # loads the kernels
    runs = [every_choice() for _ in range(REPEATS)]
    print(f"792 puzzles, {runs[0][0]} distinct solutions: {runs[0][1]:.3f} s the first time", end=", ")
    print(f"then {statistics.median(seconds for _, seconds in runs[1:]):.3f} s")
