"""One solution or a proof of none: polycube beside HiGHS, CaDiCaL and CP-SAT.

    python benchmarks/tilings.py                      the quick cases, with 10 s for each solver
    python benchmarks/tilings.py --slow --no-peers    the slow ones, with a minute each
    python benchmarks/tilings.py --folder FOLDER      the puzzles of FOLDER/expected.tsv

Each run has a process of its own. Imports are not timed; listing the placements and building the model are.
"""

import argparse
import multiprocessing
import time
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from tiling_cases import CASES, TilingCase, cases_in
from tiling_peers import PEERS

from polycube import PuzzleError, solve
from polycube.solving.translate import translate

OURS = "polycube"


def answer(case: TilingCase, solver: str, threads: int, pipe: Connection) -> None:
    """Says when it starts, and then sends whether there is a solution, and the seconds."""
    puzzle = case.build()
    if solver == OURS:
        pipe.send(None)
        result = solve(puzzle, limit=1, threads=threads)
        pipe.send((result.distinct > 0, result.seconds))
        return
    run, module = PEERS[solver]
    import_module(module)
    pipe.send(None)
    start = time.perf_counter()
    try:
        pipe.send((run(translate(puzzle).problem), time.perf_counter() - start))
    except PuzzleError:  # too many placements to list
        pipe.send((None, 0.0))


def timed(case: TilingCase, solver: str, threads: int, limit: float) -> float | None:
    """None if there was no answer within the limit."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=answer, args=(case, solver, threads, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        solvable, seconds = ours.recv() if ours.poll(limit) else (None, 0.0)
    finally:
        process.kill()
        process.join()
    if solvable is not None and solvable != case.solvable:
        raise SystemExit(f"{solver} is wrong about {case.name}.")
    return None if solvable is None else seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--slow", action="store_true")
    parser.add_argument("--only", default="", help="only cases whose name contains this")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--time-limit", type=float)
    parser.add_argument(
        "--unit", type=float, help="seconds in one unit of time: adds the target, and whether it is met"
    )
    args = parser.parse_args()
    limit, solvers = args.time_limit or (60 if args.slow else 10), [OURS, *([] if args.no_peers else PEERS)]
    cases = cases_in(args.folder) if args.folder else CASES
    headings = ["case", *solvers, *(["target", "met"] if args.unit else [])]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for case in (case for case in cases if case.slow == args.slow and args.only in case.name):
        if not args.slow:
            timed(case, OURS, args.threads, limit)  # compiles any kernel that it needs
        ours, *theirs = times = [timed(case, solver, args.threads, limit) for solver in solvers]
        cells = [case.name, *(f"over {limit:g}" if seconds is None else f"{seconds:.2f}" for seconds in times)]
        if args.unit:
            best = min((seconds for seconds in theirs if seconds is not None), default=float("inf"))
            target = limit if args.slow else min(10 * args.unit, max(2 * best, args.unit))
            cells += [f"{target:.2f}", "yes" if ours is not None and ours <= target else "NO"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
