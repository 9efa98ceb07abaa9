"""Boards, pieces, puzzles and solutions as text. What is drawn here reads back as a picture."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from polycube.formats.text.layers import is_compact, layers
from polycube.formats.text.lettering import letters_for
from polycube.formats.text.picture import NOTHING, OPTIONAL, REQUIRED
from polycube.formats.text.stick_drawing import Glyph, draw_sticks
from polycube.geometry.board import Board
from polycube.geometry.drawable import Drawable
from polycube.geometry.lattices.base import Cell, Lattice
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

if TYPE_CHECKING:
    from rich.text import Text

_Rows = list[list[Glyph]]


def draw(thing: Drawable) -> str:
    """Layers from the bottom up, with a legend under them for any letter that is not its piece's name."""
    if isinstance(thing, Piece):
        rows = _shape(dict.fromkeys(thing.cells, (REQUIRED, None)), thing.lattice)
    elif isinstance(thing, Board):
        rows = _shape(_empty(thing), thing.lattice)
    elif isinstance(thing, Puzzle):
        rows = _position(thing, thing.placed)
    elif isinstance(thing, Solution):
        rows = _position(thing.puzzle, thing.placements)
    else:
        raise TypeError(f"Cannot draw a {type(thing).__name__}.")
    return "\n".join("".join(text for text, _ in row).rstrip() for row in rows)


def styled(solution: Solution, coloured: bool | None = None) -> "Text":
    """The characters of `draw`, with each piece in its colour. Unless told, colour is expected only on a terminal."""
    from rich.text import Text

    from polycube.formats.text.palette import ink, placement_colours

    coloured = sys.stdout.isatty() if coloured is None else coloured  # a row's last cell keeps its space, to be square
    sticks = solution.puzzle.lattice is Lattice.STICKS
    styles = [f"bold {colour}" if sticks else f"{ink(colour)} on {colour}" for colour in placement_colours(solution)]
    lines = []
    for row in _position(solution.puzzle, solution.placements):
        lines.append(Text.assemble(*((text, "" if owner is None else styles[owner]) for text, owner in row)))
        if not coloured:
            lines[-1].rstrip()
    return Text("\n").join(lines)


def _empty(board: Board) -> dict[Cell, Glyph]:
    return {cell: (OPTIONAL if cell in board.optional else REQUIRED, None) for cell in board.cells}


def _position(puzzle: Puzzle, placements: Sequence[Placement]) -> _Rows:
    marks = _empty(puzzle.board)
    legend: dict[str, dict[str, int]] = defaultdict(dict)
    for owner, (placement, letter) in enumerate(zip(placements, letters_for(puzzle, placements), strict=True)):
        marks |= dict.fromkeys(placement.cells, (letter, owner))
        legend[placement.name][letter] = owner
    entries: _Rows = [
        [*((f"{letter} ", owner) for letter, owner in letters.items()), (f"= {name}", None)]
        for name, letters in legend.items()
        if list(letters) != [name]
    ]
    return _shape(marks, puzzle.lattice) + ([[], *entries] if entries else [])


def _shape(marks: Mapping[Cell, Glyph], lattice: Lattice) -> _Rows:
    if not is_compact(marks, lattice):
        return [[glyph, (f" {list(cell)}", None)] for cell, glyph in sorted(marks.items())]
    if lattice is Lattice.STICKS:
        return draw_sticks(marks)
    rows = ([marks.get(cell, (NOTHING, None)) for cell in row] for row in layers(marks))
    return [[(f"{symbol} ", owner) for symbol, owner in row] for row in rows]
