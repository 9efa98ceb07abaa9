"""One HTML file that turns solutions in a browser, with nothing to download."""

import json
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from polycube.formats.text.palette import ink
from polycube.geometry.lattices.base import corner
from polycube.geometry.solution import Solution
from polycube.viewer.diagrams.diagrams import solutions_svg
from polycube.viewer.diagrams.svg import plain
from polycube.viewer.export.settings import ExportSettings, Layout
from polycube.viewer.model.captions import title_of
from polycube.viewer.model.face_labels import FACE_ROTATIONS, stamps
from polycube.viewer.model.mesh import Mesh
from polycube.viewer.model.parts import ShownPiece, exploded, parts_of, solid, with_letters
from polycube.viewer.model.view_state import MOST_EXPLOSION, adding_order
from polycube.viewer.render.camera import VIEW_ANGLE, opening_angles
from polycube.viewer.render.stage import GROUND, LIGHTS, SKY


def to_html(solutions: Sequence[Solution], settings: ExportSettings) -> str:
    puzzle = solutions[0].puzzle
    board = puzzle.board
    scene = _Scene(np.array(corner(board.cells, board.lattice)), settings.lettered)
    data = {
        "solutions": [{"title": title_of(one), "pieces": scene.pieces(one)} for one in solutions],
        "meshes": [_mesh_data(mesh) for mesh in scene.meshes],
        "turns": [np.array(turn).reshape(3, 3).T.ravel().tolist() for turn in scene.turns],
        "box": _numbers(ShownPiece("", board.cells, "", board.lattice).bounds - scene.origin),
        "angles": opening_angles(board),
        "viewAngle": VIEW_ANGLE,
        "lights": [_numbers(np.divide(way, np.linalg.norm(way)) * strength) for way, strength in LIGHTS],
        "explosion": 0.6 if settings.layout is Layout.EXPLODED else 0,
    }
    folder = files(__package__)
    return Template((folder / "page.html").read_text(encoding="utf-8")).substitute(
        name=plain(puzzle.name),
        sky=SKY,
        ground=GROUND,
        diagram=solutions_svg(solutions[:1], settings.lettered),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=(folder / "page.js").read_text(encoding="utf-8"),
    )


class _Scene:
    """Numbers the meshes and rotations, so that each is written once."""

    def __init__(self, origin: np.ndarray, lettered: bool) -> None:
        self.origin, self._lettered = origin, lettered
        self.meshes: dict[Mesh, int] = {}
        self.turns: dict[tuple[float, ...], int] = {}

    def pieces(self, solution: Solution) -> list[dict[str, Any]]:
        parts = with_letters(parts_of(solution), self._lettered)
        prints = defaultdict(list)
        for stamp in stamps(parts):
            for place, face in zip(stamp.places, stamp.faces, strict=True):
                prints[stamp.part].append([stamp.colour, *self._placed(stamp.glyph, FACE_ROTATIONS[face], place)])
        apart, pieces = exploded(parts, MOST_EXPLOSION), []
        for index in adding_order(parts):
            part = parts[index]
            shape, rotation, shift = part.pose()
            pieces.append(
                {
                    "name": part.name,
                    "colour": part.colour,
                    "ink": ink(part.colour),
                    "body": self._placed(solid(shape), rotation, shift),
                    "prints": prints[index],
                    "away": _numbers(np.array(apart[index].offset)),
                }
            )
        return pieces

    def _placed(self, mesh: Mesh, rotation: np.ndarray, shift: np.ndarray) -> list[Any]:
        turn = self.turns.setdefault(tuple(rotation.ravel().tolist()), len(self.turns))
        return [self.meshes.setdefault(mesh, len(self.meshes)), turn, _numbers(shift - self.origin)]


def _mesh_data(mesh: Mesh) -> dict[str, list[Any]]:
    points, triangles, normals = mesh.shaded()
    return {"points": _numbers(points), "normals": _numbers(normals), "triangles": triangles.ravel().tolist()}


def _numbers(array: np.ndarray) -> list[float]:
    return [int(value) if value.is_integer() else value for value in array.astype(float).round(3).ravel().tolist()]
