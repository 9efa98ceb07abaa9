"""A piece in the hand: turning it, and finding where it goes when the player points at a cell."""

from collections.abc import Iterable, Iterator

from polycube.games.play.position import Position
from polycube.geometry.lattices.base import Cell, Lattice, Matrix, extent, midpoint, shift, to_origin, transform
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle

# Clockwise, seen from the positive end of x, y and z.
_QUARTER_TURNS: tuple[Matrix, ...] = (
    ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    ((0, 1, 0), (-1, 0, 0), (0, 0, 1)),
)


def resting_pose(puzzle: Puzzle, name: str) -> Placement:
    """The piece as it is first picked up: as low as it can lie, and as it was drawn if that is as low."""
    piece = puzzle.by_name[name]
    up = 2 if puzzle.board.normal is None else puzzle.board.normal
    return min(
        puzzle.orientations(piece),
        key=lambda pose: (extent(pose.cells, piece.lattice)[up], pose.cells != piece.cells),
    )


def turned(puzzle: Puzzle, pose: Placement, quarters: int = 1) -> Placement:
    """Turned clockwise in the plane of a flat board, or about the upright of a solid one."""
    return _about(puzzle, pose, 2 if puzzle.board.normal is None else puzzle.board.normal, quarters)


def can_flip(puzzle: Puzzle) -> bool:
    return puzzle.flip or puzzle.board.normal is None


def flipped(puzzle: Puzzle, pose: Placement) -> Placement:
    """Turned over on a flat board, where the rules allow; in a solid one, tipped a quarter turn."""
    normal = puzzle.board.normal
    if normal is None:
        return _about(puzzle, pose, 0, 1)
    return _about(puzzle, pose, 2 if normal == 1 else 1, 2) if puzzle.flip else pose


def aimed(position: Position, pose: Placement, cell: Cell, grip: Cell | None = None) -> Placement:
    """The pose laid over the cell by its `grip` or its middle, unless sliding it a little makes it fit."""
    tries = list(_over(pose, cell, position.puzzle.lattice, grip))
    return next((placement for placement in tries if position.objection(placement) is None), tries[0])


def fits_at(position: Position, cell: Cell, names: Iterable[str]) -> list[Placement]:
    """Every way to put one of these pieces down so that it covers the cell."""
    puzzle = position.puzzle
    return [
        placement
        for name in names
        if position.spare[name] != 0 and cell not in position.occupant
        for pose in puzzle.orientations(puzzle.by_name[name])
        for placement in _over(pose, cell, puzzle.lattice)
        if cell in placement.cells and position.objection(placement) is None
    ]


def pose_of(placement: Placement, lattice: Lattice) -> Placement:
    return placement._replace(cells=tuple(to_origin(placement.cells, lattice)))


def shifted(placement: Placement, offset: Cell) -> Placement:
    return placement._replace(cells=tuple(shift(placement.cells, offset)))


def middle_first(cells: Iterable[Cell], lattice: Lattice) -> list[Cell]:
    """The cells by their distance from the centre of them all."""
    points = {cell: midpoint(cell, lattice) for cell in cells}
    centre = [sum(values) / len(points) for values in zip(*points.values(), strict=True)]
    return sorted(points, key=lambda cell: sum((a - b) ** 2 for a, b in zip(points[cell], centre, strict=True)))


def _over(pose: Placement, cell: Cell, lattice: Lattice, grip: Cell | None = None) -> Iterator[Placement]:
    """The pose with each of its cells in turn on this one. A stick that points the other way comes beside it."""
    handles = sorted(middle_first(pose.cells, lattice), key=lambda handle: handle != grip)
    sticks = lattice is Lattice.STICKS
    if sticks:
        handles = [handle for handle in handles if handle[2] == cell[2]] or handles
    for x, y, z in handles:
        yield shifted(pose, (cell[0] - x, cell[1] - y, 0 if sticks else cell[2] - z))


def _about(puzzle: Puzzle, pose: Placement, axis: int, quarters: int) -> Placement:
    lattice, cells = puzzle.lattice, list(pose.cells)
    if lattice is Lattice.STICKS and axis != 2:  # a stick cannot leave its plane on the way over
        cells = transform(cells, ((-1, 0, 0), (0, 1, 0), (0, 0, 1)), lattice)
    else:
        for _ in range(quarters % 4):
            cells = transform(cells, _QUARTER_TURNS[axis], lattice)
    return Placement.of(pose.name, to_origin(cells, lattice), pose.colours)
