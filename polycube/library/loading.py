"""From what a user calls a puzzle to the puzzle: a box, a catalogue name or a file."""

import os
from pathlib import Path

from polycube.errors import PuzzleError
from polycube.formats.puzzle.boxes import box_name, looks_like_box, parse_box
from polycube.formats.puzzle.reader import UNCHANGED, Changes, build_puzzle, from_data, read_puzzle, to_data
from polycube.formats.reading import at, read_text, suggestion
from polycube.geometry.puzzle import Puzzle
from polycube.library import catalogue

_KINDS = "a box such as 3x4x5, a name from `cube list`, or a .toml, .txt or .xmpuzzle file"


def load_puzzle(
    source: str | Path,
    *,
    pieces: str | None = None,
    without: str | None = None,
    no_flip: bool = False,
    allow_holes: bool = False,
    problem: int | None = None,
) -> Puzzle:
    changes = Changes(pieces, without, no_flip, allow_holes)
    text, path = str(source), Path(source)
    suffix = path.suffix.lower()
    if suffix == ".xmpuzzle":
        from polycube.formats.burrtools.reader import read_xmpuzzle

        return _changed(read_xmpuzzle(path, problem), text, changes)
    if problem not in (None, 1):
        raise PuzzleError(f"{text} has only one problem. --problem chooses among those of an .xmpuzzle file.")
    if looks_like_box(text):
        return build_puzzle({"name": box_name(parse_box(text)), "board": text}, changes, board_place=None)
    if suffix == ".toml":
        return read_puzzle(path, changes)
    if suffix == ".txt":
        data = {"name": path.stem, "board": read_text(path)}
        with at(path):
            return build_puzzle(data, changes, board_place=None)
    if suffix == ".jsonl":
        from polycube.formats.solutions.reader import read_solutions

        return _changed(read_solutions(path).puzzle, text, changes)
    if stored := catalogue.find(text):
        return read_puzzle(stored, changes)
    raise _unknown(text, suffix)


def _changed(puzzle: Puzzle, origin: str, changes: Changes) -> Puzzle:
    return puzzle if changes == UNCHANGED else from_data(to_data(puzzle), origin, changes)


def _unknown(text: str, suffix: str) -> PuzzleError:
    if suffix == ".dlx":
        return PuzzleError(f"{text} is an exact cover problem, not a puzzle. Solve it with `cube cover`.")
    if os.path.exists(text):
        return PuzzleError(f"{text} is not a kind of file that holds a puzzle. Give {_KINDS}.")
    files = [text + ending for ending in (".toml", ".txt", ".xmpuzzle") if os.path.exists(text + ending)]
    hint = f" Did you mean {files[0]}?" if files else suggestion(text, catalogue.paths())
    return PuzzleError(f"There is no puzzle named {text!r}.{hint} Give {_KINDS}.")
