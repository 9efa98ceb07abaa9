"""A board with a number on each cell, as the picture of a proof."""

from collections.abc import Mapping

from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Cell

_PLACED = "*"
_POINTS = "^v"  # after a triangle's number, by its kind


def draw_weights(board: Board, weights: Mapping[Cell, int]) -> str:
    """Laid out as the board's own picture is. A cell with no weight lies under a placed piece."""
    lattice = board.lattice
    pointed = lattice.layered and len(lattice.kinds) > 1
    texts = {
        lattice.to_picture(cell): str(weights.get(cell, _PLACED)) + (_POINTS[lattice.kind(cell)] if pointed else "")
        for cell in board.cells
    }
    columns, rows, layers = (_positions(set(values)) for values in zip(*texts, strict=True))
    width = max(map(len, texts.values()))

    def line(row: int, layer: int) -> str:
        spots = ((column, row, layer) for column in columns)
        marks = (texts.get(spot, "." if lattice.from_picture(*spot) else "") for spot in spots)
        return " ".join(mark.rjust(width) for mark in marks).rstrip()

    return "\n\n".join("\n".join(line(row, layer) for row in reversed(rows)) for layer in layers)


def _positions(used: set[int]) -> list[int]:
    """Those that are used, with a wide gap between them shown as a narrow one."""
    return sorted(used | {value + 1 for value in used - {max(used)}})
