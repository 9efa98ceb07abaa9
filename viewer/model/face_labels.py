"""Names and colour marks, printed on the faces of pieces."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyvista as pv
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline
from vtkmodules.vtkFiltersGeneral import vtkContourTriangulator

from polycube.formats.text.palette import ink
from polycube.geometry.lattices.base import Cell, Lattice, neighbours
from polycube.viewer.model import stick_mesh as sticks
from polycube.viewer.model.fonts import font_file, shortened
from polycube.viewer.model.mesh import Mesh
from polycube.viewer.model.parts import ShownPiece

# For each way that a face can look, in the order of `neighbours`: its right, its up and its normal.
_FRAMES = np.array(
    [
        [(0, 1, 0), (0, 0, 1), (1, 0, 0)],
        [(0, -1, 0), (0, 0, 1), (-1, 0, 0)],
        [(-1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, 1), (0, -1, 0)],
        [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ]
)
FACE_ROTATIONS = _FRAMES.transpose(0, 2, 1).astype(float)
_NORMALS = _FRAMES[:, 2]
_LONGEST_NAME = 6
_STICK_SCALE = 0.42


class Stamp(NamedTuple):
    """One flat mesh in one colour, printed on some faces of a part."""

    part: int
    glyph: Mesh
    colour: str
    places: np.ndarray  # without the part's offset
    faces: np.ndarray  # indices into FACE_ROTATIONS


def stamps(parts: Sequence[ShownPiece]) -> Iterator[Stamp]:
    """Each part's name once on every side, where other parts hide it least, and a dot on each coloured cell."""
    covered = {cell for part in parts if part.opacity == 1 for cell in part.cells}
    ways = _lettered_ways(parts)
    for index, part in enumerate(parts):
        if part.opacity < 1:
            continue
        scale = _STICK_SCALE if part.lattice is Lattice.STICKS else 1.0
        if part.lettered and (name := glyph(part.name, scale)):
            faces = [face for face in _name_faces(part, covered) if face[1] in ways]
            yield Stamp(index, name, ink(part.colour), *_on_faces(part, faces))
        for colour in sorted({colour for _, colour in part.marks}):
            marked = {cell for cell, mark in part.marks if mark == colour}
            if faces := [face for face in _open_faces(part) if part.cells[face[0]] in marked]:
                yield Stamp(index, _dot(part.lattice), colour, *_on_faces(part, faces))


def printed(stamp: Stamp) -> list[Mesh]:
    """The stamp's meshes, for formats that cannot repeat one."""
    return [
        stamp.glyph.turned(FACE_ROTATIONS[face]).moved(place)
        for place, face in zip(stamp.places, stamp.faces, strict=True)
    ]


@lru_cache(maxsize=1024)
def glyph(name: str, scale: float) -> Mesh | None:
    """The name as flat triangles around the origin, sized for a face, or None if the font cannot write it."""
    font = FT2Font(str(font_file(bold=True)))
    font.set_size(100, 72)
    loops, pen = [], 0.0
    for letter in shortened(name, _LONGEST_NAME):
        if not font.get_char_index(ord(letter)):
            return None
        advance = font.load_char(ord(letter), flags=LoadFlags.NO_HINTING).linearHoriAdvance / 65536
        vertices, codes = font.get_path()
        if len(vertices):
            loops += [np.add(loop, (pen, 0))[:-1] for loop in Outline(vertices, codes).to_polygons()]
        pen += advance
    if not loops:
        return None
    flat = np.concatenate(loops)
    low, high = flat.min(axis=0), flat.max(axis=0)
    flat = (flat - (low + high) / 2) * scale * min(0.0052, 0.62 / (high - low).max())
    outline = pv.PolyData()
    outline.points = np.column_stack([flat, np.zeros(len(flat))])
    numbers = np.split(np.arange(len(flat)), np.cumsum([len(loop) for loop in loops])[:-1])
    outline.lines = np.concatenate([[len(loop) + 1, *loop, loop[0]] for loop in numbers])
    filler = vtkContourTriangulator()
    filler.SetInputData(outline)
    filler.Update()
    triangles = np.array(pv.wrap(filler.GetOutput()).regular_faces)
    return _facing_up(np.array(outline.points), triangles) if len(triangles) else None


@lru_cache
def _dot(lattice: Lattice) -> Mesh:
    """On a cube it lies in a corner, clear of the letter."""
    count = 20
    centre, radius = ((0.0, 0.0, 0), 0.06) if lattice is Lattice.STICKS else ((0.29, 0.29, 0), 0.11)
    angles = np.arange(count) * 2 * np.pi / count
    circle = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)]) * radius + centre
    return _facing_up(circle, np.array([(0, at, at + 1) for at in range(1, count - 1)]))


def _facing_up(points: np.ndarray, triangles: np.ndarray) -> Mesh:
    first, second, third = points[triangles].transpose(1, 0, 2)
    backwards = np.cross(second - first, third - first)[:, 2:] < 0
    return Mesh(points, np.where(backwards, triangles[:, ::-1], triangles), np.tile((0.0, 0, 1), (len(points), 1)))


def _lettered_ways(parts: Sequence[ShownPiece]) -> Sequence[int]:
    """Not the edges of a flat board, where letters would be seen as specks."""
    spans = np.ptp(np.concatenate([part.centres for part in parts]), axis=0) if parts else (0, 0, 0)
    return next(((2 * axis, 2 * axis + 1) for axis in (2, 1, 0) if spans[axis] == 0), range(6))


def _open_faces(part: ShownPiece) -> list[tuple[int, int]]:
    """(index of the cell, way that it looks) for each face on the part's surface."""
    if part.lattice is Lattice.STICKS:
        return [(index, way) for index in range(len(part.cells)) for way in (4, 5)]
    own = set(part.cells)
    return [
        (index, way)
        for index, cell in enumerate(part.cells)
        for way, beyond in enumerate(neighbours(cell))
        if beyond not in own
    ]


def _name_faces(part: ShownPiece, covered: set[Cell]) -> list[tuple[int, int]]:
    distances = np.linalg.norm(part.centres - part.centres.mean(axis=0), axis=1).round(6).tolist()
    heights = (part.centres @ _NORMALS.T).tolist()
    best: dict[int, tuple[bool, float, float, int]] = {}
    for index, way in _open_faces(part):
        hidden = part.lattice is Lattice.CUBES and neighbours(part.cells[index])[way] in covered
        rank = (hidden, -heights[index][way], distances[index], index)
        best[way] = min(best.get(way, rank), rank)
    return [(rank[-1], way) for way, rank in best.items()]


def _on_faces(part: ShownPiece, faces: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    cells, ways = np.array(faces).T
    lift = sticks.HEIGHT / 2 if part.lattice is Lattice.STICKS else 0.5
    return part.centres[cells] + _NORMALS[ways] * (lift - 0.004), ways
