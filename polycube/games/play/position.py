"""A puzzle being solved by hand. The list of moves is both the undo history and the save file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from polycube.errors import PuzzleError
from polycube.geometry.board import Board
from polycube.geometry.checker import faults
from polycube.geometry.crossing import cross_legally
from polycube.geometry.lattices.base import Cell, Lattice, extent, to_origin
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.geometry.symmetry import Sameness

REACH = 100  # of the freeform table from its middle, in cells


class Move(NamedTuple):
    """Pieces taken off the board, and then pieces put on it."""

    take: tuple[Placement, ...] = ()
    put: tuple[Placement, ...] = ()


@dataclass(frozen=True)
class Position:
    """Build one with `Position(puzzle)` or `freeform(puzzle)`, and change it with `apply`, which keeps it legal."""

    puzzle: Puzzle
    moves: tuple[Move, ...] = ()
    undone: tuple[Move, ...] = ()  # what redo would play, next first
    freeform: bool = field(default=False, kw_only=True)  # pieces go anywhere on or above a table at z = 0
    symmetry: Sameness = field(default=Sameness.ALL, kw_only=True)  # for counts and numbers; a save does not keep it

    @cached_property
    def played(self) -> tuple[Placement, ...]:
        """The player's pieces on the board, oldest first. The puzzle's own placed pieces never move."""
        lying: dict[Placement, None] = {}
        for move in self.moves:
            for placement in move.take:
                del lying[placement]
            lying.update(dict.fromkeys(move.put))
        return tuple(lying)

    @property
    def placements(self) -> tuple[Placement, ...]:
        return self.puzzle.placed + self.played

    @cached_property
    def occupant(self) -> dict[Cell, Placement]:
        return {cell: placement for placement in self.placements for cell in placement.cells}

    @cached_property
    def spare(self) -> dict[str, int | None]:
        """How many more of each piece may be placed; None is any number."""
        used = Counter(placement.name for placement in self.placements)
        return {
            piece.name: None if piece.most is None else piece.most - used[piece.name] for piece in self.puzzle.pieces
        }

    @cached_property
    def solved(self) -> bool:
        if self.freeform or not self.placements or not self.puzzle.board.required <= self.occupant.keys():
            return False
        return not faults(self.as_solution())

    def as_solution(self) -> Solution:
        return Solution(self.puzzle, self.placements)

    def has_cell(self, cell: Cell) -> bool:
        board = self.puzzle.board
        if not self.freeform:
            return cell in board.required or cell in board.optional
        if max(map(abs, cell)) > REACH:
            return False
        if board.lattice is Lattice.STICKS:
            return cell[2] in (0, 1)
        return cell[2] >= 0 if board.normal is None else cell[2] == 0

    def objection(self, placement: Placement) -> str | None:
        """Why a piece, in one of its orientations, cannot be put there; None if it can."""
        name, cells, colours = placement
        puzzle = self.puzzle
        if self.spare[name] == 0:
            return f"no {name} is left"
        if not all(map(self.has_cell, cells)):
            return "it goes through the table" if self.freeform else "it sticks out of the board"
        if other := next((self.occupant[cell] for cell in cells if cell in self.occupant), None):
            return f"it overlaps {other.name}"
        if not all(map(puzzle.colours_agree, colours, (puzzle.board.colours.get(cell, 0) for cell in cells))):
            return "its colours do not match the board's"
        if puzzle.lattice is Lattice.STICKS and not cross_legally((*self.placements, placement), puzzle.by_name):
            return "it crosses another piece"
        return None

    def apply(self, move: Move) -> "Position":
        """The position after a move, which forgets what was undone. An illegal move is a `PuzzleError`."""
        lying = list(self.played)
        for placement in move.take:
            if placement not in lying:
                raise PuzzleError(f"{_describe(placement)} cannot be taken back: the player has not put it there.")
            lying.remove(placement)
        for placement in move.put:
            if objection := self._misshapen(placement) or self.with_only(lying).objection(placement):
                raise PuzzleError(f"{_describe(placement)} cannot be put down: {objection}.")
            lying.append(placement)
        return self.record(move)

    def record(self, move: Move) -> "Position":
        """As `apply`, for a move of the solver's, which needs no checking and may hold thousands of pieces."""
        return replace(self, moves=(*self.moves, move), undone=())

    def undo(self) -> "Position":
        return replace(self, moves=self.moves[:-1], undone=self.moves[-1:] + self.undone)

    def redo(self) -> "Position":
        return replace(self, moves=self.moves + self.undone[:1], undone=self.undone[1:])

    def with_only(self, played: Iterable[Placement]) -> "Position":
        """The same puzzle with these pieces played, which are trusted to be legal, and no history."""
        return replace(self, moves=(Move(put=tuple(played)),), undone=())

    def move_to(self, placements: Sequence[Placement]) -> Move:
        """The move that leaves just these pieces on the board, beside the puzzle's own."""
        wanted, lying = set(placements), set(self.placements)
        return Move(
            tuple(placement for placement in self.played if placement not in wanted),
            tuple(placement for placement in placements if placement not in lying),
        )

    def _misshapen(self, placement: Placement) -> str | None:
        name, cells, colours = placement
        if name not in self.puzzle.by_name:
            return "the puzzle has no such piece"
        pose = Placement(name, tuple(to_origin(cells, self.puzzle.lattice)), colours)
        return (
            None
            if pose in self.puzzle.orientations(self.puzzle.by_name[name])
            else "it is not that piece in any position it may take"
        )


def freeform(puzzle: Puzzle) -> Position:
    """The puzzle's pieces with no board. They lie flat if the puzzle does, and can otherwise be stacked."""
    lattice = puzzle.lattice
    flat = puzzle.board.normal is not None and all(1 in extent(piece.cells, lattice) for piece in puzzle.pieces)
    token = Board.box(1, 1, lattice=lattice) if flat else Board.box(2, 2, 2)  # only says how pieces may turn
    return Position(
        Puzzle(token, puzzle.pieces, name="freeform", flip=puzzle.flip, palette=puzzle.palette), freeform=True
    )


def _describe(placement: Placement) -> str:
    return f"Piece {placement.name} at {list(placement.cells[0])}"
