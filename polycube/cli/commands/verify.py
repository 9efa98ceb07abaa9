"""cube verify"""

from pathlib import Path
from typing import Annotated

import typer

from polycube.cli.console import Status
from polycube.cli.options import AllowHoles, Json, NoFlip, Pieces, Problem, SymmetryOption, Threads, Without
from polycube.errors import PuzzleError
from polycube.geometry.symmetry import Sameness


def command(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[PUZZLE|SOLUTIONS]",
            help="A name from `cube list`, a puzzle file with a known count, a .jsonl file or an .xmpuzzle. "
            "By default, 3x4x5.",
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Recompute every quick puzzle of the catalogue.")] = False,
    saved: Annotated[
        bool, typer.Option("--saved", help="Check an .xmpuzzle's saved assemblies, as is done anyway.")
    ] = False,
    pieces: Pieces = None,
    without: Without = None,
    no_flip: NoFlip = False,
    allow_holes: AllowHoles = False,
    problem: Problem = None,
    symmetry: SymmetryOption = Sameness.ALL,
    engine: Annotated[str, typer.Option("--engine", metavar="NAME", help="The search to use, as for solve.")] = "auto",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Recompute a known count and compare, or check a file of solutions."""
    import json

    from polycube.cli.verifying import Verifier
    from polycube.formats.puzzle.reader import UNCHANGED, Changes

    if everything and source is not None:
        raise PuzzleError(f"--all checks the whole catalogue. Leave out either --all or {source}.")
    source = "3x4x5" if source is None else source
    suffix = Path(source).suffix.lower()
    if (saved or problem) and suffix != ".xmpuzzle":
        raise PuzzleError("--saved and --problem apply to an .xmpuzzle file. Leave them out.")
    changes = Changes(pieces, without, no_flip, allow_holes)
    if (everything or suffix in (".jsonl", ".xmpuzzle")) and (changes != UNCHANGED or symmetry is not Sameness.ALL):
        raise PuzzleError("What is stored is checked under its own rules. Leave out the options that change them.")
    verifier = Verifier(engine, threads, quiet=as_json)
    if everything:
        report = verifier.catalogue()
    elif suffix == ".jsonl":
        report = verifier.solutions_file(Path(source))
    elif suffix == ".xmpuzzle":
        report = verifier.assemblies(Path(source), problem)
    else:
        report = verifier.known_count(source, changes, symmetry)
    if as_json:
        print(json.dumps(report))
    raise typer.Exit(Status.DONE if report["ok"] else Status.FAILED)
