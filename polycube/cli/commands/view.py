from typing import Annotated

import typer

from polycube.cli import choosing, options
from polycube.cli.console import Status, say
from polycube.disassembly.moves import DEFAULT_POSITIONS
from polycube.geometry.symmetry import Sameness


def command(
    name: choosing.SourceArgument,
    solution: Annotated[
        int, typer.Option(min=1, metavar="N", help="Open on the Nth.", rich_help_panel=choosing.PANEL)
    ] = 1,
    category: choosing.Category = None,
    buildable: choosing.Buildable = False,
    sort: choosing.Sort = options.Order.NUMBER,
    saved: choosing.Saved = False,
    position_limit: choosing.PositionLimit = DEFAULT_POSITIONS,
    assembly: Annotated[bool, typer.Option("--assembly", help="Start by playing the assembly.")] = False,
    pieces: options.Pieces = None,
    without: options.Without = None,
    no_flip: options.NoFlip = False,
    allow_holes: options.AllowHoles = False,
    problem: options.Problem = None,
    symmetry: options.SymmetryOption = Sameness.ALL,
    threads: options.Threads = None,
) -> None:
    """Turn solutions in a 3D window, and look inside them."""
    changes = {"pieces": pieces, "without": without, "no_flip": no_flip, "allow_holes": allow_holes}
    source = choosing.open_source(name, saved, problem, symmetry, threads, **changes)

    from polycube.viewer.render.opengl_probe import check_early

    check_early()

    from polycube.tasks.selection import Selection
    from polycube.viewer.browse.browser import browse

    wanted = Selection(category, buildable, sort is options.Order.LEVEL, position_limit)
    with choosing.failing_without_solution():
        if not browse(source, start=solution, wanted=wanted, assemble=assembly):
            say("The window was closed before the search found a solution to show.")
            raise typer.Exit(Status.INTERRUPTED)
