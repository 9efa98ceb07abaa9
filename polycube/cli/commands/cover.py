"""cube cover"""

import json
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polycube.cli import options, wording
from polycube.cli.console import Status, out
from polycube.cli.interrupts import interruptibly
from polycube.cli.options import EngineName

if TYPE_CHECKING:
    from polycube.cover.solve import CoverResult


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.dlx", help="A problem in Knuth's text format.")],
    show: options.Show = 1,
    limit: options.Limit = None,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
    engine: options.EngineOption = EngineName.AUTO,
    threads: options.Threads = None,
) -> None:
    """Solve an exact cover problem, with secondary items, bounds and colours."""
    from polycube.cli.reports import print_effort
    from polycube.formats.knuth.reader import read_dlx

    sys.set_int_max_str_digits(0)
    text, stop = read_dlx(file), threading.Event()

    def print_cover(number: int, chosen: tuple[int, ...]) -> None:
        out.print(f"Solution {number}", style="bold")
        out.print("".join(f"{text.option_text(option)}\n" for option in chosen))

    def search() -> "CoverResult":
        from polycube.cover.solve import solve_cover

        return solve_cover(
            text.problem, engine.value, threads, limit, time_limit, stop, 0 if as_json else show, print_cover
        )

    (tally, engine_used, seconds), interrupted = interruptibly(search, stop)
    if as_json:
        facts = {"total": tally.total, "complete": tally.complete, "nodes": tally.nodes, "seconds": round(seconds, 4)}
        print(json.dumps(facts | {"items": text.problem.items, "options": text.problem.options, "engine": engine_used}))
    else:
        found = wording.count(tally.total, "solution")
        out.print(
            f"{file}: {found}." if tally.complete else f"{file}: stopped early, with at least {found}.", style="bold"
        )
        print_effort(engine_used, tally.nodes, seconds)
    if tally.complete:
        raise typer.Exit(Status.DONE if tally.total else Status.FAILED)
    if tally.total != limit:
        raise typer.Exit(Status.INTERRUPTED if interrupted else Status.TIME_LIMIT)
