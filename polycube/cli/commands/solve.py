"""cube solve"""

from pathlib import Path
from typing import Annotated

import typer

from polycube.cli import options
from polycube.cli.options import EngineName, Order
from polycube.disassembly.moves import DEFAULT_POSITIONS, MOST_POSITIONS, Outcome
from polycube.errors import PuzzleError
from polycube.geometry.symmetry import Sameness

_LONG, _BUILDING = "Long searches", "Assembly"


def command(
    source: options.PuzzleArgument,
    pieces: options.Pieces = None,
    without: options.Without = None,
    no_flip: options.NoFlip = False,
    allow_holes: options.AllowHoles = False,
    problem: options.Problem = None,
    symmetry: options.SymmetryOption = Sameness.ALL,
    show: options.Show = 1,
    limit: options.Limit = None,
    time_limit: options.TimeLimit = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.jsonl", help="Write every distinct solution.")
    ] = None,
    as_json: options.Json = False,
    engine: options.EngineOption = EngineName.AUTO,
    threads: options.Threads = None,
    memory: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE", help="For remembered counts, such as 8GB; by default 1.7GB.", rich_help_panel=_LONG
        ),
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save progress here, and resume from it.", rich_help_panel=_LONG)
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.", rich_help_panel=_LONG)
    ] = None,
    buildable: Annotated[
        bool, typer.Option("--buildable", help="Find which solutions slide together.", rich_help_panel=_BUILDING)
    ] = False,
    only: Annotated[
        Outcome | None, typer.Option(help="Print and write only these solutions.", rich_help_panel=_BUILDING)
    ] = None,
    sort: Annotated[
        Order, typer.Option(help="level prints and writes the hardest first.", rich_help_panel=_BUILDING)
    ] = Order.NUMBER,
    position_limit: Annotated[
        int,
        typer.Option(
            min=1,
            max=MOST_POSITIONS,
            metavar="N",
            help="Give up on a solution after N positions.",
            rich_help_panel=_BUILDING,
        ),
    ] = DEFAULT_POSITIONS,
) -> None:
    """Count the solutions of a puzzle and print the first."""
    from polycube.cli.searching import Request, check_box_volume, solve_and_report
    from polycube.cli.wording import parse_memory
    from polycube.files import check_not_source, check_writable
    from polycube.library.loading import load_puzzle
    from polycube.tasks.collect import Building

    puzzle = load_puzzle(
        source, pieces=pieces, without=without, no_flip=no_flip, allow_holes=allow_holes, problem=problem
    )
    if pieces is None and without is None:
        check_box_volume(source, puzzle)
    if output is not None:
        check_writable(output)
        check_not_source(output, source)
        if output.suffix.lower() != ".jsonl":
            raise PuzzleError(f"--output writes JSON Lines: end {output} in .jsonl. For models, use `cube export`.")
        if checkpoint is not None and output.resolve() == checkpoint.resolve():
            raise PuzzleError(f"--output and --checkpoint are both {output}. Give each a file of its own.")
        if checkpoint is not None and sort is Order.LEVEL:
            raise PuzzleError("A file that can be resumed stays in order of number. Leave out --sort or --checkpoint.")
    show = 0 if as_json else show
    building = None
    if buildable or only is not None or sort is Order.LEVEL:
        building = Building(position_limit, only, sort is Order.LEVEL, threads, show, time_limit)
    table_bytes = None if memory is None else parse_memory(memory)
    request = Request(
        puzzle,
        symmetry,
        engine.value,
        threads,
        table_bytes,
        scheduler,
        show,
        limit,
        time_limit,
        output,
        checkpoint,
        building,
        as_json,
    )
    raise typer.Exit(solve_and_report(request))
