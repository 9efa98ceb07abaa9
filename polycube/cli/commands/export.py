from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from polycube.cli import choosing, options
from polycube.cli.console import err, out
from polycube.disassembly.moves import DEFAULT_POSITIONS
from polycube.geometry.symmetry import Sameness
from polycube.viewer.export.settings import ExportSettings, Layout, PaperSize, parse_bed, parse_numbers, parse_pixels


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel)


def _printing(text: str, metavar: str = "MM") -> Any:
    return _option("Printing (.stl, .3mf)", text, metavar=metavar)


def command(
    name: choosing.SourceArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The suffix is the format: .stl .3mf .glb .png .gif .svg .pdf .txt .html .toml .dlx .xmpuzzle",
        ),
    ],
    layout: Annotated[
        Layout,
        typer.Option(
            "--layout",
            metavar="LAYOUT",
            help="assembled or exploded; plate, ready to print; pieces, a file for each; both, in pictures.",
        ),
    ] = Layout.ASSEMBLED,
    solution: Annotated[
        str | None, _option(choosing.PANEL, "From 1. Several, as in 1-12 or 1,5,9, make a sheet.", metavar="N")
    ] = None,
    category: choosing.Category = None,
    buildable: choosing.Buildable = False,
    sort: choosing.Sort = options.Order.NUMBER,
    saved: choosing.Saved = False,
    position_limit: choosing.PositionLimit = DEFAULT_POSITIONS,
    cube_size: Annotated[
        float | None, _printing("A cell's side, 12; or a stick's length, 20. On paper, that of your own pieces.")
    ] = None,
    clearance: Annotated[float | None, _printing("The whole gap between neighbouring pieces, 0.3.")] = None,
    bevel: Annotated[float | None, _printing("How much is cut off each edge; a twentieth of a cube.")] = None,
    bed: Annotated[str | None, _printing("The printer's bed, 220x220.", "WxD")] = None,
    tray: Annotated[bool, _option("Printing (.stl, .3mf)", "Add a tray or box that fits the board.", "--tray")] = False,
    size: Annotated[str | None, _option("Pictures", "In pixels; on a sheet, of each tile.", metavar="WxH")] = None,
    no_letters: Annotated[bool, _option("Pictures", "Leave the names off the pieces.", "--no-letters")] = False,
    assembly: Annotated[
        bool, _option("Pictures", "Show how it goes together: a .gif, or a .png step sheet.", "--assembly")
    ] = False,
    from_above: Annotated[
        bool, _option("Pictures", "Put the pieces in from above, as into an open box.", "--from-above")
    ] = False,
    unsolved: Annotated[
        bool, _option("Pictures", "Show the board and the pieces, and no solution.", "--unsolved")
    ] = False,
    paper: Annotated[PaperSize, _option("Pictures", "The paper of a .pdf.")] = PaperSize.A4,
    pieces: options.Pieces = None,
    without: options.Without = None,
    no_flip: options.NoFlip = False,
    allow_holes: options.AllowHoles = False,
    problem: options.Problem = None,
    symmetry: options.SymmetryOption = Sameness.ALL,
    threads: options.Threads = None,
) -> None:
    """Write a model to print, a picture, a web page or a puzzle file."""
    from polycube.files import check_not_source
    from polycube.tasks.selection import Selection
    from polycube.viewer.export.writing import export

    check_not_source(output, name)
    settings = ExportSettings(
        layout,
        cube_size,
        clearance,
        bevel,
        bed=None if bed is None else parse_bed(bed),
        tray=tray,
        pixels=None if size is None else parse_pixels(size),
        lettered=not no_letters,
        assembly=assembly,
        positions=position_limit,
        from_above=from_above,
        unsolved=unsolved,
        paper=paper,
    )
    numbers = None if solution is None else parse_numbers(solution)
    wanted = Selection(category, buildable, sort is options.Order.LEVEL, position_limit)
    changes = {"pieces": pieces, "without": without, "no_flip": no_flip, "allow_holes": allow_holes}
    source = choosing.open_source(name, saved, problem, symmetry, threads, **changes)
    with choosing.failing_without_solution(), err.status("Working...") if err.is_terminal else nullcontext():
        written = export(source, output, settings, numbers, wanted)
    for path in written:
        out.print(f"Wrote {path}")
