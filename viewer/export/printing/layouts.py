"""Pieces as solids in millimetres, arranged for printing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from polycube import notices
from polycube.errors import PuzzleError
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Lattice, components
from polycube.viewer.export.printing.naming import distinct, file_safe
from polycube.viewer.export.printing.plate import pack, printing_turns
from polycube.viewer.export.printing.tray import tray_solid
from polycube.viewer.export.settings import BED, ExportSettings, Layout, Sizes
from polycube.viewer.model.mesh import Mesh
from polycube.viewer.model.parts import ShownPiece, Solid, bounds_of, solid
from polycube.viewer.model.spreading import spread

TRAY_COLOUR = "#c9ced8"
_QUARTER_TURN = ((0, -1, 0), (1, 0, 0), (0, 0, 1))


class Body(NamedTuple):
    name: str
    colour: str
    mesh: Mesh


def lay_out(parts: Sequence[ShownPiece], board: Board, settings: ExportSettings) -> dict[str, list[Body]]:
    """The bodies for each file, under what goes after the stem of its name."""
    sizes = settings.sizes(board.lattice)
    _warn_of_loose_parts(parts)
    tray = tray_solid(board, sizes) if settings.tray else None
    if settings.layout is Layout.PLATE:
        return _plates(_standing(parts, tray, sizes, settings.bed or BED), settings.bed or BED)
    if settings.layout is Layout.PIECES:
        copies: dict[tuple[str, Solid], list[ShownPiece]] = defaultdict(list)
        for part in parts:
            copies[part.name, part.pose()[0]].append(part)
        labels = [file_safe(name) + f"-x{len(same)}" * (len(same) > 1) for (name, _), same in copies.items()]
        bodies = _standing([same[0] for same in copies.values()], tray, sizes, settings.bed)
        return {f"-{label}": [body] for label, body in zip(distinct([*labels, "tray"]), bodies, strict=False)}
    if settings.layout is Layout.EXPLODED:
        parts = spread(parts)
        if tray:
            (low, high), (tray_low, tray_high) = bounds_of(parts), tray.bounds
            tray = tray.moved([*((low + high - tray_low - tray_high) / 2)[:2], low[2] - tray_high[2] - 0.5])
    return {"": bodies_in_place(parts, sizes, tray)}


def bodies_in_place(parts: Sequence[ShownPiece], sizes: Sizes, tray: Mesh | None = None) -> list[Body]:
    """The parts as they lie, moved together so that their least corner is the origin."""
    bodies = _named(parts, [part.mesh(sizes.finish) for part in parts], tray)
    origin = np.min([body.mesh.bounds[0] for body in bodies], axis=0)
    return [body._replace(mesh=body.mesh.moved(-origin).scaled(sizes.cube)) for body in bodies]


def _named(parts: Sequence[ShownPiece], meshes: Sequence[Mesh], tray: Mesh | None) -> list[Body]:
    names = distinct([*(part.name for part in parts), "tray"])
    bodies = [Body(name, part.colour, mesh) for name, part, mesh in zip(names, parts, meshes, strict=False)]
    return [*bodies, Body(names[-1], TRAY_COLOUR, tray)] if tray else bodies


def _standing(parts: Sequence[ShownPiece], tray: Mesh | None, sizes: Sizes, bed: Sequence[float] | None) -> list[Body]:
    """Each body at the origin, turned the best way that fits the bed."""
    meshes: dict[Solid, Mesh] = {}
    shapes = [part.pose()[0] for part in parts]
    for part, shape in zip(parts, shapes, strict=True):
        if shape not in meshes:
            mesh = solid(shape, sizes.finish).scaled(sizes.cube)
            meshes[shape] = _first_to_fit(f"Piece {part.name}", map(mesh.turned, printing_turns(shape)), bed)
    if tray:
        tray = tray.scaled(sizes.cube)
        tray = _first_to_fit("The tray", [tray, tray.turned(_QUARTER_TURN)], bed)
    return _named(parts, [meshes[shape] for shape in shapes], tray)


def _first_to_fit(owner: str, turns: Iterable[Mesh], bed: Sequence[float] | None) -> Mesh:
    """With no height given, the printer is taken to be as high as its bed is long."""
    room = np.array([*bed, max(bed)][:3]) if bed else np.inf
    spans = []
    for mesh in turns:
        spans.append(np.ptp(mesh.bounds, axis=0))
        if (spans[-1] <= room + 1e-6).all():
            return mesh.moved(-mesh.bounds[0])
    size, bed_size = ("x".join(f"{round(side, 1):g}" for side in sides) for sides in (spans[0], bed or ()))
    raise PuzzleError(f"{owner} is {size} mm, too large for a {bed_size} mm bed. Lower --cube-size, or raise --bed.")


def _plates(bodies: Sequence[Body], bed: Sequence[float]) -> dict[str, list[Body]]:
    places = pack(np.array([body.mesh.bounds[1, :2] for body in bodies]), bed)
    plates: list[list[Body]] = [[] for _ in range(1 + max(plate for plate, _ in places))]
    for body, (plate, corner) in zip(bodies, places, strict=True):
        plates[plate].append(body._replace(mesh=body.mesh.moved([*corner, 0])))
    return {f"-{number}" * (len(plates) > 1): plate for number, plate in enumerate(plates, 1)}


def _warn_of_loose_parts(parts: Sequence[ShownPiece]) -> None:
    for name, shape in dict.fromkeys((part.name, part.pose()[0]) for part in parts):
        if shape.lattice is Lattice.STICKS:
            count = int(solid(shape).to_polydata().connectivity()["RegionId"].max()) + 1
        else:
            count = len(components(shape.cells))
        if count > 1:
            cause = "not all its cubes are joined face to face" if shape.lattice is Lattice.CUBES else "it has breaks"
            notices.warn(f"Piece {name} will print in {count} separate parts, because {cause}.")
