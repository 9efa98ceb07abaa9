"""Ways of looking inside a solution, as a value and a pure function."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from polycube.formats.text.palette import tint
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Cell, Lattice, ends
from polycube.geometry.solution import Solution
from polycube.viewer.model.parts import ShownPiece, exploded, with_letters

MOST_EXPLOSION = 1.6
_EMPTY_COLOUR = "#7d8aa3"
_MOST_EMPTY_CELLS = 1000


@dataclass(frozen=True)
class ViewState:
    """Pieces are named by their index in the solution."""

    explosion: float = 0.0  # from 0 to 1
    peeled: int = 0  # layers taken off
    added: int | None = None  # how many pieces are in, or None for all
    selected: int | None = None
    isolated: bool = False
    hidden: frozenset[int] = frozenset()
    lettered: bool = True

    def for_another_solution(self) -> "ViewState":
        return ViewState(self.explosion, self.peeled, lettered=self.lettered)


def peeling_axis(board: Board) -> int:
    """Layers come off the top; from a board that lies flat, rows come off the far side."""
    return 1 if board.normal == 2 else 2


def layers(board: Board) -> list[int]:
    axis = peeling_axis(board)
    return sorted({cell[axis] for cell in board.cells})


def adding_order(parts: Sequence[ShownPiece]) -> list[int]:
    """From the bottom up, and from the back to the front, so that each new piece can be seen."""

    def position(index: int) -> tuple[float, ...]:
        centres = parts[index].centres
        x, y, z = centres.mean(axis=0)
        return centres[:, 2].min(), z, x - y

    return sorted(range(len(parts)), key=position)


def visible(parts: Sequence[ShownPiece], board: Board, sight: ViewState) -> dict[int, ShownPiece]:
    """What is drawn of each part."""
    axis, top = peeling_axis(board), layers(board)[-1 - sight.peeled]
    present = set(range(len(parts)) if sight.added is None else adding_order(parts)[: sight.added]) - sight.hidden
    shown = {}
    for index, part in enumerate(exploded(with_letters(parts, sight.lettered), sight.explosion * MOST_EXPLOSION)):
        cells = tuple(cell for cell in part.cells if cell[axis] <= top) if sight.peeled else part.cells
        if index not in present or not cells:
            continue
        part = _cut_to(part, cells)
        if sight.selected not in (None, index):
            part = replace(part, opacity=0.07) if sight.isolated else replace(part, colour=tint(part.colour, 0.6))
        shown[index] = part
    return shown


def empty_cells(board: Board, parts: Sequence[ShownPiece]) -> list[ShownPiece]:
    """A faint ghost in each cell that no part fills."""
    empty = sorted(set(board.cells).difference(cell for part in parts for cell in part.cells))
    if len(empty) > _MOST_EMPTY_CELLS:
        return []
    opacity = 0.07 if board.normal is None else 0.2
    return [ShownPiece("", (cell,), _EMPTY_COLOUR, board.lattice, opacity=opacity, lettered=False) for cell in empty]


def describe(solution: Solution, index: int) -> str:
    """Such as "Piece Y, copy 2 of 25: 5 cubes"."""
    name, cells, _ = solution.placements[index]
    copies = [at for at, placement in enumerate(solution.placements) if placement.name == name]
    copy = f", copy {copies.index(index) + 1} of {len(copies)}" if len(copies) > 1 else ""
    unit = "stick" if solution.puzzle.lattice is Lattice.STICKS else "cube"
    return f"Piece {name}{copy}: {len(cells)} {unit}{'s' * (len(cells) > 1)}"


def _cut_to(part: ShownPiece, cells: tuple[Cell, ...]) -> ShownPiece:
    if cells == part.cells:
        return part
    gaps = tuple(gap for gap in part.gaps if any(gap in ends(cell) for cell in cells))
    return replace(part, cells=cells, gaps=gaps)
