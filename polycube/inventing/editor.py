"""A board being drawn. As in play, the list of edits is the undo history."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from polycube.errors import PuzzleError
from polycube.games.play.hand import shifted
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Cell, Lattice, corner, ends, shift
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle

MAX_SIDE = 200


class Kind(NamedTuple):
    """What a cell of the board is like."""

    optional: bool = False
    colour: int = 0


Edit = Mapping[Cell, Kind | None]  # None rubs the cell out


@dataclass(frozen=True)
class Design:
    """`source` gives the pieces and rules, and also the first board unless the design starts `blank`."""

    source: Puzzle
    blank: bool = False
    edits: tuple[Edit, ...] = ()
    undone: tuple[Edit, ...] = ()

    def __post_init__(self) -> None:
        if (side := max(self.source.board.size)) > MAX_SIDE:
            raise PuzzleError(
                f"The board is {side:,} cells across, and the designer's limit is {MAX_SIDE}. Edit its file instead."
            )

    @cached_property
    def cells(self) -> dict[Cell, Kind]:
        board = self.source.board
        cells: dict[Cell, Kind | None] = {
            cell: Kind(cell in board.optional, board.colours.get(cell, 0)) for cell in board.cells if not self.blank
        }
        for edit in self.edits:
            cells.update(edit)
        return {cell: kind for cell, kind in cells.items() if kind is not None}

    @cached_property
    def placed(self) -> tuple[Placement, ...]:
        """The source's placed pieces whose cells have not been edited."""
        touched = {cell for edit in self.edits for cell in edit}
        return () if self.blank else tuple(piece for piece in self.source.placed if touched.isdisjoint(piece.cells))

    @cached_property
    def puzzle(self) -> Puzzle | None:
        """None while the board is empty. It is slid to the origin, so that its file can hold a picture."""
        if not self.cells:
            return None
        x, y, z = corner(self.cells, self.source.lattice)
        offset = (-x, -y, -z)
        kinds = dict(zip(shift(self.cells, offset), self.cells.values(), strict=True))
        board = Board(
            tuple(kinds),
            optional=frozenset(cell for cell, kind in kinds.items() if kind.optional),
            lattice=self.source.lattice,
            colours={cell: kind.colour for cell, kind in kinds.items()},
        )
        return replace(self.source, board=board, placed=tuple(shifted(piece, offset) for piece in self.placed))

    @cached_property
    def piece_volume(self) -> tuple[int, int | None]:
        """The fewest and the most cells that the pieces cover; None is no limit."""
        pieces = self.source.pieces
        least = sum(len(piece.cells) * piece.least for piece in pieces)
        if any(piece.most is None for piece in pieces):
            return least, None
        return least, sum(len(piece.cells) * (piece.most or 0) for piece in pieces)

    def apply(self, edit: Edit) -> "Design":
        """An edit that changes nothing leaves no step to undo."""
        changes = {cell: kind for cell, kind in edit.items() if self.cells.get(cell) != kind}
        return replace(self, edits=(*self.edits, changes), undone=()) if changes else self

    def undo(self) -> "Design":
        return replace(self, edits=self.edits[:-1], undone=self.edits[-1:] + self.undone)

    def redo(self) -> "Design":
        return replace(self, edits=self.edits + self.undone[:1], undone=self.undone[1:])

    def moving(self, selection: Iterable[Cell], offset: Cell) -> Edit:
        """The edit that slides cells. They replace any that they land on."""
        chosen = [cell for cell in selection if cell in self.cells]
        landed = zip(shift(chosen, offset), (self.cells[cell] for cell in chosen), strict=True)
        return {**dict.fromkeys(chosen), **dict(landed)}


def between(one: Cell, other: Cell, lattice: Lattice) -> set[Cell]:
    """The rectangle that two cells of a layer span; for sticks, all that lie within it."""
    sticks = lattice is Lattice.STICKS
    points = [*ends(one), *ends(other)] if sticks else [one[:2], other[:2]]
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*points, strict=True))
    if sticks:
        return {(x, y, up) for x in xs for y in ys for up in (0, 1) if x + 1 - up in xs and y + up in ys}
    return {(x, y, one[2]) for x in xs for y in ys}
