"""Puts a scene on the stage, rebuilding only what has changed since the last."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polycube.formats.text.palette import tint
from polycube.geometry.lattices.base import Cell, Lattice
from polycube.viewer.model import stick_mesh as sticks
from polycube.viewer.model.mesh import Mesh
from polycube.viewer.model.parts import ShownPiece
from polycube.viewer.render.stage import Stage
from polycube.viewer.ui.board import board_meshes
from polycube.viewer.ui.board.aiming import DOT_RADIUS, FLAT_FLOOR, dotted
from polycube.viewer.ui.scene import Ground, Scene, peeled

FLOOR, OPTIONAL_FLOOR = "#f4f1ea", "#dbe7f3"
_GROUT, _FRAME, _DOT, GRID = "#c9c5bb", "#4a5568", "#7b8799", "#a9b4c6"
_MOST_DOTS = 1500
_FAR_SIDES = {0: 1, 1: 2, 2: 5, None: 5}  # of a flat board as it is first seen, in the order of `neighbours`


class SceneView:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        stage.shadows = False
        self._standing: dict[Hashable, Any] = {}  # the actor of each piece of furniture, by all that shapes it
        self._wanted: dict[Hashable, tuple[Callable[[], Mesh | None], str, bool, float]] = {}
        self._in_front: list[Any] = []

    def show(self, scene: Scene) -> None:
        ground, parts = scene.ground, peeled(scene.parts, scene.layer)
        filled = {cell for part in parts for cell in part.cells}
        if scene.ghost:  # a little towards the eye, so that it shows over a piece that it overlaps
            lift = tuple((self.stage.camera.axes[2] * 0.04).round(3).tolist())
            parts.append(replace(scene.ghost, offset=lift))
        if parts != self.stage.parts:
            self.stage.show(parts)
        self._wanted = {}
        self._lay_ground(ground, scene.layer, scene.shading)
        self._lay_tiles(scene)
        if ground.normal is None and not ground.endless:
            empty = dotted(ground.up_to(scene.layer), filled)
            if 0 < len(empty) <= _MOST_DOTS:
                self._want(_DOT, board_meshes.dots, empty, DOT_RADIUS, lit=True)
        in_front = [self._want_outline(cells, colour, ground) for cells, colour in scene.outlines]
        if scene.ghost and ground.normal is None:  # so that it can be seen deep inside a box
            in_front.insert(0, self._want(scene.ghost.colour, ShownPiece.mesh, scene.ghost, lit=True, opacity=0.45))
        self._settle()
        self._in_front = [self._standing[key] for key in in_front]
        self.follow_camera()

    def follow_camera(self) -> None:
        """Shrinking a mesh towards the eye leaves it looking the same, but in front of everything."""
        for rank, actor in enumerate(self._in_front):
            actor.SetOrigin(*self.stage.camera.eye)
            actor.SetScale(0.4 - 0.1 * rank / len(self._in_front))

    def _want(
        self, colour: str, build: Callable[..., Mesh | None], *shape: Hashable, lit: bool = False, opacity: float = 1.0
    ) -> Hashable:
        key = (colour, build, shape)
        self._wanted[key] = (partial(build, *shape), colour, lit, opacity)
        return key

    def _settle(self) -> None:
        for key in self._standing.keys() - self._wanted.keys():
            self.stage.remove(key)
            del self._standing[key]
        for key in self._wanted.keys() - self._standing.keys():
            build, colour, lit, opacity = self._wanted[key]
            actor = self._standing[key] = (mesh := build()) and self.stage.add(key, mesh, colour, opacity)
            if actor:
                actor.GetProperty().SetLighting(lit)
                if not lit:
                    actor.GetProperty().SetAmbient(0)
                    actor.GetProperty().SetDiffuse(1)

    def _want_outline(self, cells: tuple[Cell, ...], colour: str, ground: Ground) -> Hashable:
        if ground.lattice is Lattice.STICKS:
            return self._want(colour, board_meshes.bars, cells, 0.03, sticks.HEIGHT)
        normal = 2 if ground.sunk else ground.normal
        return self._want(colour, board_meshes.outline, cells, normal, 0.022 if normal is None else 0.045)

    def _lay_ground(self, ground: Ground, layer: int | None, shading: Mapping[Cell, str]) -> None:
        cells = ground.up_to(None if ground.endless else layer)
        colours = floor_colours(ground) | dict(shading)
        groups = _by_colour({cell: colours[cell] for cell in cells})
        if ground.lattice is Lattice.STICKS:
            for colour, group in groups.items():
                shown = {FLOOR: GRID, OPTIONAL_FLOOR: "#ffffff"}.get(colour, colour)
                self._want(shown, board_meshes.bars, group, 0.012 if ground.endless else 0.035, -0.04)
        elif ground.sunk:
            self._want(GRID, _grid, cells)
        elif ground.endless or ground.normal is not None:
            way = _FAR_SIDES[ground.normal]
            self._lay_walls(cells, groups, way, 0.0, 0.0 if ground.normal is None else FLAT_FLOOR)
            if ground.normal is not None and not ground.endless:
                self._want(_FRAME, board_meshes.rim, cells, ground.normal, lit=True)
        else:
            for way, shade in enumerate((-0.1, -0.1, -0.05, -0.05, 0.0, 0.0)):
                self._lay_walls(cells, groups, way, shade, 0.0)
            self._want(_FRAME, board_meshes.outline, cells, None, 0.012)

    def _lay_walls(
        self, cells: tuple[Cell, ...], groups: Mapping[str, tuple[Cell, ...]], way: int, shade: float, rise: float
    ) -> None:
        space = frozenset(cells)
        self._want(tint(_GROUT, shade), board_meshes.walls, cells, space, way, 1.0, 0.012 - rise)
        for colour, group in groups.items():
            self._want(tint(colour, shade), board_meshes.walls, group, space, way, 0.955, 0.004 - rise)

    def _lay_tiles(self, scene: Scene) -> None:
        lattice = scene.ground.lattice
        shown = {cell: colour for cell, colour in scene.tiles.items() if scene.layer is None or cell[2] <= scene.layer}
        for colour, cells in _by_colour(shown).items():
            for up in (0, 1) if lattice is Lattice.STICKS else (None,):
                if group := tuple(cell for cell in cells if up in (None, cell[2])):
                    self._want(colour, _tiles, group, lattice, lit=True)


def floor_colours(ground: Ground) -> dict[Cell, str]:
    plain = dict.fromkeys(ground.cells, FLOOR) | dict.fromkeys(ground.optional, OPTIONAL_FLOOR)
    return plain | {cell: tint(colour, 0.45) for cell, colour in ground.colours}


def _by_colour(colours: Mapping[Cell, str]) -> dict[str, tuple[Cell, ...]]:
    groups = defaultdict(list)
    for cell, colour in colours.items():
        groups[colour].append(cell)
    return {colour: tuple(cells) for colour, cells in groups.items()}


def _tiles(cells: tuple[Cell, ...], lattice: Lattice) -> Mesh:
    """Each cell as a body of its own. Sticks must all point the same way."""
    return board_meshes.repeated(ShownPiece("", cells[:1], FLOOR, lattice).mesh(), np.subtract(cells, cells[0]))


def _grid(cells: tuple[Cell, ...]) -> Mesh:
    """Lines alone, just under the top of a layer, so that the layers below show through."""
    (left, near, z), (right, far, _) = min(cells), np.add(max(cells), 1)
    lines = [(x, near, x, far) for x in range(left, right + 1)] + [(left, y, right, y) for y in range(near, far + 1)]
    ends = np.insert(np.array(lines, float), (2, 4), z + 0.9, axis=1)
    return board_meshes.boxes(ends[:, :3] - 0.02, ends[:, 3:] + 0.02)
