"""Writes a puzzle in Knuth's format, with one exact cover for each solution and no symmetry broken.

The search's own problem will not do: there, an option with no primary item is a free choice.
"""

import re
from collections.abc import Iterable

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Cell, Lattice, straight_points
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.placements import all_fits
from polycube.geometry.puzzle import Puzzle


def to_dlx(puzzle: Puzzle) -> str:
    if gapped := next((piece for piece in puzzle.pieces if piece.gaps and piece.most != 0), None):
        raise PuzzleError(
            f"Knuth's format cannot express the gaps of piece {gapped.name}: which piece gives way at a crossing "
            "is settled after the search. Export the puzzle as .toml, or remove gaps."
        )
    board = puzzle.board
    names = _item_names(puzzle.pieces)
    places: dict[str, list[Placement]] = {name: [] for name in names}
    for fits in all_fits(puzzle):
        places[fits.pose.name] += [fits.placement(row, board.cells) for row in range(len(fits.rows))]

    capped = puzzle.max_holes is not None and 0 < puzzle.max_holes < len(board.optional)
    spare = frozenset() if capped or puzzle.max_holes == 0 else board.optional
    primary = [_cell(cell) for cell in board.cells if cell not in spare]
    secondary = [_cell(cell) for cell in sorted(spare)]
    for piece in puzzle.pieces:
        room = len(board.cells) // len(piece.cells)
        most = max(piece.least, min(room, room if piece.most is None else piece.most), 1)
        # Plain items where they will do, as not every solver reads bounds.
        always_chosen = piece.least == 0 and not any(spare.issuperset(place.cells) for place in places[piece.name])
        if always_chosen and most >= room:
            del names[piece.name]
        elif always_chosen and most == 1:
            secondary.append(names[piece.name])
        else:
            primary.append(_bounded(names[piece.name], piece.least, most))

    def option(placement: Placement) -> list[str]:
        points = sorted(straight_points(placement.cells)) if puzzle.lattice is Lattice.STICKS else []
        piece = [names[placement.name]] if placement.name in names else []
        return [*piece, *map(_cell, placement.cells), *(f"{x},{y}" for x, y in points)]

    options = [[f"={number}", *option(placement)] for number, placement in enumerate(puzzle.placed, 1)]
    primary += [items[0] for items in options]
    options += [option(placement) for found in places.values() for placement in found]
    secondary += sorted({item for items in options for item in items if item.count(",") == 1})
    if capped:
        primary.append(_bounded("+", 0, puzzle.max_holes or 0))
        options += [["+", _cell(cell)] for cell in sorted(board.optional)]
    if not primary:
        primary, options = ["=0"], [["=0"]]  # nothing fits and nothing must: only the empty solution
    comments = [
        f"| {' '.join(puzzle.name.split())}: every solution counts, with no symmetry broken.",
        "| x,y,z is a cell and x,y a point that a stick runs through; =n is a piece placed beforehand, + a hole.",
        *(f"| {item} is piece {name}" for name, item in names.items() if item != name),
    ]
    items = " ".join(primary + (["|", *secondary] if secondary else []))
    return "\n".join([*comments, items, *map(" ".join, options)]) + "\n"


def _item_names(pieces: Iterable[Piece]) -> dict[str, str]:
    """Knuth's programs take up to eight characters, and none of space, | and :."""
    return {
        piece.name: piece.name if re.fullmatch(r"\w{1,8}", piece.name, re.ASCII) else f"#{number}"
        for number, piece in enumerate(pieces, 1)
    }


def _cell(cell: Cell) -> str:
    return ",".join(map(str, cell))


def _bounded(item: str, least: int, most: int) -> str:
    return f"{least}:{most}|{item}" if least != most else item if most == 1 else f"{most}|{item}"
