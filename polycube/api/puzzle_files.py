"""Loading and saving puzzles."""

from collections.abc import Iterable
from pathlib import Path

from polycube import files
from polycube.api.arguments import as_puzzle
from polycube.errors import PuzzleError
from polycube.formats.knuth.writer import to_dlx
from polycube.formats.puzzle.writer import to_toml
from polycube.geometry.puzzle import Puzzle
from polycube.library.loading import load_puzzle


def load(
    source: str | Path,
    *,
    pieces: str | Iterable[str] | None = None,
    without: str | Iterable[str] | None = None,
    no_flip: bool = False,
    allow_holes: bool = False,
    problem: int | None = None,
) -> Puzzle:
    """A box, a catalogue name or a file, changed as by the command's flags of the same names."""
    wanted, unwanted = (
        names if names is None or isinstance(names, str) else ",".join(names) or None for names in (pieces, without)
    )
    return load_puzzle(
        source, pieces=wanted, without=unwanted, no_flip=no_flip, allow_holes=allow_holes, problem=problem
    )


def save(puzzle: Puzzle | str | Path, path: str | Path) -> None:
    """Write a puzzle file (.toml) or the exact cover problem in Knuth's format (.dlx)."""
    writers = {".toml": to_toml, ".dlx": to_dlx}
    path = Path(path)
    if path.suffix.lower() not in writers:
        raise PuzzleError(f"Cannot save a puzzle as {path}. End the name with .toml or .dlx.")
    files.write_text(path, writers[path.suffix.lower()](as_puzzle(puzzle)))
