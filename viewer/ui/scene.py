"""What an activity asks the window to show, and what every activity can be told."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from polycube.formats.text.palette import mark_colour
from polycube.geometry.lattices.base import Cell, Lattice, ends
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.viewer.model.parts import ShownPiece, parts_of
from polycube.viewer.ui.background import Background

GOOD, BAD, CHOSEN, FIELD = "#12a150", "#e5243b", "#1f6feb", "#b5e3a6"


class Key(NamedTuple):
    """A command. `keys` are separated by spaces; the window lists those that have a label, by their first key."""

    keys: str
    label: str
    action: Callable[[], object]
    enabled: bool = True
    lit: bool = False


ARROWS = Key("Arrows", "Move", lambda: None)  # only listed: the window turns the arrow keys into steps


@dataclass(frozen=True)
class Ground:
    """The empty space that pieces go in."""

    cells: frozenset[Cell]
    lattice: Lattice
    normal: int | None  # as a board's
    optional: frozenset[Cell] = frozenset()
    colours: tuple[tuple[Cell, str], ...] = ()
    endless: bool = False  # one layer of a grid that goes on for ever, rather than a board
    sunk: bool = False  # the grid lies level with the top of its layer, so that it is pointed at as the cells are

    @cached_property
    def bounds(self) -> np.ndarray:
        """The least and the greatest corner."""
        if self.lattice is Lattice.STICKS:
            points = np.array([(x, y, 0.0) for stick in self.cells for x, y in ends(stick)])
            return np.array([points.min(axis=0), points.max(axis=0)])
        cubes = np.array(list(self.cells), float)
        return np.array([cubes.min(axis=0), cubes.max(axis=0) + 1])

    def up_to(self, layer: int | None) -> tuple[Cell, ...]:
        return tuple(cell for cell in sorted(self.cells) if layer is None or cell[2] <= layer)

    @classmethod
    @lru_cache(maxsize=2)
    def of(cls, puzzle: Puzzle) -> "Ground":
        board = puzzle.board
        colours = tuple((cell, mark_colour(puzzle, number)) for cell, number in board.colours.items())
        return cls(frozenset(board.cells), board.lattice, board.normal, board.optional, colours)

    @classmethod
    def around(cls, cells: Collection[Cell], lattice: Lattice, normal: int | None, z: int = 0) -> "Ground":
        """A grid with room on every side of the cells. It grows in steps, so that the view seldom has to change."""
        room = (12, 9) if normal == 2 and lattice is Lattice.CUBES else (7, 6)
        spans = []
        for axis, half in enumerate(room):
            values = [cell[axis] for cell in cells]
            low, high = min(values, default=0) - 1, max(values, default=0) + 2
            spans.append(range(min(-half, low // 3 * 3), max(half, -(-high // 3) * 3)))
        last = (0, 1) if lattice is Lattice.STICKS else (z,)
        return cls(
            frozenset((x, y, k) for x in spans[0] for y in spans[1] for k in last), lattice, normal, endless=True
        )


class Highlight(NamedTuple):
    cells: tuple[Cell, ...]
    colour: str


class Tray(NamedTuple):
    puzzle: Puzzle
    spare: Mapping[str, int | None]
    held: Placement | None = None  # as it is turned now


@dataclass(frozen=True)
class Scene:
    title: str
    status: str  # how things stand
    tip: str  # what to do next
    ground: Ground
    parts: Sequence[ShownPiece]
    keys: Mapping[str, Sequence[Key]]  # under headings
    tray: Tray
    ghost: ShownPiece | None = None
    outlines: Sequence[Highlight] = ()
    shading: Mapping[Cell, str] = field(default_factory=dict)  # empty cells to tint
    tiles: Mapping[Cell, str] = field(default_factory=dict)  # the cells of a board being drawn, and their colours
    layer: int | None = None  # nothing above it is shown
    mood: str | None = None  # a colour for the status


class Activity:
    """Input arrives as cells, so an activity can be driven without a window."""

    def __init__(self) -> None:
        self.cursor: Cell | None = None
        self.notice = ""  # takes the place of the tip until the next command
        self.successor: Activity = self  # the activity that the window should go on with
        self.errands = Background(self.tell)

    def tell(self, notice: str) -> None:
        self.notice = notice

    def scene(self) -> Scene:
        raise NotImplementedError

    def tick(self, seconds: float) -> bool:
        """Let time pass, and say whether the scene has changed."""
        return self.errands.deliver()

    @property
    def carrying(self) -> bool:
        """Is the pointer looking for an empty cell, rather than for a piece?"""
        return False

    def point(self, cell: Cell | None) -> None:
        """The pointer has come over a cell, or left the board."""
        self.cursor = cell

    def click(self, cell: Cell | None) -> None:
        """The left button, pressed and released in one place."""

    def grab(self, cell: Cell) -> bool:
        """A drag starts here. Say whether it is wanted."""
        return False

    def release(self, cell: Cell | None) -> None:
        """The end of a drag that was wanted."""

    def pick(self, name: str) -> None:
        """A piece in the tray has been pressed."""

    def spin(self, steps: int) -> bool:
        """The wheel. Say whether it is wanted; if not, it zooms."""
        return False

    def turn(self, quarters: int = 1) -> None:
        """The right button."""

    def step(self, offset: Cell) -> None:
        """An arrow key, as a direction on the board."""

    def show_layer(self, layer: int) -> None:
        """A layer's name has been clicked."""

    def close(self) -> None:
        self.errands.close()


class _InOrderPlayed(Solution):
    def __post_init__(self) -> None:
        """Left unsorted, so that a new piece never changes the tints of the copies already down."""


def parts_in_order(puzzle: Puzzle, placements: Sequence[Placement]) -> list[ShownPiece]:
    return parts_of(_InOrderPlayed(puzzle, tuple(placements)))


def peeled(parts: Iterable[ShownPiece], layer: int | None) -> list[ShownPiece]:
    """The parts without their cells above a layer."""
    if layer is None:
        return list(parts)
    cut = (replace(part, cells=tuple(cell for cell in part.cells if cell[2] <= layer)) for part in parts)
    return [part for part in cut if part.cells]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
