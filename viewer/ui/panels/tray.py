"""The spare pieces, as a card beside the board."""

from functools import lru_cache
from math import ceil

import numpy as np
from PIL import Image, ImageDraw

from polycube.formats.text.palette import mark_colour, piece_colours, tint
from polycube.games.play.hand import resting_pose
from polycube.geometry.lattices.base import Cell, Lattice, ends, extent
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.viewer.model.fonts import shortened
from polycube.viewer.ui.panels.widgets import ACCENT, FAINT, INK, PAPER, Canvas
from polycube.viewer.ui.scene import Tray

WIDTH = 232
_HEAD, _EDGE, _LABEL = 30, 8, 16
_USED = "#dfe3ea"
_SHARPNESS = 3
# Where a step along x, y and z goes in the picture of a solid piece, which matches the view that a box opens in.
_SLANT = np.array([(0.85, 0.26), (0.53, -0.41), (0.0, -0.87)])


class TrayCard:
    """The slots that fit in `room` pixels of height. Any more go on further pages."""

    def __init__(self, puzzle: Puzzle, room: int) -> None:
        self.puzzle, self.room, self.page = puzzle, room, 0
        self.names = list(puzzle.by_name)
        self._colours = piece_colours(puzzle)
        self._poses: dict[str, Placement] = {}
        space = max(room - _HEAD - _EDGE, 60)
        self.columns = next((n for n in (2, 3) if ceil(len(self.names) / n) * (160 // n + 8) <= space), 4)
        self.slot_width = (WIDTH - 2 * _EDGE) // self.columns
        self.rows = max(min(ceil(len(self.names) / self.columns), space // 54), 1)
        self.slot_height = min(space // self.rows, self.slot_width)
        self.pages = ceil(len(self.names) / (self.rows * self.columns))
        self._drawn: tuple[object, Image.Image] | None = None

    @property
    def shown(self) -> list[str]:
        size = self.rows * self.columns
        return self.names[self.page * size : (self.page + 1) * size]

    def turn_page(self, step: int) -> None:
        self.page = (self.page + step) % self.pages

    def reveal(self, name: str) -> None:
        self.page = self.names.index(name) // (self.rows * self.columns)

    def corner_of(self, name: str) -> tuple[int, int]:
        row, column = divmod(self.shown.index(name), self.columns)
        return _EDGE + column * self.slot_width, _HEAD + row * self.slot_height

    def name_at(self, x: int, y: int) -> str | None:
        for name in self.shown:
            left, top = self.corner_of(name)
            if 0 <= x - left < self.slot_width and 0 <= y - top < self.slot_height:
                return name
        return None

    def picture(self, tray: Tray) -> Image.Image:
        state = (self.page, tray.held, [tray.spare[name] for name in self.shown])
        if self._drawn is None or self._drawn[0] != state:
            self._drawn = (state, self._draw(tray))
        return self._drawn[1]

    def _draw(self, tray: Tray) -> Image.Image:
        canvas = Canvas(WIDTH, _HEAD + self.rows * self.slot_height + _EDGE, PAPER)
        endless = set(tray.spare.values()) == {None}
        canvas.text(14, 17, "ANY NUMBER" if endless else "TRAY", 10, FAINT, bold=True)
        if self.pages > 1:
            canvas.text(WIDTH - 14, 17, f"Page {self.page + 1} of {self.pages}  ▶", 11, ACCENT, anchor="rm")
        held = tray.held and tray.held.name
        for name in self.shown:
            (x, y), left = self.corner_of(name), tray.spare[name]
            if name == held:
                canvas.box(x + 1, y + 1, self.slot_width - 2, self.slot_height - 2, 8, "#e1ecff", ACCENT)
            copies = "" if left in (0, 1) or endless else " ×∞" if left is None else f" ×{left}"
            label = shortened(name, max(self.slot_width // 8 - len(copies), 3)) + copies
            ink = INK if left != 0 else "#b4bbc8"
            canvas.text(x + self.slot_width / 2, y + self.slot_height - 11, label, 11, ink, bold=True, anchor="mm")
        card = canvas.finish()
        poses = {name: self._resting(name) for name in self.shown}
        size = (self.slot_width - 10, self.slot_height - _LABEL - 10)
        view = self.puzzle.board.normal
        scale = min(_scale(pose.cells, self.puzzle.lattice, view, size) for pose in poses.values())
        for name, pose in poses.items():
            pose = tray.held if tray.held and name == held else pose
            colour = self._colours[name] if tray.spare[name] != 0 else _USED
            marks = [mark_colour(self.puzzle, mark) if mark and colour != _USED else colour for mark in pose.colours]
            x, y = self.corner_of(name)
            own_scale = min(max(scale, 9), _scale(pose.cells, self.puzzle.lattice, view, size))
            paints = tuple(marks) or (colour,) * len(pose.cells)
            card.alpha_composite(
                _sketch(pose.cells, paints, self.puzzle.lattice, view, size, own_scale), (x + 5, y + 6)
            )
        return card

    def _resting(self, name: str) -> Placement:
        if name not in self._poses:
            self._poses[name] = resting_pose(self.puzzle, name)
        return self._poses[name]


def _projection(cells: tuple[Cell, ...], lattice: Lattice, normal: int | None) -> np.ndarray:
    if normal is None or extent(cells, lattice)[normal] > 1:
        return _SLANT
    return np.insert(np.array([(1.0, 0), (0, -1)]), normal, 0, axis=0)


def _span(cells: tuple[Cell, ...], lattice: Lattice, normal: int | None) -> np.ndarray:
    """The least and greatest corner of the piece's picture, in cells."""
    if lattice is Lattice.STICKS:
        points = np.array([(x, -y) for stick in cells for x, y in ends(stick)])
        return np.array([points.min(axis=0) - 0.2, points.max(axis=0) + 0.2])
    projection = _projection(cells, lattice, normal)
    points = np.array(cells) @ projection
    return np.array([points.min(0) + projection.clip(max=0).sum(0), points.max(0) + projection.clip(min=0).sum(0)])


def _scale(cells: tuple[Cell, ...], lattice: Lattice, normal: int | None, size: tuple[int, int]) -> float:
    low, high = _span(cells, lattice, normal)
    return float(min(*(np.subtract(size, 2) / (high - low)), 26))


@lru_cache(maxsize=512)
def _sketch(
    cells: tuple[Cell, ...],
    colours: tuple[str, ...],
    lattice: Lattice,
    normal: int | None,
    size: tuple[int, int],
    scale: float,
) -> Image.Image:
    image = Image.new("RGBA", (size[0] * _SHARPNESS, size[1] * _SHARPNESS))
    pen, unit = ImageDraw.Draw(image), scale * _SHARPNESS
    origin = np.divide(image.size, 2) - _span(cells, lattice, normal).mean(axis=0) * unit
    projection = _projection(cells, lattice, normal)
    # From the back to the front, so that near cubes hide far ones.
    for cell, colour in sorted(zip(cells, colours, strict=True), key=lambda item: item[0][0] - item[0][1] + item[0][2]):
        if lattice is Lattice.STICKS:
            points = np.array(ends(cell)) * (1, -1) * unit + origin
            box = [*(points.min(axis=0) - unit * 0.15), *(points.max(axis=0) + unit * 0.15)]
            pen.rounded_rectangle(box, unit * 0.1, colour)
            continue
        for axis, level, shade in ((0, 1, -0.28), (1, 0, -0.12), (2, 1, 0.1)):
            if projection is _SLANT or axis == normal:
                square = np.insert(np.array([(0, 0), (0, 1), (1, 1), (1, 0)]), axis, level, axis=1)
                corners = ((square + cell) @ projection * unit + origin).ravel().tolist()
                pen.polygon(corners, tint(colour, shade if projection is _SLANT else 0))
                pen.line(corners + corners[:2], tint(colour, -0.1 if colour == _USED else -0.35), 2)
    return image.reduce(_SHARPNESS)
