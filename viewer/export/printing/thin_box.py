"""A packing box, which a puzzle holds as a piece with walls of whole cubes, printed with thin walls and a cap.

The inside is exactly the piece's. Only the outside is cut back, and the side with the opening is printed apart and set
on pins. The work is in millimetres, with the box turned so that the cap is on top.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from manifold3d import CrossSection, Manifold

from polycube.errors import PuzzleError, option
from polycube.geometry.lattices.base import Cell, Matrix
from polycube.geometry.overhangs import overhanging
from polycube.geometry.puzzle import Puzzle
from polycube.viewer.export.printing.bodies import Printable
from polycube.viewer.export.printing.engraving import Engraver, text_cut
from polycube.viewer.export.printing.footprints import SEGMENTS, chamfered, rounded
from polycube.viewer.export.printing.turning import turns_with_up
from polycube.viewer.export.settings import Sizes
from polycube.viewer.model.cell_models import Solid
from polycube.viewer.model.fonts import shortened
from polycube.viewer.model.mesh import frame_facing
from polycube.viewer.model.solid_geometry import slab, to_mesh, union

_MOST_WALL, _LEAST_WALL = 6.0, 3.0  # a thinner one has no room for a pin
_LEAST_CLOSED = 0.5  # of the cells round the cavity; a piece that is more open is a cage or a frame


def box_piece(puzzle: Puzzle) -> str | None:
    """The name of the piece that is the outside of the board and holds all the others, if there is one."""
    piece = max(puzzle.pieces, key=lambda piece: len(piece.cells))
    size = puzzle.lattice.extent(piece.cells)
    if not puzzle.lattice.cubic or (piece.least, piece.most) != (1, 1) or sorted(size) != sorted(puzzle.board.size):
        return None
    volume, inner = int(np.prod(size)), int(np.prod(np.maximum(np.subtract(size, 2), 0)))
    if not inner or len(piece.cells) < _LEAST_CLOSED * (volume - inner) or (cavity := _cavity(piece.cells)) is None:
        return None
    room = int(np.prod(cavity[1] - cavity[0]))
    return piece.name if sum(len(one.cells) * one.least for one in puzzle.pieces if one is not piece) <= room else None


def thin_box(
    name: str, shape: Solid, title: str, sizes: Sizes, clearance: float, engraver: Engraver
) -> list[Printable]:
    """The body and, unless the box is open on top and needs none, the cap. Their colour is for the caller to set."""
    cube, inset = sizes.cube, sizes.finish[0] * sizes.cube
    wall = min(max(cube / 2, _LEAST_WALL), _MOST_WALL, cube - 2 * inset)
    if wall < _LEAST_WALL:
        raise PuzzleError(
            f"The walls of {name} would be {wall:.1f} mm thick, and the cap's pins need {_LEAST_WALL:g}. "
            f"Raise {option('cube_size')} to {_LEAST_WALL + 1:g} or more."
        )
    matrix = min(shape.lattice.rotations, key=lambda matrix: _cost(shape, matrix))
    turn = np.array(matrix, float)
    # A cube's corner is at its coordinates, and a turn moves its centre.
    cells = {(x, y, z) for x, y, z in np.rint(np.add(shape.cells, 0.5) @ turn.T - 0.5).astype(int).tolist()}
    cavity = _cavity(sorted(cells))
    assert cavity is not None
    least, greatest = np.min(list(cells), axis=0), np.max(list(cells), axis=0) + 1
    low = np.maximum(cavity[0] * cube - inset - wall, least * cube + inset)
    high = np.minimum(cavity[1] * cube + inset + wall, greatest * cube - inset)
    block = Manifold.cube([cube + 2 * inset] * 3).translate([-inset] * 3)
    empty = (cell for cell in product(*map(range, least, greatest)) if cell not in cells)
    sides = rounded(CrossSection.square(high[:2] - low[:2] - 2).translate(low[:2] + 1), 1)
    whole = chamfered(sides, low[2], high[2], 0.5) - union(block.translate(np.multiply(cell, cube)) for cell in empty)

    seam = float(cavity[1][2] * cube)
    body = max(whole.trim_by_plane((0, 0, -1), -seam).decompose(), key=Manifold.volume)
    solids = [body]
    if high[2] > seam:
        # What hangs from the cap alone goes with it.
        hanging = [bit for bit in whole.trim_by_plane((0, 0, -1), -seam).decompose() if bit.volume() < body.volume()]
        cap = union([whole.trim_by_plane((0, 0, 1), seam), *hanging]).translate((0, 0, 0.01))
        pins = _pin_places(body, cap, seam, np.array([low, high])[:, :2] + [[wall / 2], [-wall / 2]], cube, wall / 3)
        pin = Manifold.batch_hull(
            [_disc(wall / 4 - 0.2, seam, seam + wall / 2), _disc(wall / 4, seam - 0.1, seam + wall / 2 - 0.3)]
        )
        hole = _disc(wall / 4 + clearance / 2, seam - 0.1, seam + wall / 2 + 0.3)
        solids = [body + union(pin.translate(at) for at in pins), cap - union(hole.translate(at) for at in pins)]
    solids[0] -= _title_cut(title, body, low, np.array([*high[:2], min(seam, high[2])]), engraver)
    meshes = [to_mesh(solid).turned(turn.T) for solid in solids]
    return [
        Printable(label, "", mesh, turns_with_up(up, mesh))
        for label, mesh, up in zip((name, f"{name} cap"), meshes, (turn[2], -turn[2]), strict=False)
    ]


def _cavity(cells: Sequence[Cell]) -> np.ndarray | None:
    """The least corner of the space inside and one past the greatest. It reaches out through a side that is missing."""
    table = np.array(cells)
    least = table.min(axis=0)
    filled = np.zeros(np.ptp(table, axis=0) + 1, bool)
    filled[tuple((table - least).T)] = True
    hollow = np.argwhere(~filled[1:-1, 1:-1, 1:-1]) + 1
    if not len(hollow):
        return None
    low, high = hollow.min(axis=0), hollow.max(axis=0) + 1
    cavity = np.array([low, high])
    for axis, end in product(range(3), (0, -1)):
        side = [slice(*span) for span in zip(low, high, strict=True)]
        side[axis] = slice(0, low[axis]) if end == 0 else slice(high[axis], None)
        if not filled[tuple(side)].any():
            cavity[end, axis] = filled.shape[axis] * (end != 0)
    return cavity + least


def _cost(shape: Solid, matrix: Matrix) -> tuple[int, int]:
    """Of having the cap on top after this turn: what would overhang without it, and then how little is open there."""
    cells = shape.lattice.transform(shape.cells, matrix)
    cavity = _cavity(cells)
    assert cavity is not None
    seam, top = cavity[1][2], max(z for _, _, z in cells)
    return len(overhanging(cell for cell in cells if cell[2] < seam)), sum(z == top for _, _, z in cells) - _area(cells)


def _area(cells: Sequence[Cell]) -> int:
    return int(np.prod(np.ptp(cells, axis=0)[:2] + 1))


def _disc(radius: float, low: float, high: float) -> Manifold:
    return slab(CrossSection.circle(radius, SEGMENTS), low, high)


def _pin_places(
    body: Manifold, cap: Manifold, seam: float, corners: np.ndarray, cube: float, radius: float
) -> list[tuple[float, float, float]]:
    """Along the middle of the walls: up to four for each bit of the cap, far apart, and one that fixes its turn."""
    (left, front), (right, back) = corners.tolist()
    xs, ys = (np.linspace(*span, 2 * round((span[1] - span[0]) / cube) + 1) for span in corners.T)
    ring = sorted({*product(xs.tolist(), (front, back)), *product((left, right), ys.tolist())})
    places = []
    for bit in cap.decompose():
        both = body.slice(seam - 0.02) ^ bit.slice(seam + 0.02)
        free = [at for at in ring if (CrossSection.circle(radius, 16).translate(at) - both).is_empty()]
        chosen = free[:1]

        def room(at: tuple[float, float], chosen: list[tuple[float, float]] = chosen) -> float:
            return float(np.linalg.norm(np.subtract(chosen, at), axis=1).min())

        while free and len(chosen) < 4 and room(furthest := max(free, key=room)) > 3 * radius:
            chosen.append(furthest)
        chosen += [at for at in free if room(at) > 3 * radius][:1]
        places += [(x, y, 0.0) for x, y in chosen]
    return places


def _title_cut(title: str, body: Manifold, low: np.ndarray, high: np.ndarray, engraver: Engraver) -> Manifold:
    """The puzzle's name, for the first wall that has no opening where it would go."""
    middle, half = (low + high) / 2, (high - low) / 2
    for normal in ((0, -1, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0)):
        frame, centre = frame_facing(normal), middle + half * normal
        width, height = 1.6 * float(np.abs(frame[:, 0]) @ half), min(0.6 * float(half[2]), 10.0)
        backing = text_cut(CrossSection.square((width, 1.2 * height), True), frame, centre - 0.1 * frame[:, 2], 1)
        if (backing - body).is_empty():
            return text_cut(engraver.outline(shortened(title, 40), width, height), frame, centre, 0.6)
    return Manifold()
