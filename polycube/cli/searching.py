"""Running `cube solve`: the search, its files, its report and its exit status."""

import json
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from polycube.cli import reports
from polycube.cli.console import Status, out, say
from polycube.cli.interrupts import interruptibly
from polycube.cli.progress_bar import ProgressBar
from polycube.errors import PuzzleError
from polycube.formats.puzzle.boxes import looks_like_box
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.geometry.symmetry import Sameness
from polycube.tasks.collect import Building, Collector

if TYPE_CHECKING:
    from polycube.solving.result import Result


class Request(NamedTuple):
    puzzle: Puzzle
    symmetry: Sameness
    engine: str
    threads: int | None
    memory: int | None
    scheduler: str | None
    show: int
    limit: int | None
    time_limit: float | None
    output: Path | None
    checkpoint: Path | None
    building: Building | None
    as_json: bool


def check_box_volume(source: str, puzzle: Puzzle) -> None:
    """A bare box that the default pieces cannot fill is a slip of the keys, not a puzzle with no solution."""
    cells, volume = len(puzzle.board.cells), sum(len(piece.cells) for piece in puzzle.pieces)
    if looks_like_box(source) and not len(puzzle.board.required) <= volume <= cells:
        cure = "--allow-holes" if cells > volume else "--pieces pentominoes:0-1"
        raise PuzzleError(
            f"The box {source} has {cells:,} cells, but the 12 pentominoes have {volume}. "
            f"Try 3x4x5 or 6x10, other --pieces, or {cure}."
        )


def solve_and_report(request: Request) -> Status:
    sys.set_int_max_str_digits(0)  # counts are exact at any length
    puzzle, output, building = request.puzzle, request.output, request.building
    out.outlives_reader = output is not None
    stop, bar = threading.Event(), ProgressBar()
    collector = Collector(puzzle, request.symmetry, output, request.checkpoint is not None, building, stop)
    try:
        result, interrupted = interruptibly(lambda: _search(request, collector, bar), stop, collector.abandon)
        bar.clear()
        summary = result.summary()
        if building is not None:
            summary |= collector.census.fields() | ({"only": building.only} if building.only else {})
            summary["complete"] = result.complete and not collector.census.gave_up
        if interrupted and not result.complete and not request.checkpoint and output is not None and output.exists():
            say(f"{output} was left as it was. With --checkpoint, a search that is interrupted keeps its solutions.")
        else:
            collector.finish(summary)
    finally:
        bar.clear()
        collector.abandon()

    status = _status(result, request, interrupted)
    if request.as_json:
        print(json.dumps(summary))
    else:
        _print_report(result, status, collector)
    if not result.complete and request.checkpoint is not None:
        advice = "Raise or drop --limit" if status is Status.DONE else "Run the same command"
        say(f"Progress is saved in {request.checkpoint}. {advice} to go on.")
    return status


def _search(request: Request, collector: Collector, bar: ProgressBar) -> "Result":
    from polycube.solving.driver import Limits, Watchers, run
    from polycube.solving.search import Settings

    def print_solution(solution: Solution) -> None:
        bar.clear()
        reports.print_solution(solution)

    if request.building is not None:
        from polycube.disassembly.verdicts import require_solid

        require_solid(request.puzzle)
    settings = Settings(request.symmetry, request.engine, request.threads, request.memory, request.scheduler)
    limits = Limits(request.limit, request.time_limit, collector.stop)
    sink = collector if request.output or request.building else None
    show = 0 if request.building else request.show
    return run(request.puzzle, settings, limits, show, sink, request.checkpoint, Watchers(print_solution, bar.update))


def _status(result: "Result", request: Request, interrupted: bool) -> Status:
    if result.complete:
        return Status.DONE if result.total else Status.FAILED
    if request.limit is not None and result.distinct >= request.limit:
        return Status.DONE
    return Status.INTERRUPTED if interrupted else Status.TIME_LIMIT


def _print_report(result: "Result", status: Status, collector: Collector) -> None:
    for solution, _, verdict in collector.best:
        reports.print_solution(solution, verdict)
    causes = {Status.INTERRUPTED: "interrupted", Status.TIME_LIMIT: "stopped by --time-limit"}
    reports.print_counts(result, causes.get(status, "stopped by --limit"))
    if status is Status.FAILED:
        from polycube.solving.impossibility.proofs import likely_cure

        if cure := likely_cure(result.puzzle):
            out.print(cure)
    if collector.building is not None and result.total:
        out.print("\n".join(collector.census.lines()))
    if not result.reason:
        reports.print_effort(result.engine, result.nodes, result.seconds)
