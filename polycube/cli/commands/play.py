"""`cube play`: solve a puzzle by hand, lay pieces out freely, or draw a board."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polycube.cli import options
from polycube.errors import PuzzleError
from polycube.files import check_writable
from polycube.geometry.symmetry import Sameness

if TYPE_CHECKING:
    from polycube.geometry.puzzle import Puzzle

_DEFAULT = "6x10"


def command(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[PUZZLE|SAVE]",
            help=f"A box, a name from `cube list`, a puzzle file or a saved position (.json). Default: {_DEFAULT}.",
        ),
    ] = None,
    freeform: Annotated[
        bool, typer.Option("--freeform", help="Lay the pieces out with no board, and see the area they enclose.")
    ] = False,
    design: Annotated[
        bool, typer.Option("--design", help="Draw a board, or change PUZZLE's, and save it as a puzzle file.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option("--save", "-o", metavar="FILE", help="Where to save. Default: SAVE itself, or a new file here."),
    ] = None,
    pieces: options.Pieces = None,
    without: options.Without = None,
    no_flip: options.NoFlip = False,
    allow_holes: options.AllowHoles = False,
    problem: options.Problem = None,
    symmetry: options.SymmetryOption = Sameness.ALL,
) -> None:
    """Solve a puzzle by hand in a window, with hints; or design a board. Every move is saved."""
    from polycube.formats.saves.position import read_position
    from polycube.games.play import position as play
    from polycube.inventing.editor import Design
    from polycube.library.loading import load_puzzle

    if freeform and design:
        raise PuzzleError("--freeform has no board, so there is none to design. Use one of --freeform and --design.")
    path = Path(source or _DEFAULT)
    changed = bool(pieces or without or no_flip or allow_holes or problem)
    resumed = path.suffix.lower() == ".json"
    blank = design and (source is None or (path.suffix.lower() == ".toml" and not path.exists()))
    if resumed:
        position = read_position(path)
        if changed or design or (freeform and not position.freeform):
            raise PuzzleError(
                f"{path} is a saved position, and has its own pieces and rules. Give it with only --save."
            )
    else:
        named = source if source and not blank else _DEFAULT
        puzzle = load_puzzle(
            named, pieces=pieces, without=without, no_flip=no_flip, allow_holes=allow_holes, problem=problem
        )
        position = play.freeform(puzzle) if freeform else play.Position(puzzle)
    if save:
        _check_save(save, path, ".toml" if design else ".json")
    elif resumed or (design and source and (blank or (not changed and _is_a_design(path, position.puzzle)))):
        save = path
        if blank:
            check_writable(path)

    from polycube.viewer.render.opengl_probe import require_window

    require_window()

    from polycube.viewer.design.designing import Designing
    from polycube.viewer.play.activities.playing import Playing
    from polycube.viewer.play.autosave import design_keeper, position_keeper
    from polycube.viewer.ui.controller import run

    name = position.puzzle.name
    if design:
        keeper = design_keeper("board" if blank else f"{name}-design", save)
        run(Designing(Design(position.puzzle, blank), keeper, symmetry), "cube play --design")
    else:
        run(Playing(replace(position, symmetry=symmetry), position_keeper(name, save)), "cube play")


def _check_save(save: Path, source: Path, suffix: str) -> None:
    if save.suffix.lower() != suffix:
        raise PuzzleError(f"Cannot save as {save}, since it could not be opened again. End its name with {suffix}.")
    check_writable(save)
    if save.exists() and not (source.exists() and save.samefile(source)):
        raise PuzzleError(f"{save} already exists, and would be lost. Choose another name, or open that file instead.")


def _is_a_design(path: Path, puzzle: "Puzzle") -> bool:
    """Is the file just as the designer saves it? Any other may hold comments, and is never written over unasked."""
    from polycube.formats.reading import read_text
    from polycube.formats.saves.position import design_text

    return path.suffix.lower() == ".toml" and path.is_file() and read_text(path) == design_text(path, puzzle)
